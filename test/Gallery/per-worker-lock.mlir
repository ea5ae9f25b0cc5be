// Each worker locks its own mutex round a shared counter, which excludes nobody. The
// fix shares one mutex.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %count = dfops.var_handle "count" : !dfops.var<i64>
  dfops.assign %count, %zero : !dfops.var<i64>
  dfops.parallel %worker in %c4 {
    %mutex = dfops.mutex "mutex"[%worker]
    dfops.critical_section %mutex {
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
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %count = dfops.var_handle "count" : !dfops.var<i64>
  dfops.assign %count, %zero : !dfops.var<i64>
  dfops.parallel %worker in %c4 {
    %mutex = dfops.mutex "mutex"
    dfops.critical_section %mutex {
      %old = dfops.read %count : !dfops.var<i64>
      %new = arith.addi %old, %one : i64
      dfops.assign %count, %new : !dfops.var<i64>
    }
  }
  %result = dfops.read %count : !dfops.var<i64>
  return %result : i64
}
// FIXED: 4 : i64
