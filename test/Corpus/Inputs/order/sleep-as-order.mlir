// A reader sleeps in the hope that the writer is done.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %result = dfops.var_handle "result" : !counter
  %done = dfops.promise : !dfops.promise
  %t = dfops.spawn {
    dfops.assign %result, %c1 : !counter
    dfops.fulfill %done : !dfops.promise
  }
  dfops.sleep %c0  // bug
  dfops.await %done : !dfops.promise  // fix
  %result_1 = dfops.read %result : !counter
  %holds1 = arith.cmpi eq, %result_1, %c1 : i64
  cf.assert %holds1, "result==1"
  dfops.join %t : !dfops.task
  return
}
