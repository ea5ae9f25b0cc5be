// Two fields that must agree are read in separate critical sections.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %low = dfops.var_handle "low" : !counter
  dfops.assign %low, %c0 : !counter
  %high = dfops.var_handle "high" : !counter
  dfops.assign %high, %c0 : !counter
  %m = dfops.mutex "m"
  %t = dfops.spawn {
    dfops.critical_section %m {
      dfops.assign_add %low, %c1 : !counter
      dfops.assign_add %high, %c1 : !counter
    }
  }
  %l = dfops.mutex_lock %m
  %a = dfops.read %low : !counter
  dfops.consume_mutex_lock %l  // bug
  %again = dfops.mutex_lock %m  // bug
  %b = dfops.read %high : !counter
  dfops.consume_mutex_lock %again  // bug
  dfops.consume_mutex_lock %l  // fix
  %holds1 = arith.cmpi eq, %a, %b : i64
  cf.assert %holds1, "a==b"
  dfops.join %t : !dfops.task
  return
}
