// A hundred tasks each deposit 5, in a transaction of the ledger dialect.
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %five = arith.constant 5 : i64
  %tasks = arith.constant 100 : index
  %balance = dfops.var_handle "balance" : !dfops.var<i64>
  %opening = ledger.begin
  dfops.assign %balance, %zero : !dfops.var<i64>
  %none = ledger.commit %opening

  dfops.parallel %i in %tasks {
    %deposit = ledger.begin
    ledger.post %deposit, %five
    %seen = ledger.commit %deposit
  }
  %audit = ledger.begin
  %total = ledger.commit %audit
  return %total : i64
}
