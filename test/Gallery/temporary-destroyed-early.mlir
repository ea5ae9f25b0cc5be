// An accumulator is destroyed while a task may still add to it. The fix joins the task
// first.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %sum = dfops.temporary_variable "sum" : !dfops.temp<i64>
  dfops.assign %sum, %zero : !dfops.temp<i64>
  %task = dfops.spawn {
    dfops.assign_add %sum, %ten : !dfops.temp<i64>
  }
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: 'dfops.destroy_temporary_variable' consumes a temporary that a task may still use
  %result = dfops.destroy_temporary_variable %sum : !dfops.temp<i64>
  dfops.join %task : !dfops.task
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %sum = dfops.temporary_variable "sum" : !dfops.temp<i64>
  dfops.assign %sum, %zero : !dfops.temp<i64>
  %task = dfops.spawn {
    dfops.assign_add %sum, %ten : !dfops.temp<i64>
  }
  dfops.join %task : !dfops.task
  %result = dfops.destroy_temporary_variable %sum : !dfops.temp<i64>
  return %result : i64
}
// FIXED: 10 : i64
