// Resources and tasks carry types that the runtime does not know.
// RUN: %run %s --keep-going --json --step=variables --step=queues --step=barrier --step=tasks | FileCheck %s
// CHECK-NOT: warning

// A checkpoint has numbers of any type, and no address.
// RUN: dfops-run %s --step=variables --save=%t
// RUN: dfops-run %s --step=restored --restore=%t | FileCheck %s --check-prefix=RESTORED

!record = !llvm.struct<(i8, f64, array<3 x i32>)>

// CHECK: "data":[4]}{{.*}}"data":[7]}{{.*}}"data":[2.5]}{{.*}}"data":[true]}
func.func @variables() -> (i64, i64, f64, i1) {
  %big = arith.constant 0x40000000000000000 : i128
  %shift = arith.constant 64 : i128
  %wide = dfops.var_handle "wide" : !dfops.var<i128>
  dfops.assign %wide, %big : !dfops.var<i128>
  %x = dfops.read %wide : !dfops.var<i128>
  %high = arith.shrui %x, %shift : i128
  %a = arith.trunci %high : i128 to i64

  %seven = arith.constant 7 : i64
  %c1 = arith.constant 1 : index
  %cells = memref.alloc() : memref<4xi64>
  %tail = memref.subview %cells[2] [2] [1] : memref<4xi64> to memref<2xi64, strided<[1], offset: 2>>
  %view = dfops.var_handle "view" : !dfops.var<memref<2xi64, strided<[1], offset: 2>>>
  dfops.assign %view, %tail : !dfops.var<memref<2xi64, strided<[1], offset: 2>>>
  %same = dfops.read %view : !dfops.var<memref<2xi64, strided<[1], offset: 2>>>
  memref.store %seven, %same[%c1] : memref<2xi64, strided<[1], offset: 2>>
  %c3 = arith.constant 3 : index
  %b = memref.load %cells[%c3] : memref<4xi64>
  memref.dealloc %cells : memref<4xi64>

  %half = arith.constant 2.5 : f64
  %blank = llvm.mlir.zero : !record
  %filled = llvm.insertvalue %half, %blank[1] : !record
  %record = dfops.var_handle "record" : !dfops.var<!record>
  dfops.assign %record, %filled : !dfops.var<!record>
  %back = dfops.read %record : !dfops.var<!record>
  %c = llvm.extractvalue %back[1] : !record
  %d = dfops.is_initialized %record : !dfops.var<!record>
  return %a, %b, %c, %d : i64, i64, f64, i1
}

// RESTORED: true : i1
// RESTORED-NEXT: false : i1
func.func @restored() -> (i1, i1) {
  %wide = dfops.var_handle "wide" : !dfops.var<i128>
  %view = dfops.var_handle "view" : !dfops.var<memref<2xi64, strided<[1], offset: 2>>>
  %a = dfops.is_initialized %wide : !dfops.var<i128>
  %b = dfops.is_initialized %view : !dfops.var<memref<2xi64, strided<[1], offset: 2>>>
  return %a, %b : i1, i1
}

!mixed = !dfops.queue<[complex<f32>, vector<3xi32>, i4]>

// CHECK-NEXT: "data":[2.0]}{{.*}}"data":[6]}{{.*}}"data":[-3]}{{.*}}"data":[4.0]}
func.func @queues() -> (f32, i32, i32, f32) {
  %q = dfops.queue "mixed" : !mixed
  %zs = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %lanes = arith.constant dense<[1, 2, 3]> : vector<3xi32>
  %vs = tensor.from_elements %lanes, %lanes : tensor<2xvector<3xi32>>
  %ns = arith.constant dense<[-3, 5]> : tensor<2xi4>
  dfops.enqueue_many %q, %zs, %vs, %ns : !mixed, tensor<2xcomplex<f32>>, tensor<2xvector<3xi32>>, tensor<2xi4>
  %z, %v, %n = dfops.dequeue %q : !mixed
  dfops.enqueue %q, %z, %v, %n : !mixed
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %rest:3 = dfops.dequeue_many %q, %c2 : !mixed
  %a = complex.im %z : complex<f32>
  %again = tensor.extract %rest#1[%c1] : tensor<?xvector<3xi32>>
  %b = vector.reduction <add>, %again : vector<3xi32> into i32
  %c = arith.extsi %n : i4 to i32
  %other = tensor.extract %rest#0[%c0] : tensor<?xcomplex<f32>>
  %d = complex.im %other : complex<f32>
  return %a, %b, %c, %d : f32, i32, i32, f32
}

!pairs = !dfops.barrier<i64, [tensor<2xi128>]>

// CHECK-NEXT: "data":[-4]}
func.func @barrier() -> i64 {
  %b = dfops.barrier "pairs" : !pairs
  %keys = arith.constant dense<[5, 6]> : tensor<2xi64>
  %rows = arith.constant dense<[[1, 2], [3, -4]]> : tensor<2x2xi128>
  dfops.barrier_insert_many %b[0], %keys, %rows : !pairs, tensor<2xi64>, tensor<2x2xi128>
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %taken:3 = dfops.barrier_take_many %b, %c2 : !pairs
  %x = tensor.extract %taken#2[%c1, %c1] : tensor<?x2xi128>
  %y = arith.trunci %x : i128 to i64
  return %y : i64
}

// CHECK-NEXT: "data":[40.0]}{{.*}}"data":[3.0]}
func.func @tasks() -> (f64, f64) {
  %step = vector.step : vector<8xindex>
  %whole = arith.index_cast %step : vector<8xindex> to vector<8xi64>
  %lanes = arith.sitofp %whole : vector<8xi64> to vector<8xf64>
  %p = dfops.promise : !dfops.promise<complex<f64>>
  %task = dfops.spawn -> vector<8xf64> {
    %inner = dfops.spawn {
      %re = vector.extract %lanes[3] : f64 from vector<8xf64>
      %z = complex.create %re, %re : complex<f64>
      dfops.fulfill %p, %z : !dfops.promise<complex<f64>>
    }
    dfops.join %inner : !dfops.task
    %more = arith.constant dense<1.5> : vector<8xf64>
    %sum = arith.addf %lanes, %more : vector<8xf64>
    dfops.yield %sum : vector<8xf64>
  }
  %z = dfops.await %p : !dfops.promise<complex<f64>>
  %joined = dfops.join %task : !dfops.task<vector<8xf64>>
  %a = vector.reduction <add>, %joined : vector<8xf64> into f64
  %b = complex.re %z : complex<f64>
  return %a, %b : f64, f64
}
