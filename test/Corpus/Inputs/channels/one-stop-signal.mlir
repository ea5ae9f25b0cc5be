// Two workers wait to be stopped, and one signal is sent.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %i2 = arith.constant 2 : index
  %stop = dfops.queue "stop" : !queue
  %t = dfops.spawn {
    dfops.parallel %w in %i2 {
      %signal = dfops.dequeue %stop : !queue
    }
  }
  dfops.enqueue %stop, %c0 : !queue
  dfops.enqueue %stop, %c0 : !queue  // fix
  dfops.join %t : !dfops.task
  return
}
