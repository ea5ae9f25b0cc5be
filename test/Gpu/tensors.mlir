// RUN: %run %s --gpu=emulated --keep-going --step=snapshot --step=duplicates --step=bad_index \
// RUN:   --step=maths --step=to_and_fro --step=empty --step=division | FileCheck %s

!vector = !dfops.var<tensor<?xf32>>

// CHECK: [1.0, 2.0] : tensor<2xf32>
// CHECK-NEXT: [2.0, 6.0] : tensor<2xf32>
func.func @snapshot() -> (tensor<?xf32>, tensor<?xf32>) {
  %start = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %any = tensor.cast %start : tensor<2xf32> to tensor<?xf32>
  %r:2 = dfops.on "gpu:0" -> tensor<?xf32>, tensor<?xf32> {
    %v = dfops.var_handle "v" : !vector
    dfops.assign %v, %any : !vector
    %before = dfops.read %v : !vector
    %squares = arith.mulf %before, %before : tensor<?xf32>
    dfops.assign_add %v, %squares : !vector
    %after = dfops.read %v : !vector
    dfops.yield %before, %after : tensor<?xf32>, tensor<?xf32>
  }
  return %r#0, %r#1 : tensor<?xf32>, tensor<?xf32>
}

func.func private @alternating() -> (tensor<100000xi32>, tensor<100000xi32>) {
  %numbers = tensor.generate {
  ^bb0(%i: index):
    %n = arith.index_cast %i : index to i32
    tensor.yield %n : i32
  } : tensor<100000xi32>
  %ones = arith.constant dense<1> : tensor<100000xi32>
  %rows = arith.andi %numbers, %ones : tensor<100000xi32>
  return %numbers, %rows : tensor<100000xi32>, tensor<100000xi32>
}

// The last update wins, and every addition counts.
// CHECK-NEXT: [149998, 149999] : tensor<2xi32>
// CHECK-NEXT: [-3.0, -3.0] : tensor<2xf16>
func.func @duplicates() -> (tensor<2xi32>, tensor<2xf16>) {
  %r:2 = dfops.on "gpu:0" -> tensor<2xi32>, tensor<2xf16> {
    %one = arith.constant 1 : i32
    %zeros = arith.constant dense<0> : tensor<2xi32>
    %numbers, %rows = func.call @alternating() : () -> (tensor<100000xi32>, tensor<100000xi32>)
    %t = dfops.var_handle "t" : !dfops.var<tensor<2xi32>>
    dfops.assign %t, %zeros : !dfops.var<tensor<2xi32>>
    dfops.scatter update %t, %rows, %numbers : !dfops.var<tensor<2xi32>>, tensor<100000xi32>, tensor<100000xi32>
    dfops.scatter add %t, %rows, %one : !dfops.var<tensor<2xi32>>, tensor<100000xi32>, i32
    %integers = dfops.read %t : !dfops.var<tensor<2xi32>>

    %h = dfops.temporary_variable "h" : !dfops.temp<tensor<2xf16>>
    %start = arith.constant dense<1.0> : tensor<2xf16>
    %least = arith.constant -3.0 : f16
    dfops.assign %h, %start : !dfops.temp<tensor<2xf16>>
    dfops.scatter min %h, %rows, %least : !dfops.temp<tensor<2xf16>>, tensor<100000xi32>, f16
    %halves = dfops.destroy_temporary_variable %h : !dfops.temp<tensor<2xf16>>
    dfops.yield %integers, %halves : tensor<2xi32>, tensor<2xf16>
  }
  return %r#0, %r#1 : tensor<2xi32>, tensor<2xf16>
}

