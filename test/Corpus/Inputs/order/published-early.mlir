// A flag says that the data is ready before it is.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c42 = arith.constant 42 : i64
  %data = dfops.var_handle "data" : !counter
  %ready = dfops.var_handle "ready" : !counter
  dfops.assign %ready, %c0 : !counter
  %t = dfops.spawn {
    dfops.assign %ready, %c1 : !counter  // bug
    dfops.assign %data, %c42 : !counter
    dfops.assign %ready, %c1 : !counter  // fix
  }
  scf.while : () -> () {
    %ready_1 = dfops.read %ready : !counter
    %holds1 = arith.cmpi ne, %ready_1, %c1 : i64
    scf.condition(%holds1)
  } do {
    scf.yield
  }
  %data_1 = dfops.read %data : !counter
  %holds2 = arith.cmpi eq, %data_1, %c42 : i64
  cf.assert %holds2, "data==42"
  dfops.join %t : !dfops.task
  return
}
