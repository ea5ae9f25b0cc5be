// RUN: dfops-opt %s --split-input-file --verify-diagnostics --dfops-isolate-calls | FileCheck %s

!v = !dfops.var<i64>

// CHECK-LABEL: func.func @step(
// CHECK: %[[CALLS:.*]] = dfops.mutex "dfops.calls"[%c0]
// CHECK-NEXT: %[[LOCK:.*]] = dfops.mutex_lock %[[CALLS]]{{$}}
// CHECK: dfops.consume_mutex_lock %[[LOCK]]
// CHECK-NEXT: return
func.func @step() {
  %w = dfops.var_handle "w" : !v
  %old = dfops.read %w : !v
  dfops.assign_sub %w, %old : !v
  return
}

// CHECK-LABEL: @predict
// CHECK: dfops.mutex_lock {{.*}} {shared}
func.func @predict() -> i64 {
  %w = dfops.var_handle "w" : !v
  %x = dfops.read %w : !v
  return %x : i64
}

// A call from within does not lock again.
// CHECK-LABEL: @two_steps
// CHECK: dfops.mutex_lock
// CHECK-COUNT-2: call @step_0()
func.func @two_steps() {
  call @step() : () -> ()
  call @step() : () -> ()
  return
}

// CHECK-LABEL: @hogwild
// CHECK-NOT: mutex
func.func @hogwild() attributes {dfops.concurrent} {
  %w = dfops.var_handle "w" : !v
  %old = dfops.read %w : !v
  dfops.assign %w, %old : !v
  return
}

// CHECK-LABEL: @atomic
// CHECK-NOT: mutex
func.func @atomic(%x: i64) {
  %n = dfops.var_handle "n" : !v
  dfops.assign_add %n, %x : !v
  return
}

// CHECK-LABEL: @unrelated
// CHECK: dfops.mutex "dfops.calls"[%c2]
func.func @unrelated() {
  %u = dfops.var_handle "u" : !v
  %old = dfops.read %u : !v
  dfops.assign %u, %old : !v
  return
}

// CHECK-LABEL: func.func private @step_0
// CHECK-NOT: mutex

// -----

!v = !dfops.var<i64>

// CHECK-LABEL: @consume
// CHECK-NOT: mutex
// expected-note @below {{or mark the function with {dfops.concurrent}}}
func.func @consume() {
  %q = dfops.queue "q" : !dfops.queue<[i64]>
  %total = dfops.var_handle "total" : !v
  // expected-note @below {{that call cannot run as a whole, as it may wait here}}
  %x = dfops.dequeue %q : !dfops.queue<[i64]>
  // expected-note @below {{the write depends on this read}}
  %old = dfops.read %total : !v
  %new = arith.addi %old, %x : i64
  // expected-warning @below {{an update of variable "total" may be lost if a call of 'consume' overlaps with it}}
  dfops.assign %total, %new : !v
  return
}

// -----

!flag = !dfops.var<i1>

// It spins until another call comes, which a lock would keep out.
// CHECK-LABEL: @spin
// CHECK-NOT: mutex
func.func @spin() {
  %busy = dfops.var_handle "busy" : !flag
  scf.while : () -> () {
    %is = dfops.read %busy : !flag
    scf.condition(%is)
  } do {
    scf.yield
  }
  return
}

// CHECK-LABEL: @toggle
func.func @toggle() {
  %busy = dfops.var_handle "busy" : !flag
  %true = arith.constant true
  %old = dfops.read %busy : !flag
  %new = arith.xori %old, %true : i1
  dfops.assign %busy, %new : !flag
  return
}

// -----

func.func @forwards() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  // expected-note @below {{is locked here}}
  dfops.critical_section %a {
    // expected-note @below {{another task waits here}}
    dfops.critical_section %b {
    }
  }
  return
}

// expected-note @below {{calls from two threads of the host may overlap}}
func.func @backwards() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  // expected-note @below {{is locked here}}
  dfops.critical_section %b {
    // expected-warning @below {{lock-order cycle}}
    // expected-note @below {{one task waits here}}
    // expected-note @below {{in one order everywhere}}
    dfops.critical_section %a {
    }
  }
  return
}
