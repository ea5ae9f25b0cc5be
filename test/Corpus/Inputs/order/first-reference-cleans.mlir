// The first owner to leave frees an object, and not the last.
!counter = !dfops.var<i64>

func.func @main() {
  %c-1 = arith.constant -1 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %i2 = arith.constant 2 : index
  %object = dfops.var_handle "object" : !counter
  dfops.assign %object, %c1 : !counter
  %references = dfops.var_handle "references" : !counter
  dfops.assign %references, %c2 : !counter
  dfops.parallel %w in %i2 {
    %object_1 = dfops.read %object : !counter
    %holds1 = arith.cmpi eq, %object_1, %c1 : i64
    cf.assert %holds1, "object==1"
    dfops.destroy %object : !counter  // bug
    %before = dfops.fetch_add %references, %c-1 : !counter  // fix
    %holds2 = arith.cmpi eq, %before, %c1 : i64  // fix
    scf.if %holds2 {  // fix
      dfops.destroy %object : !counter  // fix
    }  // fix
  }
  return
}
