// The parent joins a producer before it drains the bounded queue that the producer
// fills. The fix drains first.
//
// RUN: %{split}
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
func.func @main() -> tensor<?xi64> {
  %c3 = arith.constant 3 : index
  %pipe = dfops.queue "pipe" {capacity = 2} : !dfops.queue<[i64]>
  %producer = dfops.spawn {
    %output = arith.constant dense<[1, 2, 3]> : tensor<3xi64>
    // BUG-DAG: task {{.*}} waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} for room in queue "pipe"
    dfops.enqueue_many %pipe, %output : !dfops.queue<[i64]>, tensor<3xi64>
  }
  // BUG-DAG: the main task waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} to join (task {{[0-9]+}})
  dfops.join %producer : !dfops.task
  %items = dfops.dequeue_many %pipe, %c3 : !dfops.queue<[i64]>
  return %items : tensor<?xi64>
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> tensor<?xi64> {
  %c3 = arith.constant 3 : index
  %pipe = dfops.queue "pipe" {capacity = 2} : !dfops.queue<[i64]>
  %producer = dfops.spawn {
    %output = arith.constant dense<[1, 2, 3]> : tensor<3xi64>
    dfops.enqueue_many %pipe, %output : !dfops.queue<[i64]>, tensor<3xi64>
  }
  %items = dfops.dequeue_many %pipe, %c3 : !dfops.queue<[i64]>
  dfops.join %producer : !dfops.task
  return %items : tensor<?xi64>
}
// FIXED: [1, 2, 3] : tensor<3xi64>
