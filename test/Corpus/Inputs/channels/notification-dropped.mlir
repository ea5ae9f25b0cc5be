// A send that does not wait is lost if the receiver is late.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %wake = dfops.queue "wake" {capacity = 0} : !queue  // bug
  %wake = dfops.queue "wake" {capacity = 1} : !queue  // fix
  %t = dfops.spawn {
    %signal = dfops.dequeue %wake : !queue
  }
  dfops.select case {
    dfops.enqueue %wake, %c0 : !queue
  } default {
  }
  dfops.join %t : !dfops.task
  return
}
