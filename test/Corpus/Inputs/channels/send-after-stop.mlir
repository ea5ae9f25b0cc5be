// A sender checks the stop flag, and sends outside the lock.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %events = dfops.queue "events" : !queue
  %stopped = dfops.var_handle "stopped" : !counter
  dfops.assign %stopped, %c0 : !counter
  %m = dfops.mutex "m"
  %t = dfops.spawn {
    dfops.critical_section %m {
      dfops.assign %stopped, %c1 : !counter
      dfops.queue_close %events : !queue
    }
  }
  %l = dfops.mutex_lock %m
  %seen = dfops.read %stopped : !counter
  dfops.consume_mutex_lock %l  // bug
  %holds1 = arith.cmpi eq, %seen, %c0 : i64
  scf.if %holds1 {
    dfops.enqueue %events, %c1 : !queue
  }
  dfops.consume_mutex_lock %l  // fix
  dfops.join %t : !dfops.task
  return
}
