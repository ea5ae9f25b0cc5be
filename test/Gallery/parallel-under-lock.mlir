// A parallel loop runs inside a critical section, and its workers need the same mutex.
// The fix ends the section before the loop.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @record(%mutex: !dfops.mutex, %count: !dfops.var<i64>) {
  %one = arith.constant 1 : i64
  dfops.critical_section %mutex {
    dfops.assign_add %count, %one : !dfops.var<i64>
  }
  return
}

func.func @main() -> i64 {
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %mutex = dfops.mutex "statistics"
  %count = dfops.var_handle "count" : !dfops.var<i64>
  %lock = dfops.mutex_lock %mutex
  dfops.assign %count, %zero : !dfops.var<i64>
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: this waits for a task while it holds mutex "statistics", which that task needs
  dfops.parallel %worker in %c4 {
    func.call @record(%mutex, %count) : (!dfops.mutex, !dfops.var<i64>) -> ()
  }
  dfops.consume_mutex_lock %lock
  %result = dfops.read %count : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @record(%mutex: !dfops.mutex, %count: !dfops.var<i64>) {
  %one = arith.constant 1 : i64
  dfops.critical_section %mutex {
    dfops.assign_add %count, %one : !dfops.var<i64>
  }
  return
}

func.func @main() -> i64 {
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %mutex = dfops.mutex "statistics"
  %count = dfops.var_handle "count" : !dfops.var<i64>
  %lock = dfops.mutex_lock %mutex
  dfops.assign %count, %zero : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  dfops.parallel %worker in %c4 {
    func.call @record(%mutex, %count) : (!dfops.mutex, !dfops.var<i64>) -> ()
  }
  %result = dfops.read %count : !dfops.var<i64>
  return %result : i64
}
// FIXED: 4 : i64
