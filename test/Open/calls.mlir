// Function values, and calls of C and back.
// RUN: %run %s --keep-going --json --step=chosen --input=true --step=error_through_value --step=stored \
// RUN:   --step=sorted --step=error_in_callback --step=foreign_thread --step=tensor_to_c | FileCheck %s

func.func private @qsort(!llvm.ptr, i64, i64, (!llvm.ptr, !llvm.ptr) -> i32)
func.func private @pthread_create(!llvm.ptr, !llvm.ptr, (!llvm.ptr) -> !llvm.ptr, !llvm.ptr) -> i32
llvm.func @pthread_join(i64, !llvm.ptr) -> i32
func.func private @labs(i64) -> i64
// A memref's first field is a pointer to its elements.
func.func private @strlen(tensor<4xi8>) -> i64

!step = (tensor<2xi64>) -> tensor<2xi64>

func.func private @double(%x: tensor<2xi64>) -> tensor<2xi64> {
  %y = arith.addi %x, %x : tensor<2xi64>
  return %y : tensor<2xi64>
}
func.func private @square(%x: tensor<2xi64>) -> tensor<2xi64> {
  %y = arith.muli %x, %x : tensor<2xi64>
  return %y : tensor<2xi64>
}

// CHECK: "data":[9,16]}{{.*}}"data":[5]}
func.func @chosen(%which: i1) -> (tensor<2xi64>, i64) {
  %double = func.constant @double : !step
  %square = func.constant @square : !step
  %f = arith.select %which, %square, %double : !step
  %x = arith.constant dense<[3, 4]> : tensor<2xi64>
  %task = dfops.spawn -> tensor<2xi64> {
    %y = func.call_indirect %f(%x) : !step
    dfops.yield %y : tensor<2xi64>
  }
  %y = dfops.join %task : !dfops.task<tensor<2xi64>>
  %labs = func.constant @labs : (i64) -> i64
  %minus = arith.constant -5 : i64
  %z = func.call_indirect %labs(%minus) : (i64) -> i64
  return %y, %z : tensor<2xi64>, i64
}

func.func private @fail(%x: i64) -> i64 {
  %never = dfops.raise data_loss "through a value" -> i64
  return %never : i64
}
func.func private @apply(%f: (i64) -> i64, %x: i64) -> i64 {
  %y = func.call_indirect %f(%x) : (i64) -> i64
  return %y : i64
}

// CHECK-NEXT: "data":[1]}
func.func @error_through_value() -> i64 {
  %one = arith.constant 1 : i64
  %f = func.constant @fail : (i64) -> i64
  %x = dfops.try -> i64 {
    %y = func.call @apply(%f, %one) : ((i64) -> i64, i64) -> i64
    dfops.yield %y : i64
  } catch data_loss {
    dfops.yield %one : i64
  }
  return %x : i64
}

// CHECK-NEXT: "data":[6,8]}
func.func @stored() -> tensor<2xi64> {
  %jobs = dfops.queue "jobs" : !dfops.queue<[!step]>
  %double = func.constant @double : !step
  dfops.enqueue %jobs, %double : !dfops.queue<[!step]>
  %f = dfops.dequeue %jobs : !dfops.queue<[!step]>
  %x = arith.constant dense<[3, 4]> : tensor<2xi64>
  %y = func.call_indirect %f(%x) : !step
  return %y : tensor<2xi64>
}

// It counts its calls, which fails while the counter has no value.
func.func private @compare(%a: !llvm.ptr, %b: !llvm.ptr) -> i32 {
  %one = arith.constant 1 : i64
  %calls = dfops.var_handle "calls" : !dfops.var<i64>
  dfops.assign_add %calls, %one : !dfops.var<i64>
  %x = llvm.load %a : !llvm.ptr -> i32
  %y = llvm.load %b : !llvm.ptr -> i32
  %order = arith.subi %x, %y : i32
  return %order : i32
}

func.func private @sort() -> tensor<3xi32> {
  %mixed = arith.constant dense<[3, 1, 2]> : tensor<3xi32>
  %buffer = bufferization.to_buffer %mixed : tensor<3xi32> to memref<3xi32>
  %index = memref.extract_aligned_pointer_as_index %buffer : memref<3xi32> -> index
  %address = arith.index_cast %index : index to i64
  %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
  %three = arith.constant 3 : i64
  %four = arith.constant 4 : i64
  %compare = func.constant @compare : (!llvm.ptr, !llvm.ptr) -> i32
  func.call @qsort(%pointer, %three, %four, %compare) : (!llvm.ptr, i64, i64, (!llvm.ptr, !llvm.ptr) -> i32) -> ()
  %sorted = bufferization.to_tensor %buffer restrict : memref<3xi32> to tensor<3xi32>
  return %sorted : tensor<3xi32>
}

// CHECK-NEXT: "data":[1,2,3]}{{.*}}"data":[true]}
func.func @sorted() -> (tensor<3xi32>, i1) {
  %zero = arith.constant 0 : i64
  %calls = dfops.var_handle "calls" : !dfops.var<i64>
  dfops.assign %calls, %zero : !dfops.var<i64>
  %sorted = func.call @sort() : () -> tensor<3xi32>
  %count = dfops.read %calls : !dfops.var<i64>
  %counted = arith.cmpi sgt, %count, %zero : i64
  dfops.destroy %calls : !dfops.var<i64>
  return %sorted, %counted : tensor<3xi32>, i1
}

// CHECK-NEXT: {"error":"NotFound",{{.*}}variable \"calls\"
func.func @error_in_callback() -> tensor<3xi32> {
  %sorted = func.call @sort() : () -> tensor<3xi32>
  return %sorted : tensor<3xi32>
}

func.func private @greet(%same: !llvm.ptr) -> !llvm.ptr {
  %answer = arith.constant 42 : i64
  %mail = dfops.queue "mail" : !dfops.queue<[i64]>
  dfops.enqueue %mail, %answer : !dfops.queue<[i64]>
  return %same : !llvm.ptr
}

// CHECK-NEXT: "data":[42]}
func.func @foreign_thread() -> i64 {
  %one = arith.constant 1 : i64
  %null = llvm.mlir.zero : !llvm.ptr
  %place = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  %greet = func.constant @greet : (!llvm.ptr) -> !llvm.ptr
  %started = func.call @pthread_create(%place, %null, %greet, %null)
      : (!llvm.ptr, !llvm.ptr, (!llvm.ptr) -> !llvm.ptr, !llvm.ptr) -> i32
  %thread = llvm.load %place : !llvm.ptr -> i64
  %joined = llvm.call @pthread_join(%thread, %null) : (i64, !llvm.ptr) -> i32
  %mail = dfops.queue "mail" : !dfops.queue<[i64]>
  %x = dfops.dequeue %mail : !dfops.queue<[i64]>
  return %x : i64
}

// CHECK-NEXT: "data":[2]}
// CHECK-NOT: warning
func.func @tensor_to_c() -> i64 {
  %text = arith.constant dense<[104, 105, 0, 33]> : tensor<4xi8>
  %length = func.call @strlen(%text) : (tensor<4xi8>) -> i64
  return %length : i64
}
