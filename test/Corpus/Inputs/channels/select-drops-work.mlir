// A worker that is told to stop may leave work behind.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %work = dfops.queue "work" : !queue
  %stop = dfops.queue "stop" : !queue
  %handled = dfops.var_handle "handled" : !counter
  dfops.assign %handled, %c0 : !counter
  dfops.enqueue %work, %c1 : !queue
  dfops.enqueue %stop, %c0 : !queue
  %t = dfops.spawn {
    dfops.select case {
      %job = dfops.dequeue %work : !queue
      dfops.assign_add %handled, %c1 : !counter
    } case {
      %signal = dfops.dequeue %stop : !queue
      %left = dfops.dequeue %work : !queue  // fix
      dfops.assign_add %handled, %c1 : !counter  // fix
    }
  }
  dfops.join %t : !dfops.task
  %handled_1 = dfops.read %handled : !counter
  %holds1 = arith.cmpi eq, %handled_1, %c1 : i64
  cf.assert %holds1, "handled==1"
  return
}
