// The producer sends a whole batch into a bounded queue under the mutex that the
// consumer takes after each item. The fix sends it after the release.
//
// RUN: %{split}
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %mutex = dfops.mutex "statistics"
  %received = dfops.var_handle "received" guarded_by %mutex : !dfops.var<i64>
  %queue = dfops.queue "work" {capacity = 1} : !dfops.queue<[i64]>
  %batch = arith.constant dense<1> : tensor<4xi64>
  %lock = dfops.mutex_lock %mutex
  %consumer = dfops.spawn {
    scf.for %i = %c0 to %c4 step %c1 {
      %item = dfops.dequeue %queue : !dfops.queue<[i64]>
      // BUG-DAG: task {{.*}} waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} to lock mutex "statistics", held by the main task
      dfops.critical_section %mutex {
        dfops.assign_add %received, %item : !dfops.var<i64>
      }
    }
  }
  dfops.assign %received, %zero : !dfops.var<i64>
  // BUG-DAG: the main task waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} for room in queue "work"
  dfops.enqueue_many %queue, %batch : !dfops.queue<[i64]>, tensor<4xi64>
  dfops.consume_mutex_lock %lock
  dfops.join %consumer : !dfops.task
  %again = dfops.mutex_lock %mutex
  %result = dfops.read %received : !dfops.var<i64>
  dfops.consume_mutex_lock %again
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %mutex = dfops.mutex "statistics"
  %received = dfops.var_handle "received" guarded_by %mutex : !dfops.var<i64>
  %queue = dfops.queue "work" {capacity = 1} : !dfops.queue<[i64]>
  %batch = arith.constant dense<1> : tensor<4xi64>
  %lock = dfops.mutex_lock %mutex
  %consumer = dfops.spawn {
    scf.for %i = %c0 to %c4 step %c1 {
      %item = dfops.dequeue %queue : !dfops.queue<[i64]>
      dfops.critical_section %mutex {
        dfops.assign_add %received, %item : !dfops.var<i64>
      }
    }
  }
  dfops.assign %received, %zero : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  dfops.enqueue_many %queue, %batch : !dfops.queue<[i64]>, tensor<4xi64>
  dfops.join %consumer : !dfops.task
  %again = dfops.mutex_lock %mutex
  %result = dfops.read %received : !dfops.var<i64>
  dfops.consume_mutex_lock %again
  return %result : i64
}
// FIXED: 4 : i64
