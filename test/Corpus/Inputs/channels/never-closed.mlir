// A consumer loops until a close that never comes.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %work = dfops.queue "work" : !queue
  %t = dfops.spawn {
    %always = arith.constant true
    dfops.try {
      scf.while : () -> () {
        scf.condition(%always)
      } do {
        %next = dfops.dequeue %work : !queue
        scf.yield
      }
    } catch out_of_range {
    }
  }
  dfops.enqueue %work, %c1 : !queue
  dfops.queue_close %work : !queue  // fix
  dfops.join %t : !dfops.task
  return
}
