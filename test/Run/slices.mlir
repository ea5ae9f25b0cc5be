// RUN: %run %s --keep-going --json --step=coordinates --step=outside --step=strided --step=overflows \
// RUN:   --step=unchanged --step=divide --step=by_zero | FileCheck %s

!grid = !dfops.var<tensor<2x3xi32>>

// CHECK: "data":[0,11,0,0,0,2]}{{.*}}"data":[0,11,0,7,0,2]}
func.func @coordinates() -> (tensor<2x3xi32>, tensor<2x3xi32>) {
  %v = dfops.var_handle "grid" : !grid
  %zeros = arith.constant dense<0> : tensor<2x3xi32>
  dfops.assign %v, %zeros : !grid
  %at = arith.constant dense<[[0, 1], [1, 2], [0, 1]]> : tensor<3x2xi64>
  %x = arith.constant dense<[1, 2, 10]> : tensor<3xi32>
  dfops.scatter_nd add %v, %at, %x : !grid, tensor<3x2xi64>, tensor<3xi32>
  %before = dfops.read %v : !grid
  %some = arith.constant dense<[[0, 3], [1, 0], [-1, 0]]> : tensor<3x2xi32>
  %sevens = arith.constant dense<7> : tensor<3xi32>
  dfops.scatter_nd update %v, %some, %sevens {ignore_bad_indices} : !grid, tensor<3x2xi32>, tensor<3xi32>
  %after = dfops.read %v : !grid
  return %before, %after : tensor<2x3xi32>, tensor<2x3xi32>
}

// CHECK-NEXT: "InvalidArgument"{{.*}}index 3 at position 1 is outside axis 1 of variable
func.func @outside() {
  %v = dfops.var_handle "grid" : !grid
  %at = arith.constant dense<[[0, 0], [0, 3]]> : tensor<2x2xi32>
  %x = arith.constant dense<99> : tensor<2xi32>
  dfops.scatter_nd update %v, %at, %x : !grid, tensor<2x2xi32>, tensor<2xi32>
  return
}

// CHECK-NEXT: "data":[0,11,0,7,0,2]}{{.*}}"data":[4,11,3,6,0,5]}
func.func @strided() -> (tensor<2x3xi32>, tensor<2x3xi32>) {
  %v = dfops.var_handle "grid" : !grid
  %before = dfops.read %v : !grid
  %starts = arith.constant dense<[0, 2]> : tensor<2xindex>
  %strides = arith.constant dense<[1, -2]> : tensor<2xindex>
  %x = arith.constant dense<[[3, 4], [5, 6]]> : tensor<2x2xi32>
  dfops.assign_slice %v, %starts, %strides, %x : !grid, tensor<2xindex>, tensor<2x2xi32>
  %after = dfops.read %v : !grid
  return %before, %after : tensor<2x3xi32>, tensor<2x3xi32>
}

// Twice this stride wraps around to zero.
// CHECK-NEXT: "InvalidArgument"{{.*}}does not fit variable
func.func @overflows() {
  %v = dfops.var_handle "grid" : !grid
  %starts = arith.constant dense<0> : tensor<2xindex>
  %strides = arith.constant dense<[1, -9223372036854775808]> : tensor<2xindex>
  %x = arith.constant dense<99> : tensor<1x3xi32>
  dfops.assign_slice %v, %starts, %strides, %x : !grid, tensor<2xindex>, tensor<1x3xi32>
  return
}

// CHECK-NEXT: "data":[4,11,3,6,0,5]}
func.func @unchanged() -> tensor<2x3xi32> {
  %v = dfops.var_handle "grid" : !grid
  %x = dfops.read %v : !grid
  return %x : tensor<2x3xi32>
}

// CHECK-NEXT: "data":[-2147483648,-3]}
func.func @divide() -> tensor<2xi32> {
  %v = dfops.var_handle "pair" : !dfops.var<tensor<2xi32>>
  %x = arith.constant dense<[-2147483648, -7]> : tensor<2xi32>
  dfops.assign %v, %x : !dfops.var<tensor<2xi32>>
  %at = arith.constant dense<[0, 1]> : tensor<2xi32>
  %by = arith.constant dense<[-1, 2]> : tensor<2xi32>
  dfops.scatter div %v, %at, %by : !dfops.var<tensor<2xi32>>, tensor<2xi32>, tensor<2xi32>
  %y = dfops.read %v : !dfops.var<tensor<2xi32>>
  return %y : tensor<2xi32>
}

// CHECK-NEXT: "InvalidArgument"{{.*}}by zero
func.func @by_zero() {
  %v = dfops.var_handle "pair" : !dfops.var<tensor<2xi32>>
  %zero = arith.constant 0 : i32
  dfops.scatter div %v, %zero, %zero : !dfops.var<tensor<2xi32>>, i32, i32
  return
}
