// Workers read a counter, add one and write it back, so increments get lost. The fix is
// an atomic add.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %count = dfops.var_handle "count" : !dfops.var<i64>
  dfops.assign %count, %zero : !dfops.var<i64>
  dfops.parallel %worker in %c4 {
    scf.for %i = %c0 to %c10 step %c1 {
      %old = dfops.read %count : !dfops.var<i64>
      %new = arith.addi %old, %one : i64
      // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: an update of variable "count" may be lost
      dfops.assign %count, %new : !dfops.var<i64>
    }
  }
  %result = dfops.read %count : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %count = dfops.var_handle "count" : !dfops.var<i64>
  dfops.assign %count, %zero : !dfops.var<i64>
  dfops.parallel %worker in %c4 {
    scf.for %i = %c0 to %c10 step %c1 {
      dfops.assign_add %count, %one : !dfops.var<i64>
    }
  }
  %result = dfops.read %count : !dfops.var<i64>
  return %result : i64
}
// FIXED: 40 : i64
