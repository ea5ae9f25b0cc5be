// An await under one mutex closes a cycle with two locks.

func.func @main() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %done = dfops.promise : !dfops.promise
  %other = dfops.spawn {
    dfops.critical_section %b {
      dfops.critical_section %a {
      }
    }
  }
  %helper = dfops.spawn {
    dfops.critical_section %b {
    }
    dfops.fulfill %done : !dfops.promise
  }
  dfops.await %done : !dfops.promise  // fix
  dfops.critical_section %a {
    dfops.await %done : !dfops.promise  // bug
  }
  dfops.join %other : !dfops.task
  dfops.join %helper : !dfops.task
  return
}
