// Double-checked initialisation without its second check.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i2 = arith.constant 2 : index
  %ready = dfops.var_handle "ready" : !counter
  dfops.assign %ready, %c0 : !counter
  %builds = dfops.var_handle "builds" : !counter
  dfops.assign %builds, %c0 : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i2 {
    %ready_1 = dfops.read %ready : !counter
    %holds1 = arith.cmpi eq, %ready_1, %c0 : i64
    scf.if %holds1 {
      dfops.critical_section %m {
        %ready_2 = dfops.read %ready : !counter  // fix
        %holds2 = arith.cmpi eq, %ready_2, %c0 : i64  // fix
        scf.if %holds2 {  // fix
          dfops.assign_add %builds, %c1 : !counter
          dfops.assign %ready, %c1 : !counter
        }  // fix
      }
    }
  }
  %builds_1 = dfops.read %builds : !counter
  %holds3 = arith.cmpi eq, %builds_1, %c1 : i64
  cf.assert %holds3, "builds==1"
  return
}
