// RUN: %run %s --keep-going --json --step=snapshot --step=shapes --step=lifecycle --step=unassigned \
// RUN:   --step=counter --step=indexed --step=rows --step=bad_row --step=table --step=temporary | FileCheck %s

!pair = !dfops.var<tensor<2xi32>>

// Neither an update nor an in-place write of the source shows through.
// CHECK: "data":[1,2]}{{.*}}"data":[2,4]}{{.*}}"data":[9,2]}{{.*}}"data":[9,2]}
func.func @snapshot() -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
  %v = dfops.var_handle "pair" : !pair
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %nine = arith.constant 9 : i32
  %x = tensor.from_elements %one, %two : tensor<2xi32>
  dfops.assign %v, %x : !pair
  %source = tensor.insert %nine into %x[%c0] : tensor<2xi32>
  %before = dfops.read %v : !pair
  %edited = tensor.insert %nine into %before[%c0] : tensor<2xi32>
  dfops.assign_add %v, %before : !pair
  %after = dfops.read %v : !pair
  return %before, %after, %source, %edited : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
}

// CHECK-NEXT: "shape":[1,2],"data":[1.5,1.5]}{{.*}}"shape":[],"data":[2]}{{.*}}"shape":[2],"data":[1.5,1.5]}
func.func @shapes() -> (tensor<*xf32>, index, tensor<?xf32>) {
  %v = dfops.var_handle "any" : !dfops.var<tensor<*xf32>>
  %x = arith.constant dense<1.5> : tensor<1x2xf32>
  %unranked = tensor.cast %x : tensor<1x2xf32> to tensor<*xf32>
  dfops.assign %v, %unranked : !dfops.var<tensor<*xf32>>
  %y = dfops.read %v : !dfops.var<tensor<*xf32>>
  %rank = tensor.rank %y : tensor<*xf32>
  %shape = arith.constant dense<2> : tensor<1xi32>
  %flat = tensor.reshape %y(%shape) : (tensor<*xf32>, tensor<1xi32>) -> tensor<?xf32>
  return %y, %rank, %flat : tensor<*xf32>, index, tensor<?xf32>
}

// CHECK-NEXT: "data":[false]}{{.*}}"data":[true]}{{.*}}"data":[false]}{{.*}}"data":[0.25]}
func.func @lifecycle() -> (i1, i1, i1, f64) {
  %v = dfops.var_handle "life" : !dfops.var<f64>
  %same = dfops.var_handle "life" : !dfops.var<tensor<f64>>
  %x = arith.constant dense<0.25> : tensor<f64>
  %a = dfops.is_initialized %v : !dfops.var<f64>
  dfops.assign %same, %x : !dfops.var<tensor<f64>>
  %b = dfops.is_initialized %v : !dfops.var<f64>
  %one = arith.constant 1.0 : f64
  %old = dfops.fetch_add %v, %one : !dfops.var<f64>
  dfops.destroy %v : !dfops.var<f64>
  dfops.destroy %v {ignore_lookup_error} : !dfops.var<f64>
  %c = dfops.is_initialized %v : !dfops.var<f64>
  return %a, %b, %c, %old : i1, i1, i1, f64
}

// CHECK-NEXT: {"error":"FailedPrecondition","message":"{{.*}}variables.mlir:[[@LINE+3]]:8: variable \"life\" has no value
func.func @unassigned() -> f64 {
  %v = dfops.var_handle "life" : !dfops.var<f64>
  %x = dfops.read %v : !dfops.var<f64>
  return %x : f64
}

// CHECK-NEXT: {"error":"OutOfRange",{{.*}}variable \"small\" has reached its limit of 200"}
func.func @counter() {
  %v = dfops.var_handle "small" : !dfops.var<ui8>
  %bits = arith.constant 100 : i8
  %twice = arith.addi %bits, %bits : i8
  %start = dfops.bitcast %bits : i8 to ui8
  %limit = dfops.bitcast %twice : i8 to ui8
  dfops.assign %v, %start : !dfops.var<ui8>
  %n = arith.constant 101 : index
  dfops.parallel %i in %n {
    %old = dfops.count_up_to %v, %limit : !dfops.var<ui8>
  }
  return
}

// CHECK-NEXT: "data":[7]}{{.*}}"data":[1000000]}
func.func @indexed() -> (index, index) {
  %i = arith.constant 7 : index
  %j = arith.constant 1000000 : index
  %near = dfops.var_handle "family"[%i] : !dfops.var<index>
  %far = dfops.var_handle "family"[%j] : !dfops.var<index>
  dfops.assign %near, %i : !dfops.var<index>
  dfops.assign %far, %j : !dfops.var<index>
  %again = dfops.var_handle "family"[%j] : !dfops.var<index>
  %a = dfops.read %near : !dfops.var<index>
  %b = dfops.read %again : !dfops.var<index>
  return %a, %b : index, index
}

!table = !dfops.var<tensor<3x2xi64>>

// CHECK-NEXT: "shape":[3,2],"data":[25,26,1,2,25,26]}
func.func @rows() -> tensor<3x2xi64> {
  %v = dfops.var_handle "table" : !table
  %x = arith.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi64>
  dfops.assign %v, %x : !table
  %i = arith.constant dense<[2, 0, 2]> : tensor<3xi32>
  %ten = arith.constant 10 : i64
  dfops.scatter add %v, %i, %ten : !table, tensor<3xi32>, i64
  %first = arith.constant 0 : index
  %row = arith.constant dense<[1, 2]> : tensor<2xi64>
  dfops.scatter min %v, %first, %row : !table, index, tensor<2xi64>
  %rows = dfops.gather %v, %i : !table, tensor<3xi32>
  return %rows : tensor<3x2xi64>
}

// An index that would pass if it were cut to 32 bits. Nothing is written.
// CHECK-NEXT: {"error":"InvalidArgument",{{.*}}index 4294967296 at position 1 is outside the 3 rows
// CHECK-NEXT: "data":[1,2,3,4,25,26]}
func.func @bad_row() {
  %v = dfops.var_handle "table" : !table
  %i = arith.constant dense<[1, 4294967296]> : tensor<2xi64>
  %zero = arith.constant 0 : i64
  dfops.scatter update %v, %i, %zero : !table, tensor<2xi64>, i64
  return
}

func.func @table() -> tensor<3x2xi64> {
  %v = dfops.var_handle "table" : !table
  %x = dfops.read %v : !table
  return %x : tensor<3x2xi64>
}

// CHECK-NEXT: "data":[101.0,202.0]}
func.func @temporary() -> tensor<2xf32> {
  %t = dfops.temporary_variable "sum" : !dfops.temp<tensor<2xf32>>
  %x = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  dfops.assign %t, %x : !dfops.temp<tensor<2xf32>>
  %n = arith.constant 100 : index
  dfops.parallel %i in %n {
    dfops.assign_add %t, %x : !dfops.temp<tensor<2xf32>>
  }
  %sum = dfops.destroy_temporary_variable %t : !dfops.temp<tensor<2xf32>>
  return %sum : tensor<2xf32>
}
