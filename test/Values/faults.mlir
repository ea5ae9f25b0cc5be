// Programs that the packaged MLIR gets wrong by itself.
//
// RUN: %run %s --keep-going --step=forwards_twice --input=1 --step=round_trip --input=300 \
// RUN:   --step=wide_switch --input=4294967297 --step=near_the_top --input=120 --input=127 --input=5 \
// RUN:   --step=least_dividend --input=-9223372036854775808 --input=2 \
// RUN:   --step=extended --input=-1 --step=rounds_twice --input=16842753 \
// RUN:   --step=zeros --input=0 --step=tiny --input=1e-10 --step=never_returns --step=wide_loops \
// RUN:   --step=two_exits --input=true --step=shrinks --input=2 \
// RUN:   | FileCheck %s --match-full-lines

// CHECK: 10 : i64
func.func @forwards_twice(%limit: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %other = arith.constant 777 : i64
  %r:3 = scf.while (%x = %zero) : (i64) -> (i64, i64, i64) {
    %more = arith.cmpi slt, %x, %limit : i64
    %y = scf.if %more -> i64 {
      %sum = arith.addi %x, %ten : i64
      scf.yield %sum : i64
    } else {
      scf.yield %other : i64
    }
    scf.condition(%more) %x, %y, %y : i64, i64, i64
  } do {
  ^bb0(%before: i64, %a: i64, %b: i64):
    scf.yield %b : i64
  }
  return %r#0 : i64
}

// CHECK-NEXT: 44 : i64
// CHECK-NEXT: 44 : i64
func.func @round_trip(%x: index) -> (index, index) {
  %a = arith.index_cast %x : index to i8
  %b = arith.index_cast %a : i8 to index
  %c = arith.index_castui %x : index to i8
  %d = arith.index_castui %c : i8 to index
  return %b, %d : index, index
}

// CHECK-NEXT: 2 : i64
func.func @wide_switch(%x: index) -> i64 {
  %r = scf.index_switch %x -> i64
  case 1 {
    %a = arith.constant 1 : i64
    scf.yield %a : i64
  }
  default {
    %b = arith.constant 2 : i64
    scf.yield %b : i64
  }
  return %r : i64
}

// CHECK-NEXT: 2 : i64
func.func @near_the_top(%begin: i8, %end: i8, %step: i8) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %rounds = scf.for %i = %begin to %end step %step iter_args(%n = %zero) -> i64 : i8 {
    %next = arith.addi %n, %one : i64
    scf.yield %next : i64
  }
  return %rounds : i64
}

// CHECK-NEXT: -4611686018427387904 : i64
// CHECK-NEXT: -4611686018427387904 : i64
// CHECK-NEXT: 9223372036854775807 : i64
func.func @least_dividend(%least: index, %two: index) -> (index, index, index) {
  %a = index.ceildivs %least, %two
  %b = affine.apply affine_map<()[x, y] -> (x ceildiv y)>()[%least, %two]
  %next = index.constant -9223372036854775807
  %one = index.constant 1
  %minus_one = index.sub %one, %two
  %c = index.floordivs %next, %minus_one
  return %a, %b, %c : index, index, index
}

// CHECK-NEXT: true : i1
// CHECK-NEXT: -1 : i64
// CHECK-NEXT: -1 : i64
func.func @extended(%x: index) -> (i1, index, index) {
  %one = arith.constant 1 : index
  %sum, %carry = arith.addui_extended %x, %one : index, i1
  %low, %high = arith.mulsi_extended %x, %one : index
  %power = math.ipowi %x, %x : index
  return %carry, %high, %power : i1, index, index
}

// The input, 2^24 + 2^16 + 1, is just over half way between two bf16.
// CHECK-NEXT: 16908288 : i32
// CHECK-NEXT: 16777216 : i32
func.func @rounds_twice(%x: i32) -> (i32, i32) {
  %once = arith.sitofp %x : i32 to bf16
  %wide = arith.sitofp %x : i32 to f32
  %twice = arith.truncf %wide : f32 to bf16
  %a = arith.fptosi %once : bf16 to i32
  %b = arith.fptosi %twice : bf16 to i32
  return %a, %b : i32, i32
}

// CHECK-NEXT: 0.0 : f32
// CHECK-NEXT: -0.0 : f32
// CHECK-NEXT: -0.0 : f32
func.func @zeros(%zero: f32) -> (f32, f32, f32) {
  %negative = arith.negf %zero : f32
  %max = arith.maximumf %zero, %negative : f32
  %min = arith.minimumf %negative, %zero : f32
  %y = arith.constant -0.0 : f32
  %x = arith.constant 0.0 : f32
  %angle = math.atan2 %y, %x : f32
  return %max, %min, %angle : f32, f32, f32
}

// CHECK-NEXT: 1e-10 : f32
// CHECK-NEXT: 1e-10 : f32
func.func @tiny(%x: f32) -> (f32, f32) {
  %a = math.expm1 %x : f32
  %b = math.log1p %x : f32
  return %a, %b : f32, f32
}

func.func private @drain(%queue: !dfops.queue<[i64]>) -> (tensor<?xf32>, i64) {
  cf.br ^again
^again:
  %x = dfops.dequeue %queue : !dfops.queue<[i64]>
  cf.br ^again
}

// CHECK-NEXT: "drained" : !dfops.string
func.func @never_returns() -> !dfops.string {
  %queue = dfops.queue "work" : !dfops.queue<[i64]>
  dfops.queue_close %queue : !dfops.queue<[i64]>
  dfops.try {
    %never:2 = func.call @drain(%queue) : (!dfops.queue<[i64]>) -> (tensor<?xf32>, i64)
  } catch out_of_range {
  }
  %done = dfops.string_constant "drained" : !dfops.string
  return %done : !dfops.string
}

// CHECK-NEXT: 99 : i8
// CHECK-NEXT: 1 : i8
func.func @wide_loops() -> (i8, i8) {
  %least = arith.constant -100 : i8
  %one = arith.constant 1 : i8
  %most = arith.constant 100 : i8
  %a = scf.for %i = %least to %most step %one iter_args(%last = %most) -> i8 : i8 {
    scf.yield %i : i8
  }
  %b = scf.for unsigned %i = %one to %most step %least iter_args(%last = %most) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %a, %b : i8, i8
}

// CHECK-NEXT: [1, 2] : tensor<2xi8>
func.func @two_exits(%first: i1) -> tensor<2xi8> {
  %x = scf.execute_region -> tensor<2xi8> no_inline {
    cf.cond_br %first, ^a, ^b
  ^a:
    %a = arith.constant dense<[1, 2]> : tensor<2xi8>
    scf.yield %a : tensor<2xi8>
  ^b:
    %b = arith.constant dense<[3, 4]> : tensor<2xi8>
    scf.yield %b : tensor<2xi8>
  }
  return %x : tensor<2xi8>
}

// CHECK-NEXT: [7] : tensor<1xi8>
func.func @shrinks(%rounds: index) -> tensor<?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i8
  %three = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
  %first = tensor.cast %three : tensor<3xi8> to tensor<?xi8>
  %last = scf.for %i = %c0 to %rounds step %c1 iter_args(%old = %first) -> tensor<?xi8> {
    %size = tensor.dim %old, %c0 : tensor<?xi8>
    %less = arith.subi %size, %c1 : index
    %new = tensor.splat %seven[%less] : tensor<?xi8>
    scf.yield %new : tensor<?xi8>
  }
  return %last : tensor<?xi8>
}
