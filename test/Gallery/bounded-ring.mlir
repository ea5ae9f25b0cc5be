// Each node of a ring sends two messages before it receives any, and a link holds one.
// The fix receives after each send.
//
// RUN: %{split}
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %received = dfops.var_handle "received" : !dfops.var<i64>
  dfops.assign %received, %zero : !dfops.var<i64>
  // BUG-DAG: the main task waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} for its parallel tasks
  dfops.parallel %node in %c3 {
    %after = arith.addi %node, %c1 : index
    %next = arith.remui %after, %c3 : index
    %in = dfops.queue "link"[%node] {capacity = 1} : !dfops.queue<[i64]>
    %out = dfops.queue "link"[%next] {capacity = 1} : !dfops.queue<[i64]>
    dfops.enqueue %out, %one : !dfops.queue<[i64]>
    // BUG-DAG: task {{.*}} waits at {{.*}}:[[@LINE+3]]:{{[0-9]+}} for room in queue "link"[1]
    // BUG-DAG: task {{.*}} waits at {{.*}}:[[@LINE+2]]:{{[0-9]+}} for room in queue "link"[2]
    // BUG-DAG: task {{.*}} waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} for room in queue "link"[0]
    dfops.enqueue %out, %one : !dfops.queue<[i64]>
    %first = dfops.dequeue %in : !dfops.queue<[i64]>
    %second = dfops.dequeue %in : !dfops.queue<[i64]>
    %both = arith.addi %first, %second : i64
    dfops.assign_add %received, %both : !dfops.var<i64>
  }
  %result = dfops.read %received : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %received = dfops.var_handle "received" : !dfops.var<i64>
  dfops.assign %received, %zero : !dfops.var<i64>
  dfops.parallel %node in %c3 {
    %after = arith.addi %node, %c1 : index
    %next = arith.remui %after, %c3 : index
    %in = dfops.queue "link"[%node] {capacity = 1} : !dfops.queue<[i64]>
    %out = dfops.queue "link"[%next] {capacity = 1} : !dfops.queue<[i64]>
    dfops.enqueue %out, %one : !dfops.queue<[i64]>
    %first = dfops.dequeue %in : !dfops.queue<[i64]>
    dfops.enqueue %out, %one : !dfops.queue<[i64]>
    %second = dfops.dequeue %in : !dfops.queue<[i64]>
    %both = arith.addi %first, %second : i64
    dfops.assign_add %received, %both : !dfops.var<i64>
  }
  %result = dfops.read %received : !dfops.var<i64>
  return %result : i64
}
// FIXED: 6 : i64
