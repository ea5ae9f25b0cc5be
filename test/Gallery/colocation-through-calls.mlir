// Code placed on one device reads, two calls down, a variable that lives on another.
// The fix runs the calls where the variable is.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @load(%variable: !dfops.var<i64>) -> i64 {
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: 'dfops.read' runs on cpu:0, but its variable is on cpu:1
  %value = dfops.read %variable : !dfops.var<i64>
  return %value : i64
}

func.func private @double(%variable: !dfops.var<i64>) -> i64 {
  %value = func.call @load(%variable) : (!dfops.var<i64>) -> i64
  %doubled = arith.addi %value, %value : i64
  return %doubled : i64
}

func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %weight = dfops.var_handle "weight" on "cpu:1" : !dfops.var<i64>
  dfops.assign %weight, %ten : !dfops.var<i64>
  %result = dfops.on "cpu:0" -> i64 {
    %doubled = func.call @double(%weight) : (!dfops.var<i64>) -> i64
    dfops.yield %doubled : i64
  }
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @load(%variable: !dfops.var<i64>) -> i64 {
  %value = dfops.read %variable : !dfops.var<i64>
  return %value : i64
}

func.func private @double(%variable: !dfops.var<i64>) -> i64 {
  %value = func.call @load(%variable) : (!dfops.var<i64>) -> i64
  %doubled = arith.addi %value, %value : i64
  return %doubled : i64
}

func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %weight = dfops.var_handle "weight" on "cpu:1" : !dfops.var<i64>
  dfops.assign %weight, %ten : !dfops.var<i64>
  %result = dfops.colocate_with %weight -> i64 {
    %doubled = func.call @double(%weight) : (!dfops.var<i64>) -> i64
    dfops.yield %doubled : i64
  }
  return %result : i64
}
// FIXED: 20 : i64
