// A variable is read before the task that initialises it is started. The fix reads
// after the join.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %config = dfops.var_handle "config" : !dfops.var<i64>
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: variable "config" has no value here: no assignment can come first
  %result = dfops.read %config : !dfops.var<i64>
  %loader = dfops.spawn {
    dfops.assign %config, %ten : !dfops.var<i64>
  }
  dfops.join %loader : !dfops.task
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %config = dfops.var_handle "config" : !dfops.var<i64>
  %loader = dfops.spawn {
    dfops.assign %config, %ten : !dfops.var<i64>
  }
  dfops.join %loader : !dfops.task
  %result = dfops.read %config : !dfops.var<i64>
  return %result : i64
}
// FIXED: 10 : i64
