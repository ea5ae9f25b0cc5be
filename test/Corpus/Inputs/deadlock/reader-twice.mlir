// A reader locks again, behind a writer that waits.

func.func @main() {
  %m = dfops.mutex "m"
  %t = dfops.spawn {
    dfops.critical_section %m {
    }
  }
  %outer = dfops.mutex_lock %m {shared}
  %inner = dfops.mutex_lock %m {shared}  // bug
  dfops.consume_mutex_lock %inner  // bug
  dfops.consume_mutex_lock %outer
  dfops.join %t : !dfops.task
  return
}
