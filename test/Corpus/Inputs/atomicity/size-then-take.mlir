// Two consumers see one element, and both take it.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %i0 = arith.constant 0 : index
  %i2 = arith.constant 2 : index
  %work = dfops.queue "work" : !queue
  %m = dfops.mutex "m"
  dfops.enqueue %work, %c1 : !queue
  dfops.parallel %w in %i2 {
    dfops.critical_section %m {  // fix
      %size = dfops.queue_size %work : !queue
      %isAny = arith.cmpi ugt, %size, %i0 : index
      scf.if %isAny {
        %job = dfops.dequeue %work : !queue
      }
    }  // fix
  }
  return
}
