// A task is started and never joined, so its result may be read before it is written.
// The fix joins it first.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %answer = dfops.var_handle "answer" : !dfops.var<i64>
  dfops.assign %answer, %zero : !dfops.var<i64>
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: task is never joined
  %task = dfops.spawn {
    dfops.assign %answer, %ten : !dfops.var<i64>
  }
  %result = dfops.read %answer : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %answer = dfops.var_handle "answer" : !dfops.var<i64>
  dfops.assign %answer, %zero : !dfops.var<i64>
  %task = dfops.spawn {
    dfops.assign %answer, %ten : !dfops.var<i64>
  }
  dfops.join %task : !dfops.task
  %result = dfops.read %answer : !dfops.var<i64>
  return %result : i64
}
// FIXED: 10 : i64
