// Workers count up while a counter is below its limit.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i2 = arith.constant 2 : index
  %n = dfops.var_handle "n" : !counter
  dfops.assign %n, %c0 : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i2 {
    dfops.critical_section %m {  // fix
      scf.while : () -> () {
        %n_1 = dfops.read %n : !counter
        %holds1 = arith.cmpi slt, %n_1, %c1 : i64
        scf.condition(%holds1)
      } do {
        dfops.assign_add %n, %c1 : !counter
        scf.yield
      }
    }  // fix
  }
  %n_2 = dfops.read %n : !counter
  %holds2 = arith.cmpi eq, %n_2, %c1 : i64
  cf.assert %holds2, "n==1"
  return
}
