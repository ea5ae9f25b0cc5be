// A receive holds a mutex that its sender needs.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %events = dfops.queue "events" : !queue
  %m = dfops.mutex "m"
  %t = dfops.spawn {
    dfops.critical_section %m {
      dfops.enqueue %events, %c1 : !queue
    }
  }
  dfops.critical_section %m {
    %event = dfops.dequeue %events : !queue  // bug
  }
  %event = dfops.dequeue %events : !queue  // fix
  dfops.join %t : !dfops.task
  return
}
