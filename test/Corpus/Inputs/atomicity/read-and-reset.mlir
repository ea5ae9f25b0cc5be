// A reporter reads a counter and then zeroes it, while a worker adds.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %hits = dfops.var_handle "hits" : !counter
  dfops.assign %hits, %c0 : !counter
  %reported = dfops.var_handle "reported" : !counter
  dfops.assign %reported, %c0 : !counter
  %t = dfops.spawn {
    dfops.assign_add %hits, %c1 : !counter
  }
  %seen = dfops.read %hits : !counter
  dfops.assign %hits, %c0 : !counter  // bug
  dfops.assign_sub %hits, %seen : !counter  // fix
  dfops.join %t : !dfops.task
  %hits_1 = dfops.read %hits : !counter
  %sum1 = arith.addi %hits_1, %seen : i64
  %holds1 = arith.cmpi eq, %sum1, %c1 : i64
  cf.assert %holds1, "hits+seen==1"
  return
}
