// A summary is made while the workers may still add to it.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c4 = arith.constant 4 : i64
  %i2 = arith.constant 2 : index
  %total = dfops.var_handle "total" : !counter
  dfops.assign %total, %c0 : !counter
  %t = dfops.spawn {
    dfops.parallel %w in %i2 {
      dfops.assign_add %total, %c1 : !counter
    }
  }
  dfops.join %t : !dfops.task  // fix
  %total_1 = dfops.read %total : !counter
  %product1 = arith.muli %total_1, %c2 : i64
  dfops.assign %total, %product1 : !counter
  dfops.join %t : !dfops.task  // bug
  %total_2 = dfops.read %total : !counter
  %holds1 = arith.cmpi eq, %total_2, %c4 : i64
  cf.assert %holds1, "total==4"
  return
}
