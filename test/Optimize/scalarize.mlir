// RUN: dfops-opt %s --dfops-scalarize | FileCheck %s

// CHECK-LABEL: @loop
// CHECK: scf.while {{.*}} : (i64) -> i64
// CHECK-NOT: tensor<
// CHECK: arith.addi {{.*}} : i64
// CHECK-NOT: tensor<
// CHECK: scf.yield
func.func @loop(%start: tensor<i64>, %end: i64) -> tensor<i64> {
  %result = scf.while (%i = %start) : (tensor<i64>) -> tensor<i64> {
    %number = tensor.extract %i[] : tensor<i64>
    %more = arith.cmpi slt, %number, %end : i64
    scf.condition(%more) %i : tensor<i64>
  } do {
  ^bb0(%i: tensor<i64>):
    %one = arith.constant dense<1> : tensor<i64>
    %next = arith.addi %i, %one : tensor<i64>
    scf.yield %next : tensor<i64>
  }
  return %result : tensor<i64>
}

// CHECK-LABEL: @structured
// CHECK-NOT: linalg
// CHECK: arith.mulf {{.*}} : f32
func.func @structured(%x: tensor<f32>) -> tensor<f32> {
  %empty = tensor.empty() : tensor<f32>
  %square = linalg.mul ins(%x, %x : tensor<f32>, tensor<f32>) outs(%empty : tensor<f32>) -> tensor<f32>
  return %square : tensor<f32>
}

// One element is not rank 0, and a reduction has a loop.
// CHECK-LABEL: @must_stay
// CHECK: arith.addf {{.*}} : tensor<1xf32>
// CHECK: linalg.dot
func.func @must_stay(%x: tensor<1xf32>, %start: tensor<f32>) -> tensor<f32> {
  %twice = arith.addf %x, %x : tensor<1xf32>
  %dot = linalg.dot ins(%twice, %x : tensor<1xf32>, tensor<1xf32>) outs(%start : tensor<f32>) -> tensor<f32>
  return %dot : tensor<f32>
}
