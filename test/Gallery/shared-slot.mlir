// Workers keep unlocked partial sums, but two of them map to each slot. The fix gives
// every worker a slot of its own.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  scf.for %i = %c0 to %c4 step %c1 {
    %slot = dfops.var_handle "partial"[%i] : !dfops.var<i64>
    dfops.assign %slot, %zero : !dfops.var<i64>
  }
  dfops.parallel %worker in %c4 {
    %i = arith.remui %worker, %c2 : index
    %slot = dfops.var_handle "partial"[%i] : !dfops.var<i64>
    %old = dfops.read %slot : !dfops.var<i64>
    %new = arith.addi %old, %one : i64
    // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: an update of variable "partial"[0] may be lost
    dfops.assign %slot, %new : !dfops.var<i64>
  }
  %total = scf.for %i = %c0 to %c4 step %c1 iter_args(%sum = %zero) -> i64 {
    %slot = dfops.var_handle "partial"[%i] : !dfops.var<i64>
    %part = dfops.read %slot : !dfops.var<i64>
    %next = arith.addi %sum, %part : i64
    scf.yield %next : i64
  }
  return %total : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  scf.for %i = %c0 to %c4 step %c1 {
    %slot = dfops.var_handle "partial"[%i] : !dfops.var<i64>
    dfops.assign %slot, %zero : !dfops.var<i64>
  }
  dfops.parallel %worker in %c4 {
    %slot = dfops.var_handle "partial"[%worker] : !dfops.var<i64>
    %old = dfops.read %slot : !dfops.var<i64>
    %new = arith.addi %old, %one : i64
    dfops.assign %slot, %new : !dfops.var<i64>
  }
  %total = scf.for %i = %c0 to %c4 step %c1 iter_args(%sum = %zero) -> i64 {
    %slot = dfops.var_handle "partial"[%i] : !dfops.var<i64>
    %part = dfops.read %slot : !dfops.var<i64>
    %next = arith.addi %sum, %part : i64
    scf.yield %next : i64
  }
  return %total : i64
}
// FIXED: 4 : i64
