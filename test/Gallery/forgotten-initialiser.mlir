// The initialiser sets the weight and leaves out the bias. The fix assigns both.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @initialise() {
  %ten = arith.constant 10 : i64
  %weight = dfops.var_handle "weight" : !dfops.var<i64>
  dfops.assign %weight, %ten : !dfops.var<i64>
  return
}

func.func @main() -> i64 {
  func.call @initialise() : () -> ()
  %weight = dfops.var_handle "weight" : !dfops.var<i64>
  %bias = dfops.var_handle "bias" : !dfops.var<i64>
  %w = dfops.read %weight : !dfops.var<i64>
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: variable "bias" has no value here: no assignment can come first
  %b = dfops.read %bias : !dfops.var<i64>
  %result = arith.addi %w, %b : i64
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @initialise() {
  %one = arith.constant 1 : i64
  %ten = arith.constant 10 : i64
  %weight = dfops.var_handle "weight" : !dfops.var<i64>
  dfops.assign %weight, %ten : !dfops.var<i64>
  %bias = dfops.var_handle "bias" : !dfops.var<i64>
  dfops.assign %bias, %one : !dfops.var<i64>
  return
}

func.func @main() -> i64 {
  func.call @initialise() : () -> ()
  %weight = dfops.var_handle "weight" : !dfops.var<i64>
  %bias = dfops.var_handle "bias" : !dfops.var<i64>
  %w = dfops.read %weight : !dfops.var<i64>
  %b = dfops.read %bias : !dfops.var<i64>
  %result = arith.addi %w, %b : i64
  return %result : i64
}
// FIXED: 11 : i64
