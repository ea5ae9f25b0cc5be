// The consumer drains a queue until it is closed, and the producer never closes it. The
// fix closes it after the last item.
//
// RUN: %{split}
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %true = arith.constant true
  %queue = dfops.queue "work" : !dfops.queue<[i64]>
  %sum = dfops.var_handle "sum" : !dfops.var<i64>
  dfops.assign %sum, %zero : !dfops.var<i64>
  %consumer = dfops.spawn {
    dfops.try {
      scf.while : () -> () {
        scf.condition(%true)
      } do {
        // BUG-DAG: task {{.*}} waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} to dequeue from queue "work"
        %item = dfops.dequeue %queue : !dfops.queue<[i64]>
        dfops.assign_add %sum, %item : !dfops.var<i64>
        scf.yield
      }
    } catch out_of_range {
    }
  }
  scf.for %i = %c0 to %c3 step %c1 {
    dfops.enqueue %queue, %ten : !dfops.queue<[i64]>
  }
  // BUG-DAG: the main task waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} to join (task {{[0-9]+}})
  dfops.join %consumer : !dfops.task
  %result = dfops.read %sum : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %true = arith.constant true
  %queue = dfops.queue "work" : !dfops.queue<[i64]>
  %sum = dfops.var_handle "sum" : !dfops.var<i64>
  dfops.assign %sum, %zero : !dfops.var<i64>
  %consumer = dfops.spawn {
    dfops.try {
      scf.while : () -> () {
        scf.condition(%true)
      } do {
        %item = dfops.dequeue %queue : !dfops.queue<[i64]>
        dfops.assign_add %sum, %item : !dfops.var<i64>
        scf.yield
      }
    } catch out_of_range {
    }
  }
  scf.for %i = %c0 to %c3 step %c1 {
    dfops.enqueue %queue, %ten : !dfops.queue<[i64]>
  }
  dfops.queue_close %queue : !dfops.queue<[i64]>
  dfops.join %consumer : !dfops.task
  %result = dfops.read %sum : !dfops.var<i64>
  return %result : i64
}
// FIXED: 30 : i64
