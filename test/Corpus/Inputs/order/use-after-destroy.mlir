// A result is read after the cleanup.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %i2 = arith.constant 2 : index
  %result = dfops.var_handle "result" : !counter
  dfops.assign %result, %c0 : !counter
  dfops.parallel %w in %i2 {
    dfops.assign_add %result, %c1 : !counter
  }
  dfops.destroy %result : !counter  // bug
  %result_1 = dfops.read %result : !counter
  %holds1 = arith.cmpi eq, %result_1, %c2 : i64
  cf.assert %holds1, "result==2"
  dfops.destroy %result : !counter  // fix
  return
}
