// The program's own buffers beside DfOps' tensors. %run also finds leaks and double frees.
// RUN: %run %s --keep-going --json --step=atomics --step=snapshots --step=freed_on_error \
// RUN:   --step=freed_after_task --step=handler_frees --step=out_of_bounds --input=4 --step=too_large \
// RUN:   --input=-1 --step=deep_stack --step=stack_in_loop --step=resized | FileCheck %s

memref.global "private" @total : memref<ui32> = dense<3>

// CHECK: "data":[100]}{{.*}}"data":[1024.0]}{{.*}}"data":[3]}
func.func @atomics() -> (i64, f32, ui32) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %unit = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  %n = arith.constant 100 : index
  %ten = arith.constant 10 : index
  %count = memref.alloca() : memref<i64>
  %product = memref.alloc() : memref<f32>
  memref.store %zero, %count[] : memref<i64>
  memref.store %unit, %product[] : memref<f32>
  dfops.parallel %i in %n {
    %old = memref.atomic_rmw addi %one, %count[] : (i64, memref<i64>) -> i64
  }
  dfops.parallel %i in %ten {
    %old = memref.atomic_rmw mulf %two, %product[] : (f32, memref<f32>) -> f32
  }
  %x = memref.load %count[] : memref<i64>
  %y = memref.load %product[] : memref<f32>
  memref.dealloc %product : memref<f32>
  %global = memref.get_global @total : memref<ui32>
  %z = memref.load %global[] : memref<ui32>
  return %x, %y, %z : i64, f32, ui32
}

// Neither side sees a later write of the other.
// CHECK-NEXT: "data":[1,2]}{{.*}}"data":[9,2]}{{.*}}"data":[9,8]}
func.func @snapshots() -> (tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i64
  %eight = arith.constant 8 : i64
  %pair = arith.constant dense<[1, 2]> : tensor<2xi64>
  %v = dfops.var_handle "pair" : !dfops.var<tensor<2xi64>>
  %w = dfops.var_handle "kept" : !dfops.var<tensor<2xi64>>
  dfops.assign %v, %pair : !dfops.var<tensor<2xi64>>
  %read = dfops.read %v : !dfops.var<tensor<2xi64>>
  %buffer = bufferization.to_buffer %read : tensor<2xi64> to memref<2xi64>
  memref.store %nine, %buffer[%c0] : memref<2xi64>
  %edited = bufferization.to_tensor %buffer restrict : memref<2xi64> to tensor<2xi64>
  dfops.assign %w, %edited : !dfops.var<tensor<2xi64>>
  memref.store %eight, %buffer[%c1] : memref<2xi64>
  %last = bufferization.to_tensor %buffer : memref<2xi64> to tensor<2xi64>
  %first = dfops.read %v : !dfops.var<tensor<2xi64>>
  %kept = dfops.read %w : !dfops.var<tensor<2xi64>>
  return %first, %kept, %last : tensor<2xi64>, tensor<2xi64>, tensor<2xi64>
}

func.func private @fill_and_fail(%buffer: memref<?xi64>) {
  %one = arith.constant 1 : i64
  linalg.fill ins(%one : i64) outs(%buffer : memref<?xi64>)
  %first = arith.constant 0 : index
  %x = memref.load %buffer[%first] : memref<?xi64>
  %never = dfops.var_handle "never" : !dfops.var<i64>
  dfops.assign_add %never, %x : !dfops.var<i64>
  return
}

// CHECK-NEXT: {"error":"NotFound"
func.func @freed_on_error() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 50 : index
  %outer = memref.alloc(%n) : memref<?xi64>
  scf.for %i = %c0 to %n step %c1 {
    dfops.try {
      %inner = memref.alloc(%n) {alignment = 64} : memref<?xi64>
      func.call @fill_and_fail(%inner) : (memref<?xi64>) -> ()
      memref.dealloc %inner : memref<?xi64>
    } catch not_found {
    }
  }
  func.call @fill_and_fail(%outer) : (memref<?xi64>) -> ()
  memref.dealloc %outer : memref<?xi64>
  return
}

