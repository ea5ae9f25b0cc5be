// RUN: dfops-opt %s --dfops-fuse-updates | FileCheck %s
// RUN: dfops-opt %s --dfops-optimize --dfops-lower-to-llvm | FileCheck %s --check-prefix=LLVM
// RUN: %run %s --step=from_itself --step=failing_producer | FileCheck %s --check-prefix=RESULT

!vector = tensor<?xf32>

// CHECK-LABEL: @fused
// CHECK: dfops.assign_sub {{.*}} {dfops.fused}
// LLVM-LABEL: llvm.func internal @fn0.fused(
// LLVM-NOT: @dfopsAllocate
// LLVM: @dfopsVariableBeginUpdate
// LLVM-NOT: @dfopsAllocate
// LLVM: @dfopsVariableEndUpdate
func.func @fused(%gradient: !vector) {
  %w = dfops.var_handle "w" : !dfops.var<!vector>
  %step = arith.mulf %gradient, %gradient : !vector
  dfops.assign_sub %w, %step : !dfops.var<!vector>
  return
}

// CHECK-LABEL: @used_twice
// CHECK-NOT: dfops.fused
func.func @used_twice(%gradient: !vector) -> !vector {
  %w = dfops.var_handle "w" : !dfops.var<!vector>
  %step = arith.mulf %gradient, %gradient : !vector
  dfops.assign_sub %w, %step : !dfops.var<!vector>
  return %step : !vector
}

// The second scatter must still fail on rows of another length.
// CHECK-LABEL: @scatter
// CHECK: dfops.scatter add {{.*}}, f32
// CHECK: dfops.scatter add {{.*}}, tensor<2x4xf32>
func.func @scatter(%rows: tensor<2xi64>) {
  %ones = arith.constant dense<1.0> : tensor<2x4xf32>
  %known = dfops.var_handle "known" : !dfops.var<tensor<9x4xf32>>
  dfops.scatter add %known, %rows, %ones : !dfops.var<tensor<9x4xf32>>, tensor<2xi64>, tensor<2x4xf32>
  %other = dfops.var_handle "other" : !dfops.var<tensor<9x?xf32>>
  dfops.scatter add %other, %rows, %ones : !dfops.var<tensor<9x?xf32>>, tensor<2xi64>, tensor<2x4xf32>
  return
}

// The producer reads a snapshot, even of the variable that it updates.
// RESULT: {{\[\[}}2, 5], [5, 8]]
func.func @from_itself() -> tensor<2x2xi64> {
  %v = dfops.var_handle "v" : !dfops.var<tensor<2x2xi64>>
  %start = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi64>
  dfops.assign %v, %start : !dfops.var<tensor<2x2xi64>>
  %old = dfops.read %v : !dfops.var<tensor<2x2xi64>>
  %empty = tensor.empty() : tensor<2x2xi64>
  %flipped = linalg.transpose ins(%old : tensor<2x2xi64>) outs(%empty : tensor<2x2xi64>) permutation = [1, 0]
  dfops.assign_add %v, %flipped : !dfops.var<tensor<2x2xi64>>
  %new = dfops.read %v : !dfops.var<tensor<2x2xi64>>
  return %new : tensor<2x2xi64>
}

// A producer that fails at its second element changes nothing.
// RESULT: [1, 0]
func.func @failing_producer() -> tensor<2xi64> {
  %v = dfops.var_handle "divisors" : !dfops.var<tensor<2xi64>>
  %start = arith.constant dense<[1, 0]> : tensor<2xi64>
  %sixes = arith.constant dense<6> : tensor<2xi64>
  dfops.assign %v, %start : !dfops.var<tensor<2xi64>>
  dfops.try {
    %old = dfops.read %v : !dfops.var<tensor<2xi64>>
    %quotients = arith.divsi %sixes, %old : tensor<2xi64>
    dfops.assign_add %v, %quotients : !dfops.var<tensor<2xi64>>
  } catch invalid_argument {
  }
  %new = dfops.read %v : !dfops.var<tensor<2xi64>>
  return %new : tensor<2xi64>
}
