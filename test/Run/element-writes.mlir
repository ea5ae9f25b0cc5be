// RUN: %run %s --input=1 | FileCheck %s

// Each element inserts into its own copy of the tensor.
// CHECK: [100, 1, 1, 1] : tensor<4xi32>
func.func @main(%x: i32) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %hundred = arith.constant 100 : i32
  %shared = tensor.splat %x : tensor<4xi32>
  %firsts = tensor.generate {
  ^bb0(%i: index):
    %changed = tensor.insert %hundred into %shared[%i] : tensor<4xi32>
    %first = tensor.extract %changed[%c0] : tensor<4xi32>
    tensor.yield %first : i32
  } : tensor<4xi32>
  return %firsts : tensor<4xi32>
}
