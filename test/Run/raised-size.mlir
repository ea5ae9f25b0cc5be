// The result of a raise may be a size, or an element of a tensor.

// RUN: %exit dfops-run %s | FileCheck %s
// CHECK: there is no size
// CHECK: exit 1

func.func @main() -> (tensor<2xindex>, tensor<?xf32>, ui8) {
  %size, %byte = dfops.raise invalid_argument "there is no size" -> index, ui8
  %shape = tensor.from_elements %size, %size : tensor<2xindex>
  %one = arith.constant 1.0 : f32
  %ones = tensor.splat %one[%size] : tensor<?xf32>
  return %shape, %ones, %byte : tensor<2xindex>, tensor<?xf32>, ui8
}
