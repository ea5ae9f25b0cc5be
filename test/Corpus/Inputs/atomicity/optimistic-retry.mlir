// An optimistic update commits without comparing the version.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %i2 = arith.constant 2 : index
  %value = dfops.var_handle "value" : !counter
  dfops.assign %value, %c0 : !counter
  %version = dfops.var_handle "version" : !counter
  dfops.assign %version, %c0 : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i2 {
    scf.while : () -> () {
      %seen = dfops.read %version : !counter
      %old = dfops.read %value : !counter
      %retry = dfops.critical_section %m -> i1 {
        %current = dfops.read %version : !counter  // fix
        %same = arith.cmpi eq, %current, %seen : i64  // fix
        %same = arith.constant true  // bug
        scf.if %same {
          %sum1 = arith.addi %old, %c1 : i64
          dfops.assign %value, %sum1 : !counter
          dfops.assign_add %version, %c1 : !counter
        }
        %no = arith.constant false
        %differs = arith.cmpi eq, %same, %no : i1
        dfops.yield %differs : i1
      }
      scf.condition(%retry)
    } do {
      scf.yield
    }
  }
  %value_1 = dfops.read %value : !counter
  %holds1 = arith.cmpi eq, %value_1, %c2 : i64
  cf.assert %holds1, "value==2"
  return
}
