// Each type as a scalar and in a tensor: x + x + x - x, where integers wrap.
//
// RUN: %run %s --step=bool --step=i8 --step=ui8 --step=si8 --step=i16 --step=ui16 --step=i32 \
// RUN:   --step=ui32 --step=i64 --step=ui64 --step=f16 --step=bf16 --step=f32 --step=f64 | FileCheck %s

// CHECK: true : i1
// CHECK-NEXT: [true, false] : tensor<2xi1>
func.func @bool() -> (i1, tensor<2xi1>) {
  %x = arith.constant true
  %xs = arith.constant dense<[true, false]> : tensor<2xi1>
  %v = dfops.var_handle "bool" : !dfops.var<i1>
  %vs = dfops.var_handle "bools" : !dfops.var<tensor<2xi1>>
  dfops.assign %v, %x : !dfops.var<i1>
  dfops.assign %vs, %xs : !dfops.var<tensor<2xi1>>
  %y = dfops.read %v : !dfops.var<i1>
  %ys = dfops.read %vs : !dfops.var<tensor<2xi1>>
  return %y, %ys : i1, tensor<2xi1>
}

// CHECK-NEXT: -56 : i8
// CHECK-NEXT: [-56] : tensor<1xi8>
func.func @i8() -> (i8, tensor<1xi8>) {
  %x = arith.constant 100 : i8
  %xs = tensor.from_elements %x : tensor<1xi8>
  %v = dfops.var_handle "v_i8" : !dfops.var<i8>
  dfops.assign %v, %x : !dfops.var<i8>
  dfops.assign_add %v, %x : !dfops.var<i8>
  dfops.assign_add %v, %x : !dfops.var<i8>
  dfops.assign_sub %v, %x : !dfops.var<i8>
  %y = dfops.read %v : !dfops.var<i8>
  %vs = dfops.var_handle "vs_i8" : !dfops.var<tensor<1xi8>>
  dfops.assign %vs, %xs : !dfops.var<tensor<1xi8>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xi8>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xi8>>
  dfops.assign_sub %vs, %xs : !dfops.var<tensor<1xi8>>
  %ys = dfops.read %vs : !dfops.var<tensor<1xi8>>
  return %y, %ys : i8, tensor<1xi8>
}

// CHECK-NEXT: 200 : ui8
// CHECK-NEXT: [200] : tensor<1xui8>
func.func @ui8() -> (ui8, tensor<1xui8>) {
  %bits = arith.constant 100 : i8
  %x = dfops.bitcast %bits : i8 to ui8
  %xs = tensor.from_elements %x : tensor<1xui8>
  %v = dfops.var_handle "v_ui8" : !dfops.var<ui8>
  dfops.assign %v, %x : !dfops.var<ui8>
  dfops.assign_add %v, %x : !dfops.var<ui8>
  dfops.assign_add %v, %x : !dfops.var<ui8>
  dfops.assign_sub %v, %x : !dfops.var<ui8>
  %y = dfops.read %v : !dfops.var<ui8>
  %vs = dfops.var_handle "vs_ui8" : !dfops.var<tensor<1xui8>>
  dfops.assign %vs, %xs : !dfops.var<tensor<1xui8>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xui8>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xui8>>
  dfops.assign_sub %vs, %xs : !dfops.var<tensor<1xui8>>
  %ys = dfops.read %vs : !dfops.var<tensor<1xui8>>
  return %y, %ys : ui8, tensor<1xui8>
}

// CHECK-NEXT: -56 : i8
// CHECK-NEXT: [-56] : tensor<1xi8>
func.func @si8() -> (si8, tensor<1xsi8>) {
  %bits = arith.constant 100 : i8
  %x = dfops.bitcast %bits : i8 to si8
  %xs = tensor.from_elements %x : tensor<1xsi8>
  %v = dfops.var_handle "v_si8" : !dfops.var<si8>
  dfops.assign %v, %x : !dfops.var<si8>
  dfops.assign_add %v, %x : !dfops.var<si8>
  dfops.assign_add %v, %x : !dfops.var<si8>
  dfops.assign_sub %v, %x : !dfops.var<si8>
  %y = dfops.read %v : !dfops.var<si8>
  %vs = dfops.var_handle "vs_si8" : !dfops.var<tensor<1xsi8>>
  dfops.assign %vs, %xs : !dfops.var<tensor<1xsi8>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xsi8>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xsi8>>
  dfops.assign_sub %vs, %xs : !dfops.var<tensor<1xsi8>>
  %ys = dfops.read %vs : !dfops.var<tensor<1xsi8>>
  return %y, %ys : si8, tensor<1xsi8>
}

