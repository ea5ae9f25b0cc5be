// RUN: %exit dfops-run %s --keep-going --step=empty_batch --step=many_strings --step=scatter_nan \
// RUN:   | FileCheck %s

// CHECK: resource_exhausted: a batch for queue "q" cannot have 1099511627776 empty elements
func.func @empty_batch() {
  %n = arith.constant 1099511627776 : index
  %q = dfops.queue "q" : !dfops.queue<[tensor<0xf32>]>
  %batch = tensor.empty(%n) : tensor<?x0xf32>
  dfops.enqueue_many %q, %batch : !dfops.queue<[tensor<0xf32>]>, tensor<?x0xf32>
  return
}

// The size of their offsets wraps around to eight bytes.
// CHECK: resource_exhausted: out of memory
!strings = tensor<2305843009213693952x!dfops.string>
func.func @many_strings() -> !strings {
  %t = dfops.temporary_variable "t" : !dfops.temp<!strings>
  %x = dfops.destroy_temporary_variable %t : !dfops.temp<!strings>
  return %x : !strings
}

// As in TensorFlow, the old value stays unless the update compares better.
// CHECK-COUNT-2: [nan, 1.0, 0.0, -0.0] : tensor<4xf32>
!floats = !dfops.var<tensor<4xf32>>
func.func @scatter_nan() -> (tensor<4xf32>, tensor<4xf32>) {
  %old = arith.constant dense<[0x7FC00000, 1.0, 0.0, -0.0]> : tensor<4xf32>
  %new = arith.constant dense<[1.0, 0x7FC00000, -0.0, 0.0]> : tensor<4xf32>
  %all = arith.constant dense<[0, 1, 2, 3]> : tensor<4xi64>
  %v = dfops.var_handle "v" : !floats
  dfops.assign %v, %old : !floats
  dfops.scatter min %v, %all, %new : !floats, tensor<4xi64>, tensor<4xf32>
  %least = dfops.read %v : !floats
  dfops.scatter max %v, %all, %new : !floats, tensor<4xi64>, tensor<4xf32>
  %most = dfops.read %v : !floats
  return %least, %most : tensor<4xf32>, tensor<4xf32>
}

// RUN: dfops-run %s --step=high_rank 2>&1 | FileCheck %s --check-prefix=RANK
// RANK: {{^deep \[+7\]+$}}
func.func @high_rank() {
  %rank = arith.constant 100000 : index
  %one = arith.constant 1 : i64
  %seven = arith.constant dense<7> : tensor<1xi64>
  %task = dfops.spawn {
    %shape = tensor.splat %one[%rank] : tensor<?xi64>
    %deep = tensor.reshape %seven(%shape) : (tensor<1xi64>, tensor<?xi64>) -> tensor<*xi64>
    dfops.print "deep", %deep : tensor<*xi64>
  }
  dfops.join %task : !dfops.task
  return
}
