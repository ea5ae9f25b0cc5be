// The parent waits for its workers before it takes their results.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i3 = arith.constant 3 : index
  %results = dfops.queue "results" {capacity = 1} : !queue
  %t = dfops.spawn {
    scf.for %k = %i0 to %i3 step %i1 {
      dfops.enqueue %results, %c1 : !queue
    }
  }
  dfops.join %t : !dfops.task  // bug
  scf.for %k = %i0 to %i3 step %i1 {
    %x = dfops.dequeue %results : !queue
  }
  dfops.join %t : !dfops.task  // fix
  return
}
