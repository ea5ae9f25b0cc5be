// The lowering derives again what attributes in its input claim.
//
// RUN: dfops-opt %s --dfops-forget-claims | FileCheck %s
// RUN: %run %s --step=unguarded --step=unfusable --step=internal | FileCheck %s --check-prefix=RESULT

!count = !dfops.var<i64>
!pair = !dfops.var<tensor<2xf32>>

// CHECK: module {
module attributes {dfops_rt.num_gpus = 9, dfops_rt.storage_keys = "none"} {

// CHECK-LABEL: @unguarded
// CHECK-NOT: exclusive
// RESULT: 4000000 : i64
func.func @unguarded() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tasks = arith.constant 4 : index
  %rounds = arith.constant 1000000 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %v = dfops.var_handle "v" : !count
  dfops.assign %v, %zero : !count
  dfops.parallel %task in %tasks {
    scf.for %i = %c0 to %rounds step %c1 {
      dfops.assign_add %v, %one {dfops.exclusive} : !count
    }
  }
  %total = dfops.read %v : !count
  return %total : i64
}

// CHECK-LABEL: @guarded
// CHECK: dfops.assign {{.*}} {dfops.exclusive}
func.func @guarded(%x: i64) {
  %m = dfops.mutex "m"
  %v = dfops.var_handle "guarded" guarded_by %m : !count
  dfops.critical_section %m {
    dfops.assign %v, %x {dfops.exclusive} : !count
  }
  return
}

// CHECK-LABEL: @unfusable
// CHECK-NOT: dfops.fused
// RESULT-NEXT: [2.0, 4.0]
func.func @unfusable() -> tensor<2xf32> {
  %x = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %v = dfops.var_handle "pair" : !pair
  dfops.assign %v, %x {dfops.fused} : !pair
  dfops.assign_add %v, %x {dfops.fused} : !pair
  %sum = dfops.read %v : !pair
  return %sum : tensor<2xf32>
}

// CHECK-LABEL: @internal
// CHECK-NOT: {{dfops_rt|bufferization}}
// RESULT-NEXT: [1.0, 2.0]
// RESULT-NEXT: [7.0, 2.0]
func.func @internal() -> (tensor<2xf32>, tensor<2xf32>) attributes {dfops_rt.kernel = "n"} {
  %x = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %v = dfops.var_handle "pair" : !pair
  dfops.assign %v, %x {dfops_rt.in_kernel, dfops_rt.unordered} : !pair
  %old = dfops.read %v {dfops_rt.in_kernel} : !pair
  %new = func.call @overwrite(%old) : (tensor<2xf32>) -> tensor<2xf32>
  %kept = dfops.read %v : !pair
  return %kept, %new : tensor<2xf32>, tensor<2xf32>
}

func.func private @overwrite(%x: tensor<2xf32> {bufferization.writable = true}) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7.0 : f32
  %y = tensor.insert %seven into %x[%c0] : tensor<2xf32>
  return %y : tensor<2xf32>
}

}
