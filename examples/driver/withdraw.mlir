// Two tasks check the balance and then withdraw, with no lock around both.
func.func @main(%start: i64, %amount: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %tasks = arith.constant 2 : index
  %balance = dfops.var_handle "balance" {allow_lost_updates} : !dfops.var<i64>
  dfops.assign %balance, %start : !dfops.var<i64>
  dfops.parallel %i in %tasks {
    %seen = dfops.read %balance : !dfops.var<i64>
    %enough = arith.cmpi sge, %seen, %amount : i64
    scf.if %enough {
      dfops.assign_sub %balance, %amount : !dfops.var<i64>
    }
  }
  %end = dfops.read %balance : !dfops.var<i64>
  %solvent = arith.cmpi sge, %end, %zero : i64
  cf.assert %solvent, "overdrawn"
  return %end : i64
}
