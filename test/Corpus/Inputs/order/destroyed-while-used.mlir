// The owner frees a buffer before its user is done.
!counter = !dfops.var<i64>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %buffer = dfops.var_handle "buffer" : !counter
  dfops.assign %buffer, %c1 : !counter
  %t = dfops.spawn {
    %buffer_1 = dfops.read %buffer : !counter
    %holds1 = arith.cmpi eq, %buffer_1, %c1 : i64
    cf.assert %holds1, "buffer==1"
  }
  dfops.destroy %buffer : !counter  // bug
  dfops.join %t : !dfops.task
  dfops.destroy %buffer : !counter  // fix
  return
}
