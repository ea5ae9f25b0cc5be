// The old value passes through a temporary on its way back.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %i2 = arith.constant 2 : index
  %n = dfops.var_handle "n" : !counter
  dfops.assign %n, %c0 : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i2 {
    dfops.critical_section %m {  // fix
      %copy = dfops.temporary_variable "copy" : !dfops.temp<i64>
      %old = dfops.read %n : !counter
      dfops.assign %copy, %old : !dfops.temp<i64>
      dfops.assign_add %copy, %c1 : !dfops.temp<i64>
      %new = dfops.destroy_temporary_variable %copy : !dfops.temp<i64>
      dfops.assign %n, %new : !counter
    }  // fix
  }
  %n_1 = dfops.read %n : !counter
  %holds1 = arith.cmpi eq, %n_1, %c2 : i64
  cf.assert %holds1, "n==2"
  return
}
