// RUN: dfops-opt %s --split-input-file --dfops-optimize-guarded | FileCheck %s
// RUN: dfops-opt %s --split-input-file --dfops-optimize --dfops-lower-to-llvm 2>/dev/null \
// RUN:   | FileCheck %s --check-prefix=LLVM

// CHECK-LABEL: @forwarded
// CHECK: dfops.critical_section
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %arg0, %arg0
// CHECK-NEXT: dfops.assign %v, %[[SUM]] {dfops.exclusive}
// CHECK-NEXT: dfops.assign_add %v, %arg0 {dfops.exclusive}
// CHECK-NEXT: %[[LAST:.*]] = dfops.read %v {dfops.exclusive}
// CHECK-NEXT: dfops.yield %[[LAST]], %[[LAST]]
// LLVM-LABEL: llvm.func internal @fn0.forwarded(
// LLVM-NOT: atomicrmw
// LLVM: llvm.func internal
func.func @forwarded(%x: i64) -> (i64, i64) {
  %m = dfops.mutex "m"
  %v = dfops.var_handle "v" guarded_by %m : !dfops.var<i64>
  %results:2 = dfops.critical_section %m -> (i64, i64) {
    dfops.assign %v, %x : !dfops.var<i64>
    %known = dfops.read %v : !dfops.var<i64>
    %sum = arith.addi %known, %x : i64
    dfops.assign %v, %sum : !dfops.var<i64>
    dfops.assign_add %v, %x : !dfops.var<i64>
    %first = dfops.read %v : !dfops.var<i64>
    %second = dfops.read %v : !dfops.var<i64>
    dfops.yield %first, %second : i64, i64
  }
  return %results#0, %results#1 : i64, i64
}

// -----

// Another task may write between two locks, and a failure shows the first store.
// CHECK-LABEL: @released_or_failed
// CHECK-COUNT-2: dfops.assign %v
// CHECK: dfops.read %v
func.func @released_or_failed(%x: i64, %ok: i1) -> i64 {
  %m = dfops.mutex "m"
  %v = dfops.var_handle "v" guarded_by %m : !dfops.var<i64>
  %first = dfops.mutex_lock %m
  dfops.assign %v, %x : !dfops.var<i64>
  cf.assert %ok, "stop"
  dfops.assign %v, %x : !dfops.var<i64>
  dfops.consume_mutex_lock %first
  %second = dfops.mutex_lock %m
  %value = dfops.read %v : !dfops.var<i64>
  dfops.consume_mutex_lock %second
  return %value : i64
}

// -----

// Two members of a family may be one.
// CHECK-LABEL: @may_alias
// CHECK-COUNT-2: dfops.assign %
// CHECK: dfops.read
func.func @may_alias(%i: index, %j: index, %x: i64, %y: i64) -> i64 {
  %m = dfops.mutex "m"
  %a = dfops.var_handle "v"[%i] guarded_by %m : !dfops.var<i64>
  %b = dfops.var_handle "v"[%j] : !dfops.var<i64>
  %lock = dfops.mutex_lock %m
  dfops.assign %a, %x : !dfops.var<i64>
  dfops.assign %b, %y : !dfops.var<i64>
  %value = dfops.read %a : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %value : i64
}

// -----

// Holding a mutex that is not the guard keeps nobody away.
// CHECK-LABEL: @no_guard
// CHECK-NOT: dfops.exclusive
// CHECK: dfops.read
// CHECK-NOT: dfops.exclusive
// LLVM-LABEL: llvm.func internal @fn0.no_guard(
// LLVM: atomicrmw
func.func @no_guard(%x: i64) -> i64 {
  %m = dfops.mutex "m"
  %v = dfops.var_handle "v" : !dfops.var<i64>
  %lock = dfops.mutex_lock %m
  dfops.assign %v, %x : !dfops.var<i64>
  %value = dfops.read %v : !dfops.var<i64>
  dfops.assign_add %v, %x : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %value : i64
}

// -----

// The argument may be "v".
// CHECK-LABEL: @unknown_handle
// CHECK-NOT: dfops.exclusive
func.func @unknown_handle(%any: !dfops.var<i64>, %x: i64) {
  %m = dfops.mutex "m"
  %v = dfops.var_handle "v" guarded_by %m : !dfops.var<i64>
  dfops.critical_section %m {
    dfops.assign %v, %x : !dfops.var<i64>
  }
  dfops.assign_add %any, %x : !dfops.var<i64>
  return
}
