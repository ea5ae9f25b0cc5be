// RUN: %run %s --keep-going --json --step=branches --step=switch --input=2 --step=affine_scope --step=softmax \
// RUN:   --step=packing --input=2 --step=gather_scatter --step=bitcast --step=wide --input=-1 --step=lanes --input=0 \
// RUN:   --step=lanes --input=2 --step=transfers --step=complex --step=pointers --step=tosa --step=unreachable \
// RUN:   --step=is_free | FileCheck %s

// CHECK: "data":[10]}
func.func @branches() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %five = arith.constant 5 : i64
  %m = dfops.mutex "m"
  %task = dfops.spawn -> i64 {
    cf.br ^loop(%zero, %zero : i64, i64)
  ^loop(%i: i64, %sum: i64):
    %more = arith.cmpi slt, %i, %five : i64
    cf.cond_br %more, ^body, ^end
  ^body:
    %next = dfops.critical_section %m -> i64 {
      %is_first = arith.cmpi eq, %i, %zero : i64
      cf.cond_br %is_first, ^same, ^add
    ^same:
      dfops.yield %sum : i64
    ^add:
      %added = dfops.try -> i64 {
        cf.br ^fail
      ^fail:
        %never = dfops.raise aborted "again" -> i64
        dfops.yield %never : i64
      } catch aborted {
        cf.br ^recover
      ^recover:
        %total = arith.addi %sum, %i : i64
        dfops.yield %total : i64
      }
      dfops.yield %added : i64
    }
    %j = arith.addi %i, %one : i64
    cf.br ^loop(%j, %next : i64, i64)
  ^end:
    dfops.yield %sum : i64
  }
  %x = dfops.join %task : !dfops.task<i64>
  return %x : i64
}

// CHECK-NEXT: "data":[3,3]}
func.func @switch(%i: i32) -> tensor<2xi64> {
  %three = arith.constant dense<3> : tensor<2xi64>
  %four = arith.constant dense<4> : tensor<2xi64>
  cf.switch %i : i32, [default: ^end(%four : tensor<2xi64>), 2: ^end(%three : tensor<2xi64>)]
^end(%x: tensor<2xi64>):
  return %x : tensor<2xi64>
}

// CHECK-NEXT: "data":[6]}
func.func @affine_scope() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %v = dfops.var_handle "rounds" : !dfops.var<i64>
  dfops.assign %v, %zero : !dfops.var<i64>
  %n = arith.constant 4 : index
  dfops.parallel %worker in %n {
    affine.for %i = 0 to %worker {
      dfops.assign_add %v, %one : !dfops.var<i64>
    }
  }
  %x = dfops.read %v : !dfops.var<i64>
  return %x : i64
}

// CHECK-NEXT: "data":[0.5,0.5,1.0,0.0]}
func.func @softmax() -> tensor<2x2xf32> {
  %x = arith.constant dense<[[1000.0, 1000.0], [0.0, -200.0]]> : tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %y = linalg.softmax dimension(1) ins(%x : tensor<2x2xf32>) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-NEXT: "shape":[2,2,2],"data":[1,2,4,5,3,0,6,0]}{{.*}}"data":[1,2,3,4,5,6]}
func.func @packing(%tile: index) -> (tensor<?x2x?xi64>, tensor<2x3xi64>) {
  %zero = arith.constant 0 : i64
  %c2 = arith.constant 2 : index
  %x = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi64>
  %tiles = tensor.empty(%c2, %tile) : tensor<?x2x?xi64>
  %packed = linalg.pack %x padding_value(%zero : i64) outer_dims_perm = [1, 0] inner_dims_pos = [1]
      inner_tiles = [%tile] into %tiles : tensor<2x3xi64> -> tensor<?x2x?xi64>
  %plain = tensor.empty() : tensor<2x3xi64>
  %back = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%tile]
      into %plain : tensor<?x2x?xi64> -> tensor<2x3xi64>
  return %packed, %back : tensor<?x2x?xi64>, tensor<2x3xi64>
}

