// The consumer waits for an item while it holds the mutex under which the producer
// enqueues. The fix dequeues before it locks.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "mutex"
  %queue = dfops.queue "work" : !dfops.queue<[i64]>
  %producer = dfops.spawn {
    dfops.critical_section %mutex {
      dfops.enqueue %queue, %ten : !dfops.queue<[i64]>
    }
  }
  %lock = dfops.mutex_lock %mutex
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: this waits on queue "work" while it holds mutex "mutex", which the other side needs
  %item = dfops.dequeue %queue : !dfops.queue<[i64]>
  dfops.print "handling", %item : i64
  dfops.consume_mutex_lock %lock
  dfops.join %producer : !dfops.task
  return %item : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "mutex"
  %queue = dfops.queue "work" : !dfops.queue<[i64]>
  %producer = dfops.spawn {
    dfops.critical_section %mutex {
      dfops.enqueue %queue, %ten : !dfops.queue<[i64]>
    }
  }
  %item = dfops.dequeue %queue : !dfops.queue<[i64]>
  %lock = dfops.mutex_lock %mutex
  dfops.print "handling", %item : i64
  dfops.consume_mutex_lock %lock
  dfops.join %producer : !dfops.task
  return %item : i64
}
// FIXED: 10 : i64
