// The conformance cases cover the rules of the other queues, of accumulators and of staging areas.
// These cover what only hand-written IR can say.
//
// RUN: %run %s --keep-going --step=sorted_and_padded --step=shuffled --step=average \
// RUN:   --step=rows --step=staged --step=stuck | FileCheck %s

!ragged = !dfops.queue<[i64, tensor<?xi8>]>

// The batch is larger than the capacity, and the last one is short.
// CHECK: [1, 2, 3] : tensor<3xi64>
// CHECK-NEXT{LITERAL}: [[7, 0, 0], [7, 7, 0], [7, 7, 7]] : tensor<3x3xi8>
// CHECK-NEXT: [0] : tensor<1xi64>
func.func @sorted_and_padded() -> (tensor<?xi64>, tensor<?x?xi8>, tensor<?xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %q = dfops.priority_queue "ragged" {capacity = 2} : !ragged
  %task = dfops.spawn {
    %seven = arith.constant 7 : i8
    scf.for %i = %c0 to %c4 step %c1 {
      %length = arith.subi %c3, %i : index
      %priority = arith.index_cast %length : index to i64
      %row = tensor.splat %seven[%length] : tensor<?xi8>
      dfops.enqueue %q, %priority, %row : !ragged
    }
    dfops.queue_close %q : !ragged
  }
  %first:2 = dfops.dequeue_padded %q, %c3 : !ragged
  %last:2 = dfops.dequeue_padded %q, %c3 {allow_small_batch} : !ragged
  dfops.join %task : !dfops.task
  return %first#0, %first#1, %last#0 : tensor<?xi64>, tensor<?x?xi8>, tensor<?xi64>
}

!numbers = !dfops.queue<[i64]>

// A dequeue that times out does not change what later ones draw.
// CHECK-NEXT: [[DRAWN:\[., ., ., .\]]] : tensor<4xi64>
// CHECK-NEXT: [[DRAWN]] : tensor<4xi64>
func.func @shuffled() -> (tensor<?xi64>, tensor<?xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %all = arith.constant dense<[1, 2, 3, 4, 5, 6]> : tensor<6xi64>
  %a = dfops.shuffle_queue "shuffled"[%c0] {min_after_dequeue = 2, seed = 5} : !numbers
  %b = dfops.shuffle_queue "shuffled"[%c1] {min_after_dequeue = 2, seed = 5} : !numbers
  dfops.enqueue_many %a, %all : !numbers, tensor<6xi64>
  dfops.enqueue_many %b, %all : !numbers, tensor<6xi64>
  %x = dfops.try -> tensor<?xi64> {
    %five = dfops.dequeue_many %a, %c5 {timeout_ms = 0} : !numbers
    dfops.yield %five : tensor<?xi64>
  } catch deadline_exceeded {
    %four = dfops.dequeue_many %a, %c4 : !numbers
    dfops.yield %four : tensor<?xi64>
  }
  %y = dfops.dequeue_many %b, %c4 : !numbers
  return %x, %y : tensor<?xi64>, tensor<?xi64>
}

!mean = !dfops.accumulator<bf16>

// CHECK-NEXT: 1.5 : bf16
// CHECK-NEXT: 0 : i64
func.func @average() -> (bf16, index) {
  %c4 = arith.constant 4 : index
  %step = arith.constant 0 : i64
  %a = dfops.accumulator "mean" : !mean
  %task = dfops.spawn {
    dfops.parallel %i in %c4 {
      %number = arith.index_cast %i : index to i32
      %x = arith.sitofp %number : i32 to bf16
      dfops.accumulate %a, %x step %step : !mean, bf16
    }
  }
  %mean = dfops.accumulator_take %a, %c4 : !mean
  dfops.join %task : !dfops.task
  dfops.accumulate %a, %mean step %step : !mean, bf16
  %size = dfops.accumulator_size %a : !mean
  return %mean, %size : bf16, index
}

!rows = !dfops.accumulator<sparse tensor<9x2xf32>>

// What stays is freed with the session.
// CHECK-NEXT: [2, 8] : tensor<2xi64>
// CHECK-NEXT{LITERAL}: [[2.0, 4.0], [6.0, 8.0]] : tensor<2x2xf32>
// CHECK-NEXT: [9, 2] : tensor<2xi64>
func.func @rows() -> (tensor<?xi64>, tensor<?x2xf32>, tensor<?xi64>) {
  %c1 = arith.constant 1 : index
  %step = arith.constant 0 : i64
  %indices = arith.constant dense<[2, 8]> : tensor<2xi64>
  %shape = arith.constant dense<[9, 2]> : tensor<2xi64>
  %rows = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %a = dfops.accumulator "rows" {sum} : !rows
  dfops.accumulate_rows %a[%indices], %rows step %step : !rows, tensor<2xi64>, tensor<2x2xf32>
  dfops.accumulate_rows %a[%indices], %rows step %step shape(%shape : tensor<2xi64>)
      : !rows, tensor<2xi64>, tensor<2x2xf32>
  %taken:3 = dfops.accumulator_take %a, %c1 : !rows
  dfops.accumulator_set_step %a, %step : !rows
  dfops.accumulate_rows %a[%indices], %rows step %step : !rows, tensor<2xi64>, tensor<2x2xf32>
  return %taken#0, %taken#1, %taken#2 : tensor<?xi64>, tensor<?x2xf32>, tensor<?xi64>
}

!area = !dfops.staging<[i16, tensor<2xf32>]>

// An element without a key goes after the highest, and a position skips the gaps.
// CHECK-NEXT: 11 : i64
// CHECK-NEXT: [2.0, 4.0] : tensor<2xf32>
// CHECK-NEXT: -5 : i64
// CHECK-NEXT: -2 : i16
func.func @staged() -> (i64, tensor<2xf32>, i64, i16) {
  %c2 = arith.constant 2 : index
  %low = arith.constant -5 : i64
  %high = arith.constant 10 : i64
  %tag = arith.constant -2 : i16
  %x = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %s = dfops.staging_area "area" {memory_limit = 30} : !area
  %task = dfops.spawn {
    %y = arith.addf %x, %x : tensor<2xf32>
    dfops.stage %s[%high], %tag, %x : !area, i16, tensor<2xf32>
    dfops.stage %s[%low], %tag, %x : !area, i16, tensor<2xf32>
    dfops.stage %s, %tag, %y : !area, i16, tensor<2xf32>
    dfops.stage %s[%low], %tag components [0] : !area, i16
  }
  %third, %y = dfops.staging_peek %s at %c2 components [1] : !area
  %first, %taken = dfops.unstage %s components [0] : !area
  dfops.join %task : !dfops.task
  return %third, %y, %first, %taken : i64, tensor<2xf32>, i64, i16
}

// CHECK: error: aborted: deadlock
// CHECK-DAG: to take from accumulator "mean"
// CHECK-DAG: to take from staging area "area"
// CHECK: exit 1
func.func @stuck() {
  %c1 = arith.constant 1 : index
  %absent = arith.constant 99 : i64
  %a = dfops.accumulator "mean" : !mean
  %s = dfops.staging_area "area" {memory_limit = 30} : !area
  %task = dfops.spawn {
    %mean = dfops.accumulator_take %a, %c1 : !mean
  }
  %taken:3 = dfops.unstage %s[%absent] : !area
  dfops.join %task : !dfops.task
  return
}