// CHECK-NEXT: -25536 : i16
// CHECK-NEXT: [-25536] : tensor<1xi16>
func.func @i16() -> (i16, tensor<1xi16>) {
  %x = arith.constant 20000 : i16
  %xs = tensor.from_elements %x : tensor<1xi16>
  %v = dfops.var_handle "v_i16" : !dfops.var<i16>
  dfops.assign %v, %x : !dfops.var<i16>
  dfops.assign_add %v, %x : !dfops.var<i16>
  dfops.assign_add %v, %x : !dfops.var<i16>
  dfops.assign_sub %v, %x : !dfops.var<i16>
  %y = dfops.read %v : !dfops.var<i16>
  %vs = dfops.var_handle "vs_i16" : !dfops.var<tensor<1xi16>>
  dfops.assign %vs, %xs : !dfops.var<tensor<1xi16>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xi16>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xi16>>
  dfops.assign_sub %vs, %xs : !dfops.var<tensor<1xi16>>
  %ys = dfops.read %vs : !dfops.var<tensor<1xi16>>
  return %y, %ys : i16, tensor<1xi16>
}

// CHECK-NEXT: 40000 : ui16
// CHECK-NEXT: [40000] : tensor<1xui16>
func.func @ui16() -> (ui16, tensor<1xui16>) {
  %bits = arith.constant 20000 : i16
  %x = dfops.bitcast %bits : i16 to ui16
  %xs = tensor.from_elements %x : tensor<1xui16>
  %v = dfops.var_handle "v_ui16" : !dfops.var<ui16>
  dfops.assign %v, %x : !dfops.var<ui16>
  dfops.assign_add %v, %x : !dfops.var<ui16>
  dfops.assign_add %v, %x : !dfops.var<ui16>
  dfops.assign_sub %v, %x : !dfops.var<ui16>
  %y = dfops.read %v : !dfops.var<ui16>
  %vs = dfops.var_handle "vs_ui16" : !dfops.var<tensor<1xui16>>
  dfops.assign %vs, %xs : !dfops.var<tensor<1xui16>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xui16>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xui16>>
  dfops.assign_sub %vs, %xs : !dfops.var<tensor<1xui16>>
  %ys = dfops.read %vs : !dfops.var<tensor<1xui16>>
  return %y, %ys : ui16, tensor<1xui16>
}

// CHECK-NEXT: -294967296 : i32
// CHECK-NEXT: [-294967296] : tensor<1xi32>
func.func @i32() -> (i32, tensor<1xi32>) {
  %x = arith.constant 2000000000 : i32
  %xs = tensor.from_elements %x : tensor<1xi32>
  %v = dfops.var_handle "v_i32" : !dfops.var<i32>
  dfops.assign %v, %x : !dfops.var<i32>
  dfops.assign_add %v, %x : !dfops.var<i32>
  dfops.assign_add %v, %x : !dfops.var<i32>
  dfops.assign_sub %v, %x : !dfops.var<i32>
  %y = dfops.read %v : !dfops.var<i32>
  %vs = dfops.var_handle "vs_i32" : !dfops.var<tensor<1xi32>>
  dfops.assign %vs, %xs : !dfops.var<tensor<1xi32>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xi32>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xi32>>
  dfops.assign_sub %vs, %xs : !dfops.var<tensor<1xi32>>
  %ys = dfops.read %vs : !dfops.var<tensor<1xi32>>
  return %y, %ys : i32, tensor<1xi32>
}

