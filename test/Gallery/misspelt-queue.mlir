// The producer and the consumer spell the queue's name differently, so nothing feeds
// the consumer. The fix uses one name.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @produce() {
  %ten = arith.constant 10 : i64
  %queue = dfops.queue "results" : !dfops.queue<[i64]>
  dfops.enqueue %queue, %ten : !dfops.queue<[i64]>
  return
}

func.func @main() -> i64 {
  %producer = dfops.spawn {
    func.call @produce() : () -> ()
  }
  %queue = dfops.queue "result" : !dfops.queue<[i64]>
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: nothing feeds or closes queue "result", so this waits for ever
  %item = dfops.dequeue %queue : !dfops.queue<[i64]>
  dfops.join %producer : !dfops.task
  return %item : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @produce() {
  %ten = arith.constant 10 : i64
  %queue = dfops.queue "results" : !dfops.queue<[i64]>
  dfops.enqueue %queue, %ten : !dfops.queue<[i64]>
  return
}

func.func @main() -> i64 {
  %producer = dfops.spawn {
    func.call @produce() : () -> ()
  }
  %queue = dfops.queue "results" : !dfops.queue<[i64]>
  %item = dfops.dequeue %queue : !dfops.queue<[i64]>
  dfops.join %producer : !dfops.task
  return %item : i64
}
// FIXED: 10 : i64
