// Cancellation is seen at waits and loops, and in recursion where no lock is held.
//
// RUN: %run %s --step=endless_recursion --step=endless_mutual_recursion | FileCheck %s --check-prefix=ENDS
// RUN: %run %s --step=sections | FileCheck %s --check-prefix=WHOLE
// RUN: dfops-run %s --step=sections --explore=100

!count = !dfops.var<i64>

func.func private @leaf(%x: i64) -> i64 {
  return %x : i64
}

func.func private @caller(%x: i64) -> i64 {
  %y = func.call @leaf(%x) : (i64) -> i64
  return %y : i64
}

// It makes 2^n calls, and never needs a deep stack.
func.func @tree(%n: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %more = arith.cmpi sgt, %n, %zero : i64
  scf.if %more {
    %calls = dfops.var_handle "calls" : !count
    dfops.assign %calls, %n : !count
    %less = arith.subi %n, %one : i64
    func.call @tree(%less) : (i64) -> ()
    func.call @tree(%less) : (i64) -> ()
  }
  return
}

func.func private @ping(%n: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %more = arith.cmpi sgt, %n, %zero : i64
  scf.if %more {
    %less = arith.subi %n, %one : i64
    func.call @pong(%less) : (i64) -> ()
    func.call @pong(%less) : (i64) -> ()
  }
  return
}

// It calls on after its own critical section has ended.
func.func private @pong(%n: i64) {
  %m = dfops.mutex "pong"
  %calls = dfops.var_handle "calls" : !count
  dfops.critical_section %m {
    dfops.assign %calls, %n : !count
  }
  func.call @ping(%n) : (i64) -> ()
  return
}

// ENDS: "cancelled" : !dfops.string
func.func @endless_recursion() -> !dfops.string {
  %outcome = dfops.try -> !dfops.string {
    %task = dfops.spawn {
      %depth = arith.constant 100 : i64
      func.call @tree(%depth) : (i64) -> ()
    }
    dfops.join %task {timeout_ms = 1} : !dfops.task
    %ended = dfops.string_constant "ended" : !dfops.string
    dfops.yield %ended : !dfops.string
  } catch deadline_exceeded {
    %cancelled = dfops.string_constant "cancelled" : !dfops.string
    dfops.yield %cancelled : !dfops.string
  }
  return %outcome : !dfops.string
}

// ENDS-NEXT: true : i1
func.func @endless_mutual_recursion() -> i1 {
  %false = arith.constant false
  %true = arith.constant true
  %stopped = dfops.try -> i1 {
    %task = dfops.spawn {
      %depth = arith.constant 100 : i64
      func.call @ping(%depth) : (i64) -> ()
    }
    dfops.join %task {timeout_ms = 1} : !dfops.task
    dfops.yield %false : i1
  } catch deadline_exceeded {
    dfops.yield %true : i1
  }
  return %stopped : i1
}

// All that a critical section may do without a wait or a loop.
func.func private @busy(%x: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i64
  func.call @tree(%three) : (i64) -> ()
  %same = func.call @caller(%x) : (i64) -> i64
  dfops.try {
    func.call @tree(%three) : (i64) -> ()
    dfops.raise aborted "caught"
  } catch aborted {
    func.call @tree(%three) : (i64) -> ()
  }
  dfops.try {
    func.call @tree(%three) : (i64) -> ()
  } catch any {
  }
  %many = tensor.splat %same : tensor<1000000xi64>
  %rows = dfops.var_handle "rows" : !dfops.var<tensor<1000000xi64>>
  dfops.assign %rows, %many : !dfops.var<tensor<1000000xi64>>
  dfops.assign_add %rows, %many : !dfops.var<tensor<1000000xi64>>
  %signal = dfops.promise : !dfops.promise
  dfops.fulfill %signal : !dfops.promise
  %first = tensor.extract %many[%c0] : tensor<1000000xi64>
  return %first : i64
}

func.func private @undo_and_release(%lock: !dfops.lock, %open: !count) {
  %one = arith.constant 1 : i64
  %same = func.call @busy(%one) : (i64) -> i64
  dfops.assign_sub %open, %same : !count
  dfops.consume_mutex_lock %lock
  return
}

// Each section is cancelled after it has added one, and must still take it back.
// WHOLE: 0 : i64
func.func @sections() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %m = dfops.mutex "m"
  %open = dfops.var_handle "open" : !count
  dfops.assign %open, %zero : !count

  %entered = dfops.promise : !dfops.promise
  dfops.try {
    %task = dfops.spawn {
      dfops.critical_section %m {
        dfops.assign_add %open, %one : !count
        dfops.fulfill %entered : !dfops.promise
        %same = func.call @busy(%one) : (i64) -> i64
        dfops.assign_sub %open, %same : !count
      }
    }
    dfops.await %entered : !dfops.promise
    dfops.raise unavailable "stop"
  } catch unavailable {
  }

  %locked = dfops.promise : !dfops.promise
  dfops.try {
    %task = dfops.spawn {
      %lock = dfops.mutex_lock %m
      dfops.assign_add %open, %one : !count
      dfops.fulfill %locked : !dfops.promise
      func.call @undo_and_release(%lock, %open) : (!dfops.lock, !count) -> ()
    }
    dfops.await %locked : !dfops.promise
    dfops.raise unavailable "stop"
  } catch unavailable {
  }

  %torn = dfops.read %open : !count
  %whole = arith.cmpi eq, %torn, %zero : i64
  cf.assert %whole, "a critical section was torn"
  return %torn : i64
}
