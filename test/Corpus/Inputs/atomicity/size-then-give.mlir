// Two producers see room for one element, and both give one.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %i1 = arith.constant 1 : index
  %i2 = arith.constant 2 : index
  %outbox = dfops.queue "outbox" {capacity = 1} : !queue
  %m = dfops.mutex "m"
  dfops.parallel %w in %i2 {
    dfops.critical_section %m {  // fix
      %size = dfops.queue_size %outbox : !queue
      %hasRoom = arith.cmpi ult, %size, %i1 : index
      scf.if %hasRoom {
        dfops.enqueue %outbox, %c1 : !queue
      }
    }  // fix
  }
  return
}