// CHECK-NEXT: "shape":[2,2],"data":[3,6,1,4]}{{.*}}"shape":[2,2,1],"data":[3,6,1,4]}{{.*}}"data":[1,0,3,4,0,6]}
func.func @gather_scatter() -> (tensor<2x2xi64>, tensor<2x2x1xi64>, tensor<2x3xi64>) {
  %x = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi64>
  %zeros = arith.constant dense<0> : tensor<2x3xi64>
  %at = arith.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %a = tensor.gather %x[%at] gather_dims([1]) : (tensor<2x3xi64>, tensor<2x1xi32>) -> tensor<2x2xi64>
  %b = tensor.gather %x[%at] gather_dims([1]) : (tensor<2x3xi64>, tensor<2x1xi32>) -> tensor<2x2x1xi64>
  %c = tensor.scatter %a into %zeros[%at] scatter_dims([1]) unique
      : (tensor<2x2xi64>, tensor<2x3xi64>, tensor<2x1xi32>) -> tensor<2x3xi64>
  return %a, %b, %c : tensor<2x2xi64>, tensor<2x2x1xi64>, tensor<2x3xi64>
}

// CHECK-NEXT: "dtype":"uint32","shape":[1],"data":[3212836864]}
func.func @bitcast() -> tensor<1xui32> {
  %x = arith.constant dense<-1.0> : tensor<1xf32>
  %bits = tensor.bitcast %x : tensor<1xf32> to tensor<1xui32>
  return %bits : tensor<1xui32>
}

// CHECK-NEXT: {"error":"InvalidArgument",{{.*}}the quotient overflows
func.func @wide(%divisor: i64) -> i64 {
  %least = arith.constant 0x80000000000000000000000000000000 : i128
  %wide = arith.extsi %divisor : i64 to i128
  %quotient = arith.divsi %least, %wide : i128
  %x = arith.trunci %quotient : i128 to i64
  return %x : i64
}

// Each lane is guarded and defined as a number is.
// CHECK-NEXT: {"error":"InvalidArgument",{{.*}}division by zero
// CHECK-NEXT: "data":[20]}{{.*}}"data":[127]}{{.*}}"data":[true]}
func.func @lanes(%x: i32) -> (i32, i8, i1) {
  %sixes = arith.constant dense<6> : vector<2x2xi32>
  %ones = arith.constant dense<1> : vector<2x2xi32>
  %divisors = vector.insert %x, %ones[1, 0] : i32 into vector<2x2xi32>
  %quotients = arith.divsi %sixes, %divisors : vector<2x2xi32>
  %start = arith.constant -1 : i32
  %sum = vector.multi_reduction <add>, %quotients, %start [0, 1] : vector<2x2xi32> to i32
  %floats = arith.sitofp %quotients : vector<2x2xi32> to vector<2x2xf32>
  %hundred = arith.constant dense<100.0> : vector<2x2xf32>
  %large = arith.mulf %floats, %hundred : vector<2x2xf32>
  %bytes = arith.fptosi %large : vector<2x2xf32> to vector<2x2xi8>
  %byte = vector.extract %bytes[1, 0] : i8 from vector<2x2xi8>
  %normal = math.isnormal %large : vector<2x2xf32>
  %flag = vector.extract %normal[0, 1] : i1 from vector<2x2xi1>
  return %sum, %byte, %flag : i32, i8, i1
}

// CHECK-NEXT: "data":[4.0,6.0,8.0,9.0]}{{.*}}"data":[1.0,2.0,3.0,4.0]}
func.func @transfers() -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %start = arith.constant dense<[[0.0, 1.0], [2.0, 3.0]]> : tensor<2x2xf32>
  %ones = arith.constant dense<1.0> : tensor<2x2xf32>
  %x = arith.addf %start, %ones : tensor<2x2xf32>
  %v = dfops.var_handle "matrix" : !dfops.var<tensor<2x2xf32>>
  dfops.assign %v, %x : !dfops.var<tensor<2x2xf32>>
  %read = dfops.read %v : !dfops.var<tensor<2x2xf32>>
  %lanes = vector.transfer_read %read[%c0, %c0], %pad : tensor<2x2xf32>, vector<3x2xf32>
  %more = arith.constant dense<[[3.0, 4.0], [5.0, 5.0], [7.0, 7.0]]> : vector<3x2xf32>
  %sum = arith.addf %lanes, %more : vector<3x2xf32>
  %written = vector.transfer_write %sum, %read[%c0, %c0] : vector<3x2xf32>, tensor<2x2xf32>
  %same = dfops.read %v : !dfops.var<tensor<2x2xf32>>
  return %written, %same : tensor<2x2xf32>, tensor<2x2xf32>
}

