// The conformance cases cover each state of a barrier and a queue. These cover what only
// hand-written IR can say.
//
// RUN: %run %s --keep-going --step=integer_keys --step=string_keys --step=mixed_queue \
// RUN:   --step=string_queue --step=times_out | FileCheck %s

!by_number = !dfops.barrier<i64, [f32, tensor<2xi32>]>

// A closed barrier waits for the key that another task completes.
// CHECK: [-9223372036854775808, -9223372036854775808] : tensor<2xi64>
// CHECK-NEXT: [7, -8] : tensor<2xi64>
// CHECK-NEXT: [0.5, 1.5] : tensor<2xf32>
// CHECK-NEXT{LITERAL}: [[3, 4], [1, 2]] : tensor<2x2xi32>
// CHECK-NEXT: 2 : i64
func.func @integer_keys() -> (tensor<?xi64>, tensor<?xi64>, tensor<?xf32>, tensor<?x2xi32>, index) {
  %b = dfops.barrier "numbers" : !by_number
  %keys = arith.constant dense<[7, -8]> : tensor<2xi64>
  %floats = arith.constant dense<[0.5, 1.5]> : tensor<2xf32>
  dfops.barrier_insert_many %b[0], %keys, %floats : !by_number, tensor<2xi64>, tensor<2xf32>
  %incomplete = dfops.barrier_incomplete_size %b : !by_number
  dfops.barrier_close %b : !by_number
  %task = dfops.spawn {
    %reversed = arith.constant dense<[-8, 7]> : tensor<2xi64>
    %rows = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
    dfops.barrier_insert_many %b[1], %reversed, %rows : !by_number, tensor<2xi64>, tensor<2x2xi32>
  }
  %n = arith.constant 5 : index
  %taken:4 = dfops.barrier_take_many %b, %n {allow_small_batch, wait_for_incomplete} : !by_number
  dfops.join %task : !dfops.task
  return %taken#0, %taken#1, %taken#2, %taken#3, %incomplete
      : tensor<?xi64>, tensor<?xi64>, tensor<?xf32>, tensor<?x2xi32>, index
}

!by_name = !dfops.barrier<!dfops.string, [i1]>

// CHECK-NEXT: ["a key that is too long to be stored inline", "-12", "3", "é\"\0A"] : tensor<4x!dfops.string>
// CHECK-NEXT: "-12" : !dfops.string
func.func @string_keys() -> (tensor<?x!dfops.string>, !dfops.string) {
  %b = dfops.barrier "names" : !by_name
  %long = dfops.string_constant "a key that is too long to be stored inline" : !dfops.string
  %first = tensor.from_elements %long : tensor<1x!dfops.string>
  %ids = arith.constant dense<[-12, 3]> : tensor<2xi32>
  %spelled = dfops.to_string %ids : tensor<2xi32>
  %odd = dfops.string_constant ["é\"\n"] : tensor<1x!dfops.string>
  %keys = tensor.concat dim(0) %first, %spelled, %odd
      : (tensor<1x!dfops.string>, tensor<2x!dfops.string>, tensor<1x!dfops.string>) -> tensor<4x!dfops.string>
  %values = arith.constant dense<true> : tensor<4xi1>
  dfops.barrier_insert_many %b[0], %keys, %values : !by_name, tensor<4x!dfops.string>, tensor<4xi1>
  %n = dfops.barrier_ready_size %b : !by_name
  %indices, %taken, %c0 = dfops.barrier_take_many %b, %n : !by_name
  %one = arith.constant 1 : index
  %second = tensor.extract %taken[%one] : tensor<?x!dfops.string>
  dfops.print "keys", %spelled, %n : tensor<2x!dfops.string>, index
  return %taken, %second : tensor<?x!dfops.string>, !dfops.string
}

!mixed = !dfops.queue<[i8, tensor<?xf32>]>

// What stays in the queue is freed with the session.
// CHECK-NEXT: 1 : i8
// CHECK-NEXT: [1.0, 2.0] : tensor<2xf32>
// CHECK-NEXT: 2 : i64
func.func @mixed_queue() -> (i8, tensor<?xf32>, index) {
  %q = dfops.queue "mixed" : !mixed
  %tags = arith.constant dense<[1, 2]> : tensor<2xi8>
  %rows = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  dfops.enqueue_many %q, %tags, %rows : !mixed, tensor<2xi8>, tensor<2x2xf32>
  %tag, %row = dfops.dequeue %q : !mixed
  dfops.enqueue %q, %tag, %row : !mixed
  %size = dfops.queue_size %q : !mixed
  return %tag, %row, %size : i8, tensor<?xf32>, index
}

!files = !dfops.queue<[!dfops.string]>

// CHECK-NEXT: ["a.txt", "", "c.txt"] : tensor<3x!dfops.string>
// CHECK-NEXT: true : i1
func.func @string_queue() -> (tensor<?x!dfops.string>, i1) {
  %q = dfops.queue "files" {capacity = 1} : !files
  %task = dfops.spawn {
    %names = dfops.string_constant ["a.txt", "", "c.txt"] : tensor<3x!dfops.string>
    dfops.enqueue_many %q, %names : !files, tensor<3x!dfops.string>
    dfops.queue_close %q : !files
  }
  %n = arith.constant 10 : index
  %all = dfops.dequeue_up_to %q, %n : !files
  %closed = dfops.queue_is_closed %q : !files
  dfops.join %task : !dfops.task
  return %all, %closed : tensor<?x!dfops.string>, i1
}

// CHECK-NEXT: keys ["-12", "3"] 4
// CHECK-NEXT: containers.mlir:[[@LINE+7]]:14: error: deadline_exceeded: timed out waiting to take from barrier "names"
// CHECK-NEXT: %taken:3 = dfops.barrier_take
// CHECK: exit 1
func.func @times_out() {
  %b = dfops.barrier "names" : !by_name
  %n = arith.constant 1 : index
  %ms = arith.constant 5 : i64
  %taken:3 = dfops.barrier_take_many %b, %n timeout %ms : !by_name
  return
}
