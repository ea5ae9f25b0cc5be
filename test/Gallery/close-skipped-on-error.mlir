// The producer closes its queue only when it succeeds, so a caught error strands the
// consumer. The fix closes after the handler.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @produce(%queue: !dfops.queue<[i64]>, %size: i64) {
  %zero = arith.constant 0 : i64
  %is_invalid = arith.cmpi slt, %size, %zero : i64
  scf.if %is_invalid {
    dfops.raise invalid_argument "negative size"
  }
  dfops.enqueue %queue, %size : !dfops.queue<[i64]>
  return
}

func.func @main() -> i64 {
  %minus_one = arith.constant -1 : i64
  %queue = dfops.queue "work" : !dfops.queue<[i64]>
  %producer = dfops.spawn {
    dfops.try {
      func.call @produce(%queue, %minus_one) : (!dfops.queue<[i64]>, i64) -> ()
      dfops.queue_close %queue : !dfops.queue<[i64]>
    } catch invalid_argument {
    }
  }
  %result = dfops.try -> i64 {
    // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: nothing feeds or closes queue "work", so this waits for ever
    %item = dfops.dequeue %queue : !dfops.queue<[i64]>
    dfops.yield %item : i64
  } catch out_of_range {
    dfops.yield %minus_one : i64
  }
  dfops.join %producer : !dfops.task
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @produce(%queue: !dfops.queue<[i64]>, %size: i64) {
  %zero = arith.constant 0 : i64
  %is_invalid = arith.cmpi slt, %size, %zero : i64
  scf.if %is_invalid {
    dfops.raise invalid_argument "negative size"
  }
  dfops.enqueue %queue, %size : !dfops.queue<[i64]>
  return
}

func.func @main() -> i64 {
  %minus_one = arith.constant -1 : i64
  %queue = dfops.queue "work" : !dfops.queue<[i64]>
  %producer = dfops.spawn {
    dfops.try {
      func.call @produce(%queue, %minus_one) : (!dfops.queue<[i64]>, i64) -> ()
    } catch invalid_argument {
    }
    dfops.queue_close %queue : !dfops.queue<[i64]>
  }
  %result = dfops.try -> i64 {
    %item = dfops.dequeue %queue : !dfops.queue<[i64]>
    dfops.yield %item : i64
  } catch out_of_range {
    dfops.yield %minus_one : i64
  }
  dfops.join %producer : !dfops.task
  return %result : i64
}
// FIXED: -1 : i64
