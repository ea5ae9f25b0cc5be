// One path leaves a critical section without unlocking.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %n = dfops.var_handle "n" : !counter
  dfops.assign %n, %c0 : !counter
  %m = dfops.mutex "m"
  %l = dfops.mutex_lock %m
  %n_1 = dfops.read %n : !counter
  %holds1 = arith.cmpi eq, %n_1, %c0 : i64
  scf.if %holds1 {
    dfops.assign_add %n, %c1 : !counter
    dfops.consume_mutex_lock %l  // fix
  } else {
    dfops.consume_mutex_lock %l
  }
  return
}
