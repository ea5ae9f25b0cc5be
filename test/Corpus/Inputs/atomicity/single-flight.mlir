// Two callers both take the lead in fetching one value.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i2 = arith.constant 2 : index
  %started = dfops.var_handle "started" : !counter
  dfops.assign %started, %c0 : !counter
  %fetches = dfops.var_handle "fetches" : !counter
  dfops.assign %fetches, %c0 : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i2 {
    %l = dfops.mutex_lock %m  // fix
    %was = dfops.read %started : !counter
    dfops.assign %started, %c1 : !counter
    dfops.consume_mutex_lock %l  // fix
    %holds1 = arith.cmpi eq, %was, %c0 : i64
    scf.if %holds1 {
      %fetches_1 = dfops.read %fetches : !counter
      %sum1 = arith.addi %fetches_1, %c1 : i64
      dfops.assign %fetches, %sum1 : !counter
    }
  }
  %fetches_2 = dfops.read %fetches : !counter
  %holds2 = arith.cmpi eq, %fetches_2, %c1 : i64
  cf.assert %holds2, "fetches==1"
  return
}
