// Two tasks each send before they receive.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %left = dfops.queue "left" {capacity = 0} : !queue
  %right = dfops.queue "right" {capacity = 0} : !queue
  %t = dfops.spawn {
    dfops.enqueue %left, %c1 : !queue
    %x = dfops.dequeue %right : !queue
  }
  %y = dfops.dequeue %left : !queue  // fix
  dfops.enqueue %right, %c1 : !queue
  %y = dfops.dequeue %left : !queue  // bug
  dfops.join %t : !dfops.task
  return
}
