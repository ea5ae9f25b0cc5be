// A task uses a variable that its parent assigns after the spawn.
!counter = !dfops.var<i64>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %state = dfops.var_handle "state" : !counter
  dfops.assign %state, %c1 : !counter  // fix
  %t = dfops.spawn {
    %state_1 = dfops.read %state : !counter
    %holds1 = arith.cmpi eq, %state_1, %c1 : i64
    cf.assert %holds1, "state==1"
  }
  dfops.assign %state, %c1 : !counter  // bug
  dfops.join %t : !dfops.task
  return
}
