// RUN: dfops-opt %s --verify-roundtrip | FileCheck %s

// The forms that the examples in the ops' descriptions leave out.
func.func @f(%i: index, %ms: i64, %c: i1, %q: !dfops.queue<[i64, f32]>, %x: f32) {
  // CHECK: %m = dfops.mutex "m"[%arg0] on "/device:CPU:1" {container = "c"}
  %m = dfops.mutex "m"[%i] on "/device:CPU:1" {container = "c"}
  // CHECK: dfops.mutex_lock %m timeout %arg1 when {
  %a = dfops.mutex_lock %m when {
    dfops.yield %c : i1
  } timeout %ms
  // CHECK: dfops.mutex_lock %m when {
  // CHECK: } {timeout_ms = 5 : i64}
  %b = dfops.mutex_lock %m {timeout_ms = 5} when {
    dfops.yield %c : i1
  }
  // CHECK: dfops.critical_section %m timeout %arg1 -> (i64, i1) {
  %r:2 = dfops.critical_section %m timeout %ms -> i64, i1 {
    dfops.yield %ms, %c : i64, i1
  }
  // CHECK: dfops.colocate_with %arg3 : !dfops.queue<[i64, f32]> -> i1 {
  %s = dfops.colocate_with %q -> i1 {
    dfops.yield %c : i1
  }
  // CHECK: dfops.enqueue %arg3, %arg1, %arg4 timeout %arg1 : !dfops.queue<[i64, f32]>
  dfops.enqueue %q, %ms, %x timeout %ms : !dfops.queue<[i64, f32]>
  // CHECK: dfops.spawn {
  // CHECK-NEXT: }
  %t = dfops.spawn {
  }
  // CHECK-NEXT: dfops.join %{{.*}} {timeout_ms = 1 : i64} : !dfops.task{{$}}
  dfops.join %t {timeout_ms = 1} : !dfops.task
  return
}
