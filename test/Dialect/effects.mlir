// RUN: dfops-opt %s --canonicalize --cse --loop-invariant-code-motion | FileCheck %s

// CHECK-LABEL: @reads_are_neither_merged_nor_dropped
// CHECK-COUNT-2: dfops.read
// CHECK-COUNT-2: dfops.temporary_variable
func.func @reads_are_neither_merged_nor_dropped(%v: !dfops.var<i64>) {
  %a = dfops.read %v : !dfops.var<i64>
  %b = dfops.read %v : !dfops.var<i64>
  %s = dfops.temporary_variable "t" : !dfops.temp<i64>
  %t = dfops.temporary_variable "t" : !dfops.temp<i64>
  return
}

// CHECK-LABEL: @polling_loop_stays
// CHECK: scf.while
// CHECK-NEXT: dfops.read
func.func @polling_loop_stays(%v: !dfops.var<i1>) {
  scf.while : () -> () {
    %busy = dfops.read %v : !dfops.var<i1>
    scf.condition(%busy)
  } do {
    scf.yield
  }
  return
}

// CHECK-LABEL: @guard_survives
// CHECK: guarded_by
func.func @guard_survives() {
  %m = dfops.mutex "m"
  %v = dfops.var_handle "v" guarded_by %m : !dfops.var<i64>
  return
}

// CHECK-LABEL: @bitcasts_cancel
// CHECK-NEXT: return %arg0
func.func @bitcasts_cancel(%x: i8) -> i8 {
  %unsigned = dfops.bitcast %x : i8 to ui8
  %back = dfops.bitcast %unsigned : ui8 to i8
  return %back : i8
}
