// RUN: dfops-opt %s --dfops-hoist-handles | FileCheck %s

// CHECK-LABEL: @hoisted_and_merged
// CHECK: dfops.mutex "m"[
// CHECK-NEXT: dfops.var_handle "v"
// CHECK-NEXT: scf.for
// CHECK-NOT: dfops.var_handle
func.func @hoisted_and_merged(%n: index, %x: i64) {
  scf.for %i = %n to %n step %n {
    scf.for %j = %n to %n step %n {
      %m = dfops.mutex "m"[%n]
      dfops.critical_section %m {
        %v = dfops.var_handle "v" : !dfops.var<i64>
        %again = dfops.var_handle "v" : !dfops.var<i64>
        dfops.assign %v, %x : !dfops.var<i64>
        dfops.assign_add %again, %x : !dfops.var<i64>
      }
    }
  }
  return
}

// CHECK-LABEL: @index_varies
// CHECK: scf.for
// CHECK-NEXT: dfops.mutex "m"[
// CHECK-NEXT: scf.for
func.func @index_varies(%n: index) {
  scf.for %i = %n to %n step %n {
    scf.for %j = %n to %n step %n {
      %m = dfops.mutex "m"[%i]
    }
  }
  return
}

// Outside the region, the variable would be on another device.
// CHECK-LABEL: @placed
// CHECK: dfops.on
// CHECK-NEXT: dfops.var_handle "placed"
func.func @placed(%n: index) {
  scf.for %i = %n to %n step %n {
    dfops.on "cpu:1" {
      %v = dfops.var_handle "placed" : !dfops.var<i64>
    }
  }
  return
}
