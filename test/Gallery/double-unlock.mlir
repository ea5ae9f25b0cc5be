// A callee releases the lock that it is given, and the caller releases it again. The
// fix leaves the release to the callee.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @commit(%lock: !dfops.lock, %version: !dfops.var<i64>) {
  %one = arith.constant 1 : i64
  dfops.assign %version, %one : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return
}

func.func @main() -> i64 {
  %mutex = dfops.mutex "mutex"
  %version = dfops.var_handle "version" guarded_by %mutex : !dfops.var<i64>
  %lock = dfops.mutex_lock %mutex
  func.call @commit(%lock, %version) : (!dfops.lock, !dfops.var<i64>) -> ()
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: 'dfops.consume_mutex_lock' consumes a lock that is already moved
  dfops.consume_mutex_lock %lock
  %again = dfops.mutex_lock %mutex
  %result = dfops.read %version : !dfops.var<i64>
  dfops.consume_mutex_lock %again
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @commit(%lock: !dfops.lock, %version: !dfops.var<i64>) {
  %one = arith.constant 1 : i64
  dfops.assign %version, %one : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return
}

func.func @main() -> i64 {
  %mutex = dfops.mutex "mutex"
  %version = dfops.var_handle "version" guarded_by %mutex : !dfops.var<i64>
  %lock = dfops.mutex_lock %mutex
  func.call @commit(%lock, %version) : (!dfops.lock, !dfops.var<i64>) -> ()
  %again = dfops.mutex_lock %mutex
  %result = dfops.read %version : !dfops.var<i64>
  dfops.consume_mutex_lock %again
  return %result : i64
}
// FIXED: 1 : i64
