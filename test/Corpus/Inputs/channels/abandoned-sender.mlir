// A caller gives up, and nobody takes the answer.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %answer = dfops.queue "answer" {capacity = 0} : !queue  // bug
  %answer = dfops.queue "answer" {capacity = 1} : !queue  // fix
  %t = dfops.spawn {
    dfops.enqueue %answer, %c1 : !queue
  }
  dfops.select case {
    %x = dfops.dequeue %answer : !queue
  } case {
    dfops.sleep %c0
  }
  dfops.join %t : !dfops.task
  return
}
