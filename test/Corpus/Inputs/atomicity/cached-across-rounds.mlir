// Each round writes what the round before has read.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i2 = arith.constant 2 : index
  %n = dfops.var_handle "n" : !counter
  dfops.assign %n, %c0 : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i2 {
    dfops.critical_section %m {  // fix
      %last = scf.for %round = %i0 to %i2 step %i1 iter_args(%cached = %c0) -> i64 {
        %isLater = arith.cmpi ne, %round, %i0 : index
        scf.if %isLater {
          %sum1 = arith.addi %cached, %c1 : i64
          dfops.assign %n, %sum1 : !counter
        }
        %now = dfops.read %n : !counter
        scf.yield %now : i64
      }
    }  // fix
  }
  %n_1 = dfops.read %n : !counter
  %holds1 = arith.cmpi eq, %n_1, %c2 : i64
  cf.assert %holds1, "n==2"
  return
}
