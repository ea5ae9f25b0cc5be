// An update holds only a reader's lock.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %i2 = arith.constant 2 : index
  %n = dfops.var_handle "n" : !counter
  dfops.assign %n, %c0 : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i2 {
    %l = dfops.mutex_lock %m {shared}  // bug
    %l = dfops.mutex_lock %m  // fix
    %n_1 = dfops.read %n : !counter
    %sum1 = arith.addi %n_1, %c1 : i64
    dfops.assign %n, %sum1 : !counter
    dfops.consume_mutex_lock %l
  }
  %n_2 = dfops.read %n : !counter
  %holds1 = arith.cmpi eq, %n_2, %c2 : i64
  cf.assert %holds1, "n==2"
  return
}
