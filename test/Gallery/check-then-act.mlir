// Two withdrawals may both see enough money before either takes it. The fix holds a
// mutex from the check to the write.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %c2 = arith.constant 2 : index
  %hundred = arith.constant 100 : i64
  %balance = dfops.var_handle "balance" : !dfops.var<i64>
  dfops.assign %balance, %hundred : !dfops.var<i64>
  %zero = arith.constant 0 : i64
  %paid = dfops.var_handle "paid" : !dfops.var<i64>
  dfops.assign %paid, %zero : !dfops.var<i64>
  dfops.parallel %customer in %c2 {
    %old = dfops.read %balance : !dfops.var<i64>
    %enough = arith.cmpi sge, %old, %hundred : i64
    scf.if %enough {
      %new = arith.subi %old, %hundred : i64
      // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: an update of variable "balance" may be lost
      dfops.assign %balance, %new : !dfops.var<i64>
      dfops.assign_add %paid, %hundred : !dfops.var<i64>
    }
  }
  %result = dfops.read %paid : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %c2 = arith.constant 2 : index
  %hundred = arith.constant 100 : i64
  %mutex = dfops.mutex "account"
  %balance = dfops.var_handle "balance" : !dfops.var<i64>
  dfops.assign %balance, %hundred : !dfops.var<i64>
  %zero = arith.constant 0 : i64
  %paid = dfops.var_handle "paid" : !dfops.var<i64>
  dfops.assign %paid, %zero : !dfops.var<i64>
  dfops.parallel %customer in %c2 {
    %lock = dfops.mutex_lock %mutex
    %old = dfops.read %balance : !dfops.var<i64>
    %enough = arith.cmpi sge, %old, %hundred : i64
    scf.if %enough {
      %new = arith.subi %old, %hundred : i64
      dfops.assign %balance, %new : !dfops.var<i64>
      dfops.assign_add %paid, %hundred : !dfops.var<i64>
    }
    dfops.consume_mutex_lock %lock
  }
  %result = dfops.read %paid : !dfops.var<i64>
  return %result : i64
}
// FIXED: 100 : i64
