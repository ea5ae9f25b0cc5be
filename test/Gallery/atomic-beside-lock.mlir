// One task updates a variable under a mutex, and another adds to it atomically without
// the mutex. The fix takes the mutex for the add too.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "mutex"
  %stock = dfops.var_handle "stock" : !dfops.var<i64>
  dfops.assign %stock, %zero : !dfops.var<i64>
  %task = dfops.spawn {
    dfops.critical_section %mutex {
      %old = dfops.read %stock : !dfops.var<i64>
      %new = arith.addi %old, %ten : i64
      // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: an update of variable "stock" may be lost
      dfops.assign %stock, %new : !dfops.var<i64>
    }
  }
  dfops.assign_add %stock, %one : !dfops.var<i64>
  dfops.join %task : !dfops.task
  %result = dfops.read %stock : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "mutex"
  %stock = dfops.var_handle "stock" : !dfops.var<i64>
  dfops.assign %stock, %zero : !dfops.var<i64>
  %task = dfops.spawn {
    dfops.critical_section %mutex {
      %old = dfops.read %stock : !dfops.var<i64>
      %new = arith.addi %old, %ten : i64
      dfops.assign %stock, %new : !dfops.var<i64>
    }
  }
  dfops.critical_section %mutex {
    dfops.assign_add %stock, %one : !dfops.var<i64>
  }
  dfops.join %task : !dfops.task
  %result = dfops.read %stock : !dfops.var<i64>
  return %result : i64
}
// FIXED: 11 : i64
