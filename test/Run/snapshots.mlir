// An update overwrites the value that it has read, but only if nothing else can see that.
//
// RUN: %run %s --step=alone --step=used_later --step=stored --step=transposed --step=stale | FileCheck %s

!t = tensor<64x64xf32>
!v = !dfops.var<!t>

// Each element is the number of its column.
func.func private @start() -> !v {
  %v = dfops.var_handle "v" : !v
  %columns = tensor.generate {
  ^bb0(%i: index, %j: index):
    %column = arith.index_cast %j : index to i32
    %x = arith.sitofp %column : i32 to f32
    tensor.yield %x : f32
  } : !t
  dfops.assign %v, %columns : !v
  return %v : !v
}

func.func private @corner(%t: !t) -> f32 {
  %i = arith.constant 63 : index
  %j = arith.constant 3 : index
  %x = tensor.extract %t[%i, %j] : !t
  return %x : f32
}

// CHECK: 12.0 : f32
func.func @alone() -> f32 {
  %v = call @start() : () -> !v
  %old = dfops.read %v : !v
  %square = arith.mulf %old, %old : !t
  dfops.assign_add %v, %square : !v
  %new = dfops.read %v : !v
  %x = call @corner(%new) : (!t) -> f32
  return %x : f32
}

// CHECK-NEXT: 3.0 : f32
func.func @used_later() -> f32 {
  %v = call @start() : () -> !v
  %old = dfops.read %v : !v
  %square = arith.mulf %old, %old : !t
  dfops.assign_add %v, %square : !v
  %x = call @corner(%old) : (!t) -> f32
  return %x : f32
}

// CHECK-NEXT: 3.0 : f32
func.func @stored() -> f32 {
  %v = call @start() : () -> !v
  %other = dfops.var_handle "other" : !v
  %old = dfops.read %v : !v
  dfops.assign %other, %old : !v
  %square = arith.mulf %old, %old : !t
  dfops.assign_add %v, %square : !v
  %kept = dfops.read %other : !v
  %x = call @corner(%kept) : (!t) -> f32
  return %x : f32
}

// CHECK-NEXT: 66.0 : f32
func.func @transposed() -> f32 {
  %v = call @start() : () -> !v
  %old = dfops.read %v : !v
  %empty = tensor.empty() : !t
  %turned = linalg.transpose ins(%old : !t) outs(%empty : !t) permutation = [1, 0]
  dfops.assign_add %v, %turned : !v
  %new = dfops.read %v : !v
  %x = call @corner(%new) : (!t) -> f32
  return %x : f32
}

// The variable has another value by then, which a third variable shares.
// CHECK-NEXT: 15.0 : f32
// CHECK-NEXT: 6.0 : f32
func.func @stale() -> (f32, f32) {
  %v = call @start() : () -> !v
  %other = dfops.var_handle "other" : !v
  %old = dfops.read %v : !v
  %twice = arith.addf %old, %old : !t
  dfops.assign %v, %twice : !v
  dfops.assign %other, %twice : !v
  %square = arith.mulf %old, %old : !t
  dfops.assign_add %v, %square : !v
  %new = dfops.read %v : !v
  %kept = dfops.read %other : !v
  %x = call @corner(%new) : (!t) -> f32
  %y = call @corner(%kept) : (!t) -> f32
  return %x, %y : f32, f32
}
