// Two workers stop on a sentinel, and only one is sent. The fix sends one for each
// worker.
//
// RUN: %{split}
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
func.func private @work(%queue: !dfops.queue<[i64]>, %sum: !dfops.var<i64>) {
  %minus_one = arith.constant -1 : i64
  cf.br ^next
^next:
  // BUG-DAG: task {{.*}} waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} to dequeue from queue "work"
  %item = dfops.dequeue %queue : !dfops.queue<[i64]>
  %is_pill = arith.cmpi eq, %item, %minus_one : i64
  cf.cond_br %is_pill, ^done, ^add
^add:
  dfops.assign_add %sum, %item : !dfops.var<i64>
  cf.br ^next
^done:
  return
}

func.func @main() -> i64 {
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %minus_one = arith.constant -1 : i64
  %queue = dfops.queue "work" : !dfops.queue<[i64]>
  %sum = dfops.var_handle "sum" : !dfops.var<i64>
  dfops.assign %sum, %zero : !dfops.var<i64>
  dfops.enqueue %queue, %ten : !dfops.queue<[i64]>
  dfops.enqueue %queue, %minus_one : !dfops.queue<[i64]>
  // BUG-DAG: the main task waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} for its parallel tasks
  dfops.parallel %worker in %c2 {
    func.call @work(%queue, %sum) : (!dfops.queue<[i64]>, !dfops.var<i64>) -> ()
  }
  %result = dfops.read %sum : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @work(%queue: !dfops.queue<[i64]>, %sum: !dfops.var<i64>) {
  %minus_one = arith.constant -1 : i64
  cf.br ^next
^next:
  %item = dfops.dequeue %queue : !dfops.queue<[i64]>
  %is_pill = arith.cmpi eq, %item, %minus_one : i64
  cf.cond_br %is_pill, ^done, ^add
^add:
  dfops.assign_add %sum, %item : !dfops.var<i64>
  cf.br ^next
^done:
  return
}

func.func @main() -> i64 {
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %minus_one = arith.constant -1 : i64
  %queue = dfops.queue "work" : !dfops.queue<[i64]>
  %sum = dfops.var_handle "sum" : !dfops.var<i64>
  dfops.assign %sum, %zero : !dfops.var<i64>
  dfops.enqueue %queue, %ten : !dfops.queue<[i64]>
  dfops.enqueue %queue, %minus_one : !dfops.queue<[i64]>
  dfops.enqueue %queue, %minus_one : !dfops.queue<[i64]>
  dfops.parallel %worker in %c2 {
    func.call @work(%queue, %sum) : (!dfops.queue<[i64]>, !dfops.var<i64>) -> ()
  }
  %result = dfops.read %sum : !dfops.var<i64>
  return %result : i64
}
// FIXED: 10 : i64
