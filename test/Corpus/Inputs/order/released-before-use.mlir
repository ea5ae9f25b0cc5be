// An owner gives up its reference, and then uses the object.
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
    %object_1 = dfops.read %object : !counter  // fix
    %holds1 = arith.cmpi eq, %object_1, %c1 : i64  // fix
    cf.assert %holds1, "object==1"  // fix
    %before = dfops.fetch_add %references, %c-1 : !counter
    %object_2 = dfops.read %object : !counter  // bug
    %holds2 = arith.cmpi eq, %object_2, %c1 : i64  // bug
    cf.assert %holds2, "object==1"  // bug
    %holds3 = arith.cmpi eq, %before, %c1 : i64
    scf.if %holds3 {
      dfops.destroy %object : !counter
    }
  }
  return
}
