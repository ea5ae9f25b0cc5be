// The parent closes a channel while a worker may still send.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %results = dfops.queue "results" : !queue
  %t = dfops.spawn {
    dfops.enqueue %results, %c1 : !queue
  }
  dfops.queue_close %results : !queue  // bug
  dfops.join %t : !dfops.task
  dfops.queue_close %results : !queue  // fix
  return
}
