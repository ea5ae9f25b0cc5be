// A join under one mutex closes a cycle with two locks.

func.func @main() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %other = dfops.spawn {
    dfops.critical_section %b {
      dfops.critical_section %a {
      }
    }
  }
  %helper = dfops.spawn {
    dfops.critical_section %b {
    }
  }
  dfops.join %helper : !dfops.task  // fix
  dfops.critical_section %a {
    dfops.join %helper : !dfops.task  // bug
  }
  dfops.join %other : !dfops.task
  return
}
