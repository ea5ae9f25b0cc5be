// A function names a guarded variable afresh, and locks the wrong mutex for it. The fix
// locks its guard.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @balance() -> i64 {
  %mutex = dfops.mutex "log"
  %balance = dfops.var_handle "balance" : !dfops.var<i64>
  %lock = dfops.mutex_lock %mutex
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: variable "balance" is used without its guard, mutex "ledger"
  %value = dfops.read %balance : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %value : i64
}

func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %ledger = dfops.mutex "ledger"
  %balance = dfops.var_handle "balance" guarded_by %ledger : !dfops.var<i64>
  dfops.critical_section %ledger {
    dfops.assign %balance, %ten : !dfops.var<i64>
  }
  %result = func.call @balance() : () -> i64
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @balance() -> i64 {
  %mutex = dfops.mutex "ledger"
  %balance = dfops.var_handle "balance" : !dfops.var<i64>
  %lock = dfops.mutex_lock %mutex
  %value = dfops.read %balance : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %value : i64
}

func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %ledger = dfops.mutex "ledger"
  %balance = dfops.var_handle "balance" guarded_by %ledger : !dfops.var<i64>
  dfops.critical_section %ledger {
    dfops.assign %balance, %ten : !dfops.var<i64>
  }
  %result = func.call @balance() : () -> i64
  return %result : i64
}
// FIXED: 10 : i64
