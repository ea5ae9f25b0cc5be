// The main task waits for an item before it starts the producer. The fix starts the
// producer first.
//
// RUN: %{split}
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %queue = dfops.queue "input" : !dfops.queue<[i64]>
  // BUG-DAG: the main task waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} to dequeue from queue "input"
  %item = dfops.dequeue %queue : !dfops.queue<[i64]>
  %producer = dfops.spawn {
    dfops.enqueue %queue, %ten : !dfops.queue<[i64]>
  }
  dfops.join %producer : !dfops.task
  return %item : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %queue = dfops.queue "input" : !dfops.queue<[i64]>
  %producer = dfops.spawn {
    dfops.enqueue %queue, %ten : !dfops.queue<[i64]>
  }
  %item = dfops.dequeue %queue : !dfops.queue<[i64]>
  dfops.join %producer : !dfops.task
  return %item : i64
}
// FIXED: 10 : i64
