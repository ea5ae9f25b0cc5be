// Client and server each wait for the other to speak first. The fix has the client send
// its request before it waits.
//
// RUN: %{split}
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
func.func @main() -> i64 {
  %two = arith.constant 2 : i64
  %ten = arith.constant 10 : i64
  %requests = dfops.queue "requests" : !dfops.queue<[i64]>
  %replies = dfops.queue "replies" : !dfops.queue<[i64]>
  %server = dfops.spawn {
    // BUG-DAG: task {{.*}} waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} to dequeue from queue "requests"
    %request = dfops.dequeue %requests : !dfops.queue<[i64]>
    %doubled = arith.muli %request, %two : i64
    dfops.enqueue %replies, %doubled : !dfops.queue<[i64]>
  }
  // BUG-DAG: the main task waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} to dequeue from queue "replies"
  %reply = dfops.dequeue %replies : !dfops.queue<[i64]>
  dfops.enqueue %requests, %ten : !dfops.queue<[i64]>
  dfops.join %server : !dfops.task
  return %reply : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %two = arith.constant 2 : i64
  %ten = arith.constant 10 : i64
  %requests = dfops.queue "requests" : !dfops.queue<[i64]>
  %replies = dfops.queue "replies" : !dfops.queue<[i64]>
  %server = dfops.spawn {
    %request = dfops.dequeue %requests : !dfops.queue<[i64]>
    %doubled = arith.muli %request, %two : i64
    dfops.enqueue %replies, %doubled : !dfops.queue<[i64]>
  }
  dfops.enqueue %requests, %ten : !dfops.queue<[i64]>
  %reply = dfops.dequeue %replies : !dfops.queue<[i64]>
  dfops.join %server : !dfops.task
  return %reply : i64
}
// FIXED: 20 : i64
