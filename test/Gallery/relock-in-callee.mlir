// A method that holds the mutex calls another that takes it. The fix calls a variant
// that expects the mutex to be held.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @size() -> i64 {
  %mutex = dfops.mutex "list"
  %size = dfops.var_handle "size" : !dfops.var<i64>
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: this task already holds mutex "list", which is not re-entrant
  %lock = dfops.mutex_lock %mutex
  %value = dfops.read %size : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %value : i64
}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %mutex = dfops.mutex "list"
  %size = dfops.var_handle "size" guarded_by %mutex : !dfops.var<i64>
  dfops.critical_section %mutex {
    dfops.assign %size, %zero : !dfops.var<i64>
    %old = func.call @size() : () -> i64
    %new = arith.addi %old, %one : i64
    dfops.assign %size, %new : !dfops.var<i64>
  }
  %result = func.call @size() : () -> i64
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @size_locked() -> i64 {
  %size = dfops.var_handle "size" : !dfops.var<i64>
  %value = dfops.read %size : !dfops.var<i64>
  return %value : i64
}

func.func private @size() -> i64 {
  %mutex = dfops.mutex "list"
  %lock = dfops.mutex_lock %mutex
  %value = func.call @size_locked() : () -> i64
  dfops.consume_mutex_lock %lock
  return %value : i64
}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %mutex = dfops.mutex "list"
  %size = dfops.var_handle "size" guarded_by %mutex : !dfops.var<i64>
  dfops.critical_section %mutex {
    dfops.assign %size, %zero : !dfops.var<i64>
    %old = func.call @size_locked() : () -> i64
    %new = arith.addi %old, %one : i64
    dfops.assign %size, %new : !dfops.var<i64>
  }
  %result = func.call @size() : () -> i64
  return %result : i64
}
// FIXED: 1 : i64
