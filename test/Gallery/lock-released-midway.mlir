// The read and the write are each under the mutex, but it is released between them. The
// fix makes them one critical section.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %mutex = dfops.mutex "mutex"
  %value = dfops.var_handle "value" guarded_by %mutex : !dfops.var<i64>
  dfops.critical_section %mutex {
    dfops.assign %value, %one : !dfops.var<i64>
  }
  dfops.parallel %worker in %c4 {
    %lock = dfops.mutex_lock %mutex
    %old = dfops.read %value : !dfops.var<i64>
    dfops.consume_mutex_lock %lock
    %new = arith.muli %old, %two : i64
    %again = dfops.mutex_lock %mutex
    // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: an update of variable "value" may be lost
    dfops.assign %value, %new : !dfops.var<i64>
    dfops.consume_mutex_lock %again
  }
  %lock = dfops.mutex_lock %mutex
  %result = dfops.read %value : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %mutex = dfops.mutex "mutex"
  %value = dfops.var_handle "value" guarded_by %mutex : !dfops.var<i64>
  dfops.critical_section %mutex {
    dfops.assign %value, %one : !dfops.var<i64>
  }
  dfops.parallel %worker in %c4 {
    %lock = dfops.mutex_lock %mutex
    %old = dfops.read %value : !dfops.var<i64>
    %new = arith.muli %old, %two : i64
    dfops.assign %value, %new : !dfops.var<i64>
    dfops.consume_mutex_lock %lock
  }
  %lock = dfops.mutex_lock %mutex
  %result = dfops.read %value : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %result : i64
}
// FIXED: 16 : i64