// These indices are many, and so checked on the GPU. Nothing is written.
// CHECK-NEXT: [0, 0] : tensor<2xi32>
func.func @bad_index() -> tensor<2xi32> {
  %r = dfops.on "gpu:0" -> tensor<2xi32> {
    %zeros = arith.constant dense<0> : tensor<2xi32>
    %numbers, %rows = func.call @alternating() : () -> (tensor<100000xi32>, tensor<100000xi32>)
    %t = dfops.var_handle "t" : !dfops.var<tensor<2xi32>>
    dfops.assign %t, %zeros : !dfops.var<tensor<2xi32>>
    dfops.try {
      dfops.scatter add %t, %numbers, %numbers : !dfops.var<tensor<2xi32>>, tensor<100000xi32>, tensor<100000xi32>
    } catch invalid_argument {
    }
    %value = dfops.read %t : !dfops.var<tensor<2xi32>>
    dfops.yield %value : tensor<2xi32>
  }
  return %r : tensor<2xi32>
}

// CHECK-NEXT: 704982704 : i32
// CHECK-NEXT: {{\[\[}}7.0, 10.0], [15.0, 22.0]] : tensor<2x2xf32>
// CHECK-NEXT: [3.0, 7.0] : tensor<2xf32>
func.func @maths() -> (tensor<i32>, tensor<2x2xf32>, tensor<2xf32>) {
  %r:3 = dfops.on "gpu:0" -> tensor<i32>, tensor<2x2xf32>, tensor<2xf32> {
    %numbers, %rows = func.call @alternating() : () -> (tensor<100000xi32>, tensor<100000xi32>)
    %zero = arith.constant dense<0> : tensor<i32>
    %sum = linalg.reduce { arith.addi } ins(%numbers : tensor<100000xi32>) outs(%zero : tensor<i32>) dimensions = [0]
    %m = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
    %zeros = arith.constant dense<0.0> : tensor<2x2xf32>
    %square = linalg.matmul ins(%m, %m : tensor<2x2xf32>, tensor<2x2xf32>) outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
    %column = tensor.extract_slice %square[0, 0] [2, 1] [1, 1] : tensor<2x2xf32> to tensor<2xf32>
    %logs = math.log %column : tensor<2xf32>
    %squared = arith.mulf %logs, %logs : tensor<2xf32>
    %floors = math.floor %squared : tensor<2xf32>
    dfops.yield %sum, %square, %floors : tensor<i32>, tensor<2x2xf32>, tensor<2xf32>
  }
  return %r#0, %r#1, %r#2 : tensor<i32>, tensor<2x2xf32>, tensor<2xf32>
}

// A tensor goes to and fro, and the host writes it in between.
// CHECK-NEXT: [18.0, 8.0] : tensor<2xf32>
func.func @to_and_fro() -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9.0 : f32
  %x = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %doubled = dfops.on "gpu:0" -> tensor<2xf32> {
    %y = arith.addf %x, %x : tensor<2xf32>
    dfops.yield %y : tensor<2xf32>
  }
  %changed = tensor.insert %nine into %doubled[%c0] : tensor<2xf32>
  %again = dfops.on "gpu:0" -> tensor<2xf32> {
    %y = arith.addf %changed, %changed : tensor<2xf32>
    dfops.yield %y : tensor<2xf32>
  }
  return %again : tensor<2xf32>
}

// CHECK-NEXT: [] : tensor<0xf32>
func.func @empty() -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %r = dfops.on "gpu:0" -> tensor<?xf32> {
    %none = tensor.empty(%c0) : tensor<?xf32>
    %v = dfops.var_handle "v" : !vector
    dfops.assign %v, %none : !vector
    dfops.assign_sub %v, %none : !vector
    %value = dfops.read %v : !vector
    %negated = arith.negf %value : tensor<?xf32>
    dfops.yield %negated : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

func.func @division() -> tensor<100000xi32> {
  %r = dfops.on "gpu:0" -> tensor<100000xi32> {
    %numbers, %rows = func.call @alternating() : () -> (tensor<100000xi32>, tensor<100000xi32>)
    // CHECK: tensors.mlir:[[@LINE+1]]:18: error: invalid_argument: {{.*}}zero
    %quotients = arith.divsi %numbers, %rows : tensor<100000xi32>
    dfops.yield %quotients : tensor<100000xi32>
  }
  return %r : tensor<100000xi32>
}
// CHECK: exit 1
