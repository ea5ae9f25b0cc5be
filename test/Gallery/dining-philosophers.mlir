// Each philosopher takes the left fork and then the right, so all five may hold one and
// wait for the next. The fix takes the lower-numbered fork first.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %meals = dfops.var_handle "meals" : !dfops.var<i64>
  dfops.assign %meals, %zero : !dfops.var<i64>
  dfops.parallel %left in %c5 {
    %next = arith.addi %left, %c1 : index
    %right = arith.remui %next, %c5 : index
    %first = dfops.mutex "fork"[%left]
    %second = dfops.mutex "fork"[%right]
    dfops.critical_section %first {
      // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: tasks may deadlock in a lock-order cycle: mutex "fork"[4] -> mutex "fork"[0]
      dfops.critical_section %second {
        dfops.assign_add %meals, %one : !dfops.var<i64>
      }
    }
  }
  %result = dfops.read %meals : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %meals = dfops.var_handle "meals" : !dfops.var<i64>
  dfops.assign %meals, %zero : !dfops.var<i64>
  dfops.parallel %left in %c5 {
    %next = arith.addi %left, %c1 : index
    %right = arith.remui %next, %c5 : index
    %lower = arith.minui %left, %right : index
    %higher = arith.maxui %left, %right : index
    %first = dfops.mutex "fork"[%lower]
    %second = dfops.mutex "fork"[%higher]
    dfops.critical_section %first {
      dfops.critical_section %second {
        dfops.assign_add %meals, %one : !dfops.var<i64>
      }
    }
  }
  %result = dfops.read %meals : !dfops.var<i64>
  return %result : i64
}
// FIXED: 5 : i64
