// What upstream leaves undefined is an error here.
//
// RUN: %run %s --keep-going --json --input=3 --step=divide --step=divide_tensors --step=extract \
// RUN:   --step=slice --step=shapes --step=cast --step=huge --step=step \
// RUN:   --step=divide_index --step=divide_affine --step=power --step=parallel_step --step=poison \
// RUN:   | FileCheck %s

// CHECK: "InvalidArgument",{{.*}}undefined.mlir:[[@LINE+3]]:{{.*}}arith.divsi: division by zero
func.func @divide(%n: index) -> index {
  %zero = func.call @less_three(%n) : (index) -> index
  %x = arith.divsi %n, %zero : index
  return %x : index
}

func.func private @less_three(%n: index) -> index {
  %three = arith.constant 3 : index
  %x = arith.subi %n, %three : index
  return %x : index
}

func.func private @iota(%n: index) -> tensor<?xindex> {
  %x = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  return %x : tensor<?xindex>
}

// CHECK-NEXT: "InvalidArgument",{{.*}}arith.remui: division by zero
func.func @divide_tensors(%n: index) -> tensor<?xindex> {
  %x = func.call @iota(%n) : (index) -> tensor<?xindex>
  %ones = tensor.splat %n[%n] : tensor<?xindex>
  %y = arith.remui %ones, %x : tensor<?xindex>
  return %y : tensor<?xindex>
}

// CHECK-NEXT: "InvalidArgument",{{.*}}tensor.extract: an index is out of bounds
func.func @extract(%n: index) -> f32 {
  %x = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %y = tensor.extract %x[%n] : tensor<3xf32>
  return %y : f32
}

// CHECK-NEXT: "InvalidArgument",{{.*}}the slice is out of bounds
func.func @slice(%n: index) -> tensor<?xindex> {
  %x = func.call @iota(%n) : (index) -> tensor<?xindex>
  %y = tensor.extract_slice %x[1] [%n] [1] : tensor<?xindex> to tensor<?xindex>
  return %y : tensor<?xindex>
}

// CHECK-NEXT: "InvalidArgument",{{.*}}the operands' shapes disagree
func.func @shapes(%n: index) -> tensor<?xindex> {
  %zero = func.call @less_three(%n) : (index) -> index
  %x = func.call @iota(%zero) : (index) -> tensor<?xindex>
  %y = func.call @iota(%n) : (index) -> tensor<?xindex>
  %z = arith.addi %x, %y : tensor<?xindex>
  return %z : tensor<?xindex>
}

// CHECK-NEXT: "InvalidArgument",{{.*}}does not have the shape that it is cast to
func.func @cast(%n: index) -> tensor<4xf32> {
  %v = dfops.var_handle "v" : !dfops.var<tensor<?xf32>>
  %x = tensor.empty(%n) : tensor<?xf32>
  dfops.assign %v, %x : !dfops.var<tensor<?xf32>>
  %y = dfops.read %v : !dfops.var<tensor<?xf32>>
  %z = tensor.cast %y : tensor<?xf32> to tensor<4xf32>
  return %z : tensor<4xf32>
}

// CHECK-NEXT: "ResourceExhausted",{{.*}}out of memory
func.func @huge(%n: index) -> tensor<?xindex> {
  %bits = arith.constant 60 : index
  %size = arith.shli %n, %bits : index
  %x = func.call @iota(%size) : (index) -> tensor<?xindex>
  return %x : tensor<?xindex>
}

// CHECK-NEXT: "InvalidArgument",{{.*}}the step must be positive
func.func @step(%n: index) {
  %zero = func.call @less_three(%n) : (index) -> index
  scf.for %i = %zero to %n step %zero {
    dfops.print "for ever"
  }
  return
}

// CHECK-NEXT: "InvalidArgument",{{.*}}index.remu: division by zero
func.func @divide_index(%n: index) -> index {
  %zero = func.call @less_three(%n) : (index) -> index
  %x = index.remu %n, %zero
  return %x : index
}

// CHECK-NEXT: "InvalidArgument",{{.*}}affine.apply: a divisor must be positive
func.func @divide_affine(%n: index) -> index {
  %x = affine.apply affine_map<()[n] -> (n mod (n - 3))>()[%n]
  return %x : index
}

// CHECK-NEXT: "InvalidArgument",{{.*}}math.ipowi: zero has no negative power
func.func @power(%n: index) -> index {
  %zero = func.call @less_three(%n) : (index) -> index
  %negative = arith.subi %zero, %n : index
  %x = math.ipowi %zero, %negative : index
  return %x : index
}

// CHECK-NEXT: "InvalidArgument",{{.*}}scf.parallel: the step must be positive
func.func @parallel_step(%n: index) {
  %zero = func.call @less_three(%n) : (index) -> index
  scf.parallel (%i) = (%zero) to (%n) step (%zero) {
    dfops.print "round"
  }
  return
}

// What would be poison has a value.
// CHECK-NEXT: "data":[0]{{.*}}"data":[-1]{{.*}}"data":[127]{{.*}}"data":[0]
func.func @poison(%n: index) -> (i8, i8, i8, i8) {
  %least = arith.constant -128 : i8
  %three = arith.index_cast %n : index to i8
  %nine = arith.muli %three, %three : i8
  %left = arith.shli %three, %nine : i8
  %right = arith.shrsi %least, %nine : i8
  %x = arith.sitofp %nine : i8 to f32
  %large = math.exp %x : f32
  %saturated = arith.fptosi %large : f32 to i8
  %nan = math.acos %x : f32
  %none = arith.fptosi %nan : f32 to i8
  return %left, %right, %saturated, %none : i8, i8, i8, i8
}
