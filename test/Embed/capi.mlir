// RUN: capi-test %s | FileCheck %s
// CHECK: variable "count" has no value
// CHECK-NEXT: the number of arguments of "keep" is 1, not 0
// CHECK-NEXT: the module has no public function "lose"
// CHECK-NEXT: argument 0 of "keep" must have dtype int64, not float32
// CHECK-NEXT: argument 0 of "keep" must have shape [?], not []
// CHECK-NEXT: argument 0 of "keep" has no data
// CHECK-NEXT: argument 0 of "keep" has no valid shape
// CHECK-NEXT: timed out waiting to dequeue from queue "started"
// CHECK-NEXT: deadlock
// CHECK: queue "started" has no such operation
// CHECK-NEXT: timed out waiting to lock mutex "guard"
// CHECK-NEXT: the host cancelled the call
// CHECK-NEXT: variable "count" already exists with another type
// CHECK-NEXT: variable "count" already exists with another guard
// CHECK-NEXT: text.mlir:3:{{.*}} error: variable "count" has no value here
// CHECK: '--fast' is not a flag
// CHECK-NEXT: cannot read missing.mlir
// CHECK-NEXT: text.mlir:3:{{.*}} variable "count" has no value

func.func @increment() {
  %one = arith.constant 1 : i64
  %guard = dfops.mutex "guard"
  %count = dfops.var_handle "count" guarded_by %guard : !dfops.var<i64>
  dfops.critical_section %guard {
    %old = dfops.read %count : !dfops.var<i64>
    %new = arith.addi %old, %one : i64
    dfops.assign %count, %new : !dfops.var<i64>
  }
  return
}

func.func @keep(%x: tensor<?xi64>) -> tensor<?xi64> {
  %kept = dfops.var_handle "kept" : !dfops.var<tensor<?xi64>>
  dfops.assign %kept, %x : !dfops.var<tensor<?xi64>>
  %y = dfops.read %kept : !dfops.var<tensor<?xi64>>
  return %y : tensor<?xi64>
}

func.func @echo(%a: tensor<*xbf16>, %b: tensor<?x!dfops.string>, %c: i1, %d: ui8)
    -> (tensor<*xbf16>, tensor<?x!dfops.string>, i1, ui8) {
  return %a, %b, %c, %d : tensor<*xbf16>, tensor<?x!dfops.string>, i1, ui8
}

func.func @spin_under_guard() {
  %true = arith.constant true
  %one = arith.constant 1 : i64
  %guard = dfops.mutex "guard"
  %pairs = dfops.barrier "pairs" : !dfops.barrier<!dfops.string, [i64]>
  %started = dfops.queue "started" : !dfops.queue<[i64]>
  dfops.critical_section %guard {
    dfops.enqueue %started, %one : !dfops.queue<[i64]>
    scf.while : () -> () {
      scf.condition(%true)
    } do {
      scf.yield
    }
  }
  return
}
