// A latch counts down from three, and there are two workers. The fix derives the count
// from the number of workers.
//
// RUN: %{split}
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
func.func @main() -> i64 {
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %mutex = dfops.mutex "latch"
  %pending = dfops.var_handle "pending" guarded_by %mutex : !dfops.var<i64>
  dfops.critical_section %mutex {
    dfops.assign %pending, %three : !dfops.var<i64>
  }
  %pool = dfops.spawn {
    dfops.parallel %worker in %c2 {
      dfops.critical_section %mutex {
        dfops.assign_sub %pending, %one : !dfops.var<i64>
      }
    }
  }
  // BUG-DAG: the main task waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} for its condition on mutex "latch"
  %lock = dfops.mutex_lock %mutex when {
    %left = dfops.read %pending : !dfops.var<i64>
    %is_open = arith.cmpi eq, %left, %zero : i64
    dfops.yield %is_open : i1
  }
  %result = dfops.read %pending : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  dfops.join %pool : !dfops.task
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %mutex = dfops.mutex "latch"
  %pending = dfops.var_handle "pending" guarded_by %mutex : !dfops.var<i64>
  %workers = arith.index_cast %c2 : index to i64
  dfops.critical_section %mutex {
    dfops.assign %pending, %workers : !dfops.var<i64>
  }
  %pool = dfops.spawn {
    dfops.parallel %worker in %c2 {
      dfops.critical_section %mutex {
        dfops.assign_sub %pending, %one : !dfops.var<i64>
      }
    }
  }
  %lock = dfops.mutex_lock %mutex when {
    %left = dfops.read %pending : !dfops.var<i64>
    %is_open = arith.cmpi eq, %left, %zero : i64
    dfops.yield %is_open : i1
  }
  %result = dfops.read %pending : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  dfops.join %pool : !dfops.task
  return %result : i64
}
// FIXED: 0 : i64