// CHECK-NEXT: {"error":"NotFound"
func.func @freed_after_task() {
  %n = arith.constant 100000 : index
  %buffer = memref.alloc(%n) : memref<?xi64>
  %task = dfops.spawn {
    func.call @fill_and_fail(%buffer) : (memref<?xi64>) -> ()
  }
  dfops.join %task : !dfops.task
  memref.dealloc %buffer : memref<?xi64>
  return
}

// CHECK-NEXT: {"error":"NotFound"
func.func @handler_frees() {
  %n = arith.constant 5 : index
  %buffer = memref.alloc(%n) : memref<?xi64>
  dfops.try {
    func.call @fill_and_fail(%buffer) : (memref<?xi64>) -> ()
  } catch any {
    memref.dealloc %buffer : memref<?xi64>
    dfops.rethrow
  }
  memref.dealloc %buffer : memref<?xi64>
  return
}

// CHECK-NEXT: {"error":"InvalidArgument","message":"{{.*}}memory.mlir:[[@LINE+3]]:8: memref.load: an index is out of bounds"}
func.func @out_of_bounds(%i: index) -> f32 {
  %buffer = memref.alloc() : memref<4xf32>
  %x = memref.load %buffer[%i] : memref<4xf32>
  memref.dealloc %buffer : memref<4xf32>
  return %x : f32
}

// CHECK-NEXT: {"error":"ResourceExhausted",{{.*}}negative or too large
func.func @too_large(%n: index) {
  %buffer = memref.alloc(%n) : memref<?xi64>
  func.call @fill_and_fail(%buffer) : (memref<?xi64>) -> ()
  memref.dealloc %buffer : memref<?xi64>
  return
}

// CHECK-NEXT: {"error":"ResourceExhausted",{{.*}}does not fit on the task's stack
func.func @deep_stack() {
  %task = dfops.spawn {
    %large = memref.alloca() : memref<1000000xi64>
    %any = memref.cast %large : memref<1000000xi64> to memref<?xi64>
    func.call @fill_and_fail(%any) : (memref<?xi64>) -> ()
  }
  dfops.join %task : !dfops.task
  return
}

func.func private @bump(%cell: memref<?xi64>, %x: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i64
  memref.store %x, %cell[%c0] : memref<?xi64>
  %y = memref.atomic_rmw addi %one, %cell[%c0] : (i64, memref<?xi64>) -> i64
  %z = memref.load %cell[%c0] : memref<?xi64>
  return %z : i64
}

// CHECK-NEXT: "data":[2000000]}
func.func @stack_in_loop() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 1000000 : index
  %zero = arith.constant 0 : i64
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%x = %zero) -> i64 {
    %fixed = memref.alloca() : memref<16xi64>
    %any = memref.cast %fixed : memref<16xi64> to memref<?xi64>
    %y = func.call @bump(%any, %x) : (memref<?xi64>, i64) -> i64
    %z = memref.alloca_scope -> i64 {
      %sized = memref.alloca(%n) : memref<?xi8>
      %view = memref.view %sized[%c0][%c1] : memref<?xi8> to memref<?xi64>
      %bumped = func.call @bump(%view, %y) : (memref<?xi64>, i64) -> i64
      memref.alloca_scope.return %bumped : i64
    }
    scf.yield %z : i64
  }
  return %sum : i64
}

// CHECK-NEXT: "data":[7,7,1]}
func.func @resized() -> tensor<3xi64> {
  %seven = arith.constant 7 : i64
  %one = arith.constant 1 : i64
  %c2 = arith.constant 2 : index
  %small = memref.alloc() : memref<2xi64>
  linalg.fill ins(%seven : i64) outs(%small : memref<2xi64>)
  %large = memref.realloc %small : memref<2xi64> to memref<3xi64>
  memref.store %one, %large[%c2] : memref<3xi64>
  %copy = bufferization.clone %large : memref<3xi64> to memref<3xi64>
  memref.dealloc %large : memref<3xi64>
  %all = bufferization.to_tensor %copy restrict : memref<3xi64> to tensor<3xi64>
  memref.dealloc %copy : memref<3xi64>
  return %all : tensor<3xi64>
}