// CHECK-NEXT: "data":[25.0]}{{.*}}"data":[24.0]}
func.func @complex() -> (f64, f64) {
  %x = arith.constant dense<(3.0, 4.0)> : tensor<1xcomplex<f64>>
  %zero = arith.constant dense<(0.0, 0.0)> : tensor<complex<f64>>
  %dot = linalg.dot ins(%x, %x : tensor<1xcomplex<f64>>, tensor<1xcomplex<f64>>)
      outs(%zero : tensor<complex<f64>>) -> tensor<complex<f64>>
  %task = dfops.spawn -> complex<f64> {
    %z = tensor.extract %dot[] : tensor<complex<f64>>
    dfops.yield %z : complex<f64>
  }
  %z = dfops.join %task : !dfops.task<complex<f64>>
  %size = complex.abs %z : complex<f64>
  %round = math.round %size : f64
  %im = complex.im %z : complex<f64>
  return %round, %im : f64, f64
}

!pointer = !ptr.ptr<#ptr.generic_space>

// CHECK-NEXT: "data":[7]}{{.*}}"data":[8]}
func.func @pointers() -> (i64, i64) {
  %seven = arith.constant 7 : i64
  %c1 = arith.constant 1 : index
  %cells = memref.alloca() : memref<2xi64, #ptr.generic_space>
  %first = ptr.to_ptr %cells : memref<2xi64, #ptr.generic_space> -> !pointer
  %stride = ptr.type_offset i64 : index
  %second = ptr.ptr_add %first, %stride : !pointer, index
  %task = dfops.spawn {
    ptr.store %seven, %second : i64, !pointer
  }
  dfops.join %task : !dfops.task
  %x = memref.load %cells[%c1] : memref<2xi64, #ptr.generic_space>
  %distance = ptr.ptr_diff %second, %first : !pointer -> i64
  return %x, %distance : i64, i64
}

// CHECK-NEXT: "shape":[4],"data":[8.0,11.0,17.0,24.0]}
func.func @tosa() -> tensor<4xf32> {
  %x = "tosa.const"() {values = dense<[[[1.0, 2.0], [3.0, 4.0]]]> : tensor<1x2x2xf32>} : () -> tensor<1x2x2xf32>
  %bias = "tosa.const"() {values = dense<[[[1.0], [2.0]]]> : tensor<1x2x1xf32>} : () -> tensor<1x2x1xf32>
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %m = dfops.mutex "m"
  %flat = dfops.critical_section %m -> tensor<4xf32> {
    %product = tosa.matmul %x, %x, %zero, %zero
        : (tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xf32>
    %sum = tosa.add %product, %bias : (tensor<1x2x2xf32>, tensor<1x2x1xf32>) -> tensor<1x2x2xf32>
    %shape = tosa.const_shape {values = dense<4> : tensor<1xindex>} : () -> !tosa.shape<1>
    %y = tosa.reshape %sum, %shape : (tensor<1x2x2xf32>, !tosa.shape<1>) -> tensor<4xf32>
    dfops.yield %y : tensor<4xf32>
  }
  return %flat : tensor<4xf32>
}

// CHECK-NEXT: {"error":"InvalidArgument",{{.*}}it was reached
// CHECK-NEXT: {"values":[]}
func.func @unreachable() {
  %m = dfops.mutex "m"
  %lock = dfops.mutex_lock %m
  ub.unreachable
}
func.func @is_free() {
  %m = dfops.mutex "m"
  %lock = dfops.mutex_lock %m {timeout_ms = 0}
  dfops.consume_mutex_lock %lock
  return
}