// CHECK-NEXT: 4000000000 : ui32
// CHECK-NEXT: [4000000000] : tensor<1xui32>
func.func @ui32() -> (ui32, tensor<1xui32>) {
  %bits = arith.constant 2000000000 : i32
  %x = dfops.bitcast %bits : i32 to ui32
  %xs = tensor.from_elements %x : tensor<1xui32>
  %v = dfops.var_handle "v_ui32" : !dfops.var<ui32>
  dfops.assign %v, %x : !dfops.var<ui32>
  dfops.assign_add %v, %x : !dfops.var<ui32>
  dfops.assign_add %v, %x : !dfops.var<ui32>
  dfops.assign_sub %v, %x : !dfops.var<ui32>
  %y = dfops.read %v : !dfops.var<ui32>
  %vs = dfops.var_handle "vs_ui32" : !dfops.var<tensor<1xui32>>
  dfops.assign %vs, %xs : !dfops.var<tensor<1xui32>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xui32>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xui32>>
  dfops.assign_sub %vs, %xs : !dfops.var<tensor<1xui32>>
  %ys = dfops.read %vs : !dfops.var<tensor<1xui32>>
  return %y, %ys : ui32, tensor<1xui32>
}

// CHECK-NEXT: -8446744073709551616 : i64
// CHECK-NEXT: [-8446744073709551616] : tensor<1xi64>
func.func @i64() -> (i64, tensor<1xi64>) {
  %x = arith.constant 5000000000000000000 : i64
  %xs = tensor.from_elements %x : tensor<1xi64>
  %v = dfops.var_handle "v_i64" : !dfops.var<i64>
  dfops.assign %v, %x : !dfops.var<i64>
  dfops.assign_add %v, %x : !dfops.var<i64>
  dfops.assign_add %v, %x : !dfops.var<i64>
  dfops.assign_sub %v, %x : !dfops.var<i64>
  %y = dfops.read %v : !dfops.var<i64>
  %vs = dfops.var_handle "vs_i64" : !dfops.var<tensor<1xi64>>
  dfops.assign %vs, %xs : !dfops.var<tensor<1xi64>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xi64>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xi64>>
  dfops.assign_sub %vs, %xs : !dfops.var<tensor<1xi64>>
  %ys = dfops.read %vs : !dfops.var<tensor<1xi64>>
  return %y, %ys : i64, tensor<1xi64>
}

// CHECK-NEXT: 10000000000000000000 : ui64
// CHECK-NEXT: [10000000000000000000] : tensor<1xui64>
func.func @ui64() -> (ui64, tensor<1xui64>) {
  %bits = arith.constant 5000000000000000000 : i64
  %x = dfops.bitcast %bits : i64 to ui64
  %xs = tensor.from_elements %x : tensor<1xui64>
  %v = dfops.var_handle "v_ui64" : !dfops.var<ui64>
  dfops.assign %v, %x : !dfops.var<ui64>
  dfops.assign_add %v, %x : !dfops.var<ui64>
  dfops.assign_add %v, %x : !dfops.var<ui64>
  dfops.assign_sub %v, %x : !dfops.var<ui64>
  %y = dfops.read %v : !dfops.var<ui64>
  %vs = dfops.var_handle "vs_ui64" : !dfops.var<tensor<1xui64>>
  dfops.assign %vs, %xs : !dfops.var<tensor<1xui64>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xui64>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xui64>>
  dfops.assign_sub %vs, %xs : !dfops.var<tensor<1xui64>>
  %ys = dfops.read %vs : !dfops.var<tensor<1xui64>>
  return %y, %ys : ui64, tensor<1xui64>
}

