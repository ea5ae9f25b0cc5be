// A task is started under a lock and relies on it, but the lock is its parent's. The
// fix takes the lock in the task.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "mutex"
  %state = dfops.var_handle "state" guarded_by %mutex : !dfops.var<i64>
  %lock = dfops.mutex_lock %mutex
  dfops.assign %state, %ten : !dfops.var<i64>
  %task = dfops.spawn -> i64 {
    // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: variable "state" is used without its guard, mutex "mutex"
    %value = dfops.read %state : !dfops.var<i64>
    dfops.yield %value : i64
  }
  dfops.consume_mutex_lock %lock
  %result = dfops.join %task : !dfops.task<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "mutex"
  %state = dfops.var_handle "state" guarded_by %mutex : !dfops.var<i64>
  %lock = dfops.mutex_lock %mutex
  dfops.assign %state, %ten : !dfops.var<i64>
  %task = dfops.spawn -> i64 {
    %own = dfops.mutex_lock %mutex
    %value = dfops.read %state : !dfops.var<i64>
    dfops.consume_mutex_lock %own
    dfops.yield %value : i64
  }
  dfops.consume_mutex_lock %lock
  %result = dfops.join %task : !dfops.task<i64>
  return %result : i64
}
// FIXED: 10 : i64
