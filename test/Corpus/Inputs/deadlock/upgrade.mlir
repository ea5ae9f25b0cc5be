// A reader asks to write while it still reads.

func.func @main() {
  %i2 = arith.constant 2 : index
  %m = dfops.mutex "m"
  dfops.parallel %w in %i2 {
    %reader = dfops.mutex_lock %m {shared}
    dfops.consume_mutex_lock %reader  // fix
    dfops.critical_section %m {
    }
    dfops.consume_mutex_lock %reader  // bug
  }
  return
}
