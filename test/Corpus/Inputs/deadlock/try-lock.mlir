// The twin takes the second mutex out of order only if it is free, and else backs off.

func.func @main() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %t = dfops.spawn {
    dfops.critical_section %a {
      dfops.critical_section %b {
      }
    }
  }
  dfops.try {
    dfops.critical_section %b {
      %l = dfops.mutex_lock %a  // bug
      %l = dfops.mutex_lock %a {timeout_ms = 0}  // fix
      dfops.consume_mutex_lock %l
    }
  } catch deadline_exceeded {
    dfops.critical_section %a {
      dfops.critical_section %b {
      }
    }
  }
  dfops.join %t : !dfops.task
  return
}
