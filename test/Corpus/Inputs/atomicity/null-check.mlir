// A pointer is checked and read again, while another task clears it.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c7 = arith.constant 7 : i64
  %info = dfops.var_handle "info" : !counter
  dfops.assign %info, %c7 : !counter
  %t = dfops.spawn {
    dfops.assign %info, %c0 : !counter
  }
  %seen = dfops.read %info : !counter
  %holds1 = arith.cmpi ne, %seen, %c0 : i64
  scf.if %holds1 {
    %info_1 = dfops.read %info : !counter  // bug
    %holds2 = arith.cmpi ne, %info_1, %c0 : i64  // bug
    cf.assert %holds2, "info!=0"  // bug
    %holds3 = arith.cmpi ne, %seen, %c0 : i64  // fix
    cf.assert %holds3, "seen!=0"  // fix
  }
  dfops.join %t : !dfops.task
  return
}