// CHECK-NEXT: 3.0 : f16
// CHECK-NEXT: [3.0] : tensor<1xf16>
func.func @f16() -> (f16, tensor<1xf16>) {
  %x = arith.constant 1.5 : f16
  %xs = tensor.from_elements %x : tensor<1xf16>
  %v = dfops.var_handle "v_f16" : !dfops.var<f16>
  dfops.assign %v, %x : !dfops.var<f16>
  dfops.assign_add %v, %x : !dfops.var<f16>
  dfops.assign_add %v, %x : !dfops.var<f16>
  dfops.assign_sub %v, %x : !dfops.var<f16>
  %y = dfops.read %v : !dfops.var<f16>
  %vs = dfops.var_handle "vs_f16" : !dfops.var<tensor<1xf16>>
  dfops.assign %vs, %xs : !dfops.var<tensor<1xf16>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xf16>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xf16>>
  dfops.assign_sub %vs, %xs : !dfops.var<tensor<1xf16>>
  %ys = dfops.read %vs : !dfops.var<tensor<1xf16>>
  return %y, %ys : f16, tensor<1xf16>
}

// CHECK-NEXT: 3.0 : bf16
// CHECK-NEXT: [3.0] : tensor<1xbf16>
func.func @bf16() -> (bf16, tensor<1xbf16>) {
  %x = arith.constant 1.5 : bf16
  %xs = tensor.from_elements %x : tensor<1xbf16>
  %v = dfops.var_handle "v_bf16" : !dfops.var<bf16>
  dfops.assign %v, %x : !dfops.var<bf16>
  dfops.assign_add %v, %x : !dfops.var<bf16>
  dfops.assign_add %v, %x : !dfops.var<bf16>
  dfops.assign_sub %v, %x : !dfops.var<bf16>
  %y = dfops.read %v : !dfops.var<bf16>
  %vs = dfops.var_handle "vs_bf16" : !dfops.var<tensor<1xbf16>>
  dfops.assign %vs, %xs : !dfops.var<tensor<1xbf16>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xbf16>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xbf16>>
  dfops.assign_sub %vs, %xs : !dfops.var<tensor<1xbf16>>
  %ys = dfops.read %vs : !dfops.var<tensor<1xbf16>>
  return %y, %ys : bf16, tensor<1xbf16>
}

// CHECK-NEXT: 3.0 : f32
// CHECK-NEXT: [3.0] : tensor<1xf32>
func.func @f32() -> (f32, tensor<1xf32>) {
  %x = arith.constant 1.5 : f32
  %xs = tensor.from_elements %x : tensor<1xf32>
  %v = dfops.var_handle "v_f32" : !dfops.var<f32>
  dfops.assign %v, %x : !dfops.var<f32>
  dfops.assign_add %v, %x : !dfops.var<f32>
  dfops.assign_add %v, %x : !dfops.var<f32>
  dfops.assign_sub %v, %x : !dfops.var<f32>
  %y = dfops.read %v : !dfops.var<f32>
  %vs = dfops.var_handle "vs_f32" : !dfops.var<tensor<1xf32>>
  dfops.assign %vs, %xs : !dfops.var<tensor<1xf32>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xf32>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xf32>>
  dfops.assign_sub %vs, %xs : !dfops.var<tensor<1xf32>>
  %ys = dfops.read %vs : !dfops.var<tensor<1xf32>>
  return %y, %ys : f32, tensor<1xf32>
}

// CHECK-NEXT: 0.25 : f64
// CHECK-NEXT: [0.25] : tensor<1xf64>
func.func @f64() -> (f64, tensor<1xf64>) {
  %x = arith.constant 0.125 : f64
  %xs = tensor.from_elements %x : tensor<1xf64>
  %v = dfops.var_handle "v_f64" : !dfops.var<f64>
  dfops.assign %v, %x : !dfops.var<f64>
  dfops.assign_add %v, %x : !dfops.var<f64>
  dfops.assign_add %v, %x : !dfops.var<f64>
  dfops.assign_sub %v, %x : !dfops.var<f64>
  %y = dfops.read %v : !dfops.var<f64>
  %vs = dfops.var_handle "vs_f64" : !dfops.var<tensor<1xf64>>
  dfops.assign %vs, %xs : !dfops.var<tensor<1xf64>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xf64>>
  dfops.assign_add %vs, %xs : !dfops.var<tensor<1xf64>>
  dfops.assign_sub %vs, %xs : !dfops.var<tensor<1xf64>>
  %ys = dfops.read %vs : !dfops.var<tensor<1xf64>>
  return %y, %ys : f64, tensor<1xf64>
}
