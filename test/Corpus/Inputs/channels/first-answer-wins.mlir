// Three replicas answer, and only the first answer is taken.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %i3 = arith.constant 3 : index
  %answers = dfops.queue "answers" {capacity = 0} : !queue  // bug
  %answers = dfops.queue "answers" {capacity = 3} : !queue  // fix
  %t = dfops.spawn {
    dfops.parallel %w in %i3 {
      dfops.enqueue %answers, %c1 : !queue
    }
  }
  %first = dfops.dequeue %answers : !queue
  dfops.join %t : !dfops.task
  return
}
