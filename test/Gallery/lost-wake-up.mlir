// The signal is a pulse that is over before the waiter looks, so it waits for ever. The
// fix leaves the flag set.
//
// RUN: %{split}
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
func.func @main() -> i64 {
  %one = arith.constant 1 : i64
  %true = arith.constant true
  %false = arith.constant false
  %mutex = dfops.mutex "event"
  %signalled = dfops.var_handle "signalled" guarded_by %mutex : !dfops.var<i1>
  dfops.critical_section %mutex {
    dfops.assign %signalled, %true : !dfops.var<i1>
  }
  dfops.critical_section %mutex {
    dfops.assign %signalled, %false : !dfops.var<i1>
  }
  %waiter = dfops.spawn -> i64 {
    // BUG-DAG: task {{.*}} waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} for its condition on mutex "event"
    %lock = dfops.mutex_lock %mutex when {
      %is_set = dfops.read %signalled : !dfops.var<i1>
      dfops.yield %is_set : i1
    }
    dfops.consume_mutex_lock %lock
    dfops.yield %one : i64
  }
  // BUG-DAG: the main task waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} to join (task {{[0-9]+}})
  %woken = dfops.join %waiter : !dfops.task<i64>
  return %woken : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %one = arith.constant 1 : i64
  %true = arith.constant true
  %mutex = dfops.mutex "event"
  %signalled = dfops.var_handle "signalled" guarded_by %mutex : !dfops.var<i1>
  dfops.critical_section %mutex {
    dfops.assign %signalled, %true : !dfops.var<i1>
  }
  %waiter = dfops.spawn -> i64 {
    %lock = dfops.mutex_lock %mutex when {
      %is_set = dfops.read %signalled : !dfops.var<i1>
      dfops.yield %is_set : i1
    }
    dfops.consume_mutex_lock %lock
    dfops.yield %one : i64
  }
  %woken = dfops.join %waiter : !dfops.task<i64>
  return %woken : i64
}
// FIXED: 1 : i64
