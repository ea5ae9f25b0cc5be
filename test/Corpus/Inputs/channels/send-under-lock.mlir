// A send holds a mutex that its receiver takes first.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %requests = dfops.queue "requests" {capacity = 0} : !queue
  %m = dfops.mutex "m"
  %t = dfops.spawn {
    dfops.critical_section %m {
    }
    %request = dfops.dequeue %requests : !queue
  }
  dfops.critical_section %m {
    dfops.enqueue %requests, %c1 : !queue  // bug
  }
  dfops.enqueue %requests, %c1 : !queue  // fix
  dfops.join %t : !dfops.task
  return
}
