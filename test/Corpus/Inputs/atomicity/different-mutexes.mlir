// A limit is changed under one mutex and used under another.
!counter = !dfops.var<i64>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %limit = dfops.var_handle "limit" : !counter
  dfops.assign %limit, %c1 : !counter
  %config = dfops.mutex "config"
  %pool = dfops.mutex "pool"
  %t = dfops.spawn {
    dfops.critical_section %config {  // bug
    dfops.critical_section %pool {  // fix
      dfops.assign %limit, %c2 : !counter
    }
  }
  dfops.critical_section %pool {
    %first = dfops.read %limit : !counter
    %second = dfops.read %limit : !counter
    %holds1 = arith.cmpi eq, %first, %second : i64
    cf.assert %holds1, "first==second"
  }
  dfops.join %t : !dfops.task
  return
}
