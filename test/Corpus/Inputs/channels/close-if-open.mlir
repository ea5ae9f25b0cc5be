// A check that a channel is open does not keep another closer out.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %i2 = arith.constant 2 : index
  %stop = dfops.queue "stop" : !queue
  %m = dfops.mutex "m"
  dfops.parallel %w in %i2 {
    dfops.critical_section %m {  // fix
      %isClosed = dfops.queue_is_closed %stop : !queue
      scf.if %isClosed {
      } else {
        dfops.queue_close %stop : !queue
      }
    }  // fix
  }
  return
}
