// The parent joins a task while it holds the mutex that the task needs. The fix
// releases the mutex before the join.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %one = arith.constant 1 : i64
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "mutex"
  %state = dfops.var_handle "state" guarded_by %mutex : !dfops.var<i64>
  %lock = dfops.mutex_lock %mutex
  %task = dfops.spawn -> i64 {
    %own = dfops.mutex_lock %mutex
    %value = dfops.read %state : !dfops.var<i64>
    dfops.consume_mutex_lock %own
    %next = arith.addi %value, %one : i64
    dfops.yield %next : i64
  }
  dfops.assign %state, %ten : !dfops.var<i64>
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: this waits for a task while it holds mutex "mutex", which that task needs
  %result = dfops.join %task : !dfops.task<i64>
  dfops.consume_mutex_lock %lock
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %one = arith.constant 1 : i64
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "mutex"
  %state = dfops.var_handle "state" guarded_by %mutex : !dfops.var<i64>
  %lock = dfops.mutex_lock %mutex
  %task = dfops.spawn -> i64 {
    %own = dfops.mutex_lock %mutex
    %value = dfops.read %state : !dfops.var<i64>
    dfops.consume_mutex_lock %own
    %next = arith.addi %value, %one : i64
    dfops.yield %next : i64
  }
  dfops.assign %state, %ten : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  %result = dfops.join %task : !dfops.task<i64>
  return %result : i64
}
// FIXED: 11 : i64
