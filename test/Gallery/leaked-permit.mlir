// A queue of permits serves as a semaphore, and a job that fails keeps its permit. The
// fix returns the permit after the handler.
//
// RUN: %{split}
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1 : i64
  %permits = dfops.queue "permits" : !dfops.queue<[i64]>
  dfops.enqueue %permits, %one : !dfops.queue<[i64]>
  scf.for %job = %c0 to %c2 step %c1 {
    // BUG-DAG: the main task waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} to dequeue from queue "permits"
    %permit = dfops.dequeue %permits : !dfops.queue<[i64]>
    dfops.try {
      %fails = arith.cmpi eq, %job, %c0 : index
      scf.if %fails {
        dfops.raise unavailable "no connection"
      }
      dfops.enqueue %permits, %permit : !dfops.queue<[i64]>
    } catch unavailable {
    }
  }
  %free = dfops.queue_size %permits : !dfops.queue<[i64]>
  return %free : index
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1 : i64
  %permits = dfops.queue "permits" : !dfops.queue<[i64]>
  dfops.enqueue %permits, %one : !dfops.queue<[i64]>
  scf.for %job = %c0 to %c2 step %c1 {
    %permit = dfops.dequeue %permits : !dfops.queue<[i64]>
    dfops.try {
      %fails = arith.cmpi eq, %job, %c0 : index
      scf.if %fails {
        dfops.raise unavailable "no connection"
      }
    } catch unavailable {
    }
    dfops.enqueue %permits, %permit : !dfops.queue<[i64]>
  }
  %free = dfops.queue_size %permits : !dfops.queue<[i64]>
  return %free : index
}
// FIXED: 1 : i64
