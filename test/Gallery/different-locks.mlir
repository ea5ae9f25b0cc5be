// Two tasks update one variable, each under a mutex of its own. The fix gives both the
// same mutex.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @increment(%mutex: !dfops.mutex, %total: !dfops.var<i64>) {
  %one = arith.constant 1 : i64
  dfops.critical_section %mutex {
    %old = dfops.read %total : !dfops.var<i64>
    %new = arith.addi %old, %one : i64
    // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: an update of variable "total" may be lost
    dfops.assign %total, %new : !dfops.var<i64>
  }
  return
}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %orders = dfops.mutex "orders"
  %refunds = dfops.mutex "refunds"
  %total = dfops.var_handle "total" : !dfops.var<i64>
  dfops.assign %total, %zero : !dfops.var<i64>
  %task = dfops.spawn {
    func.call @increment(%orders, %total) : (!dfops.mutex, !dfops.var<i64>) -> ()
  }
  func.call @increment(%refunds, %total) : (!dfops.mutex, !dfops.var<i64>) -> ()
  dfops.join %task : !dfops.task
  %result = dfops.read %total : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @increment(%mutex: !dfops.mutex, %total: !dfops.var<i64>) {
  %one = arith.constant 1 : i64
  dfops.critical_section %mutex {
    %old = dfops.read %total : !dfops.var<i64>
    %new = arith.addi %old, %one : i64
    dfops.assign %total, %new : !dfops.var<i64>
  }
  return
}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %orders = dfops.mutex "orders"
  %total = dfops.var_handle "total" : !dfops.var<i64>
  dfops.assign %total, %zero : !dfops.var<i64>
  %task = dfops.spawn {
    func.call @increment(%orders, %total) : (!dfops.mutex, !dfops.var<i64>) -> ()
  }
  func.call @increment(%orders, %total) : (!dfops.mutex, !dfops.var<i64>) -> ()
  dfops.join %task : !dfops.task
  %result = dfops.read %total : !dfops.var<i64>
  return %result : i64
}
// FIXED: 2 : i64
