// Each worker closes the channel when it is done.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c-1 = arith.constant -1 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %i2 = arith.constant 2 : index
  %results = dfops.queue "results" : !queue
  %left = dfops.var_handle "left" : !counter
  dfops.assign %left, %c2 : !counter
  dfops.parallel %w in %i2 {
    dfops.queue_close %results : !queue  // bug
    %before = dfops.fetch_add %left, %c-1 : !counter  // fix
    %holds1 = arith.cmpi eq, %before, %c1 : i64  // fix
    scf.if %holds1 {  // fix
      dfops.queue_close %results : !queue  // fix
    }  // fix
  }
  return
}
