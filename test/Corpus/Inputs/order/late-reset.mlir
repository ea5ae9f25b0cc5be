// The caller marks a request pending after it has started it.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %pending = dfops.var_handle "pending" : !counter
  dfops.assign %pending, %c0 : !counter
  dfops.assign %pending, %c1 : !counter  // fix
  %t = dfops.spawn {
    dfops.assign %pending, %c0 : !counter
  }
  dfops.assign %pending, %c1 : !counter  // bug
  dfops.join %t : !dfops.task
  %pending_1 = dfops.read %pending : !counter
  %holds1 = arith.cmpi eq, %pending_1, %c0 : i64
  cf.assert %holds1, "pending==0"
  return
}
