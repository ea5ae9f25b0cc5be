// Four tasks each add to a counter in two critical sections.
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %tasks = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %m = dfops.mutex "m"
  %v = dfops.var_handle "v" : !dfops.var<i64>
  dfops.assign %v, %zero : !dfops.var<i64>
  dfops.parallel %task in %tasks {
    scf.for %round = %c0 to %c2 step %c1 {
      dfops.critical_section %m {
        dfops.assign_add %v, %one : !dfops.var<i64>
      }
    }
  }
  %total = dfops.read %v : !dfops.var<i64>
  return %total : i64
}
