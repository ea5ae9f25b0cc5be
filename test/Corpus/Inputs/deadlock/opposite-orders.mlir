// Two tasks take two mutexes in opposite orders.

func.func @main() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %t = dfops.spawn {
    dfops.critical_section %a {
      dfops.critical_section %b {
      }
    }
  }
  dfops.critical_section %b {  // bug
    dfops.critical_section %a {  // bug
    }  // bug
  }  // bug
  dfops.critical_section %a {  // fix
    dfops.critical_section %b {  // fix
    }  // fix
  }  // fix
  dfops.join %t : !dfops.task
  return
}
