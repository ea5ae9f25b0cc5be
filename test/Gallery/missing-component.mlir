// Images are inserted into a barrier but their labels are not, so no key is ever ready.
// The fix inserts the labels.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
!examples = !dfops.barrier<i64, [f32, i32]>

func.func @main() -> tensor<?xi32> {
  %c1 = arith.constant 1 : index
  %key = arith.constant dense<7> : tensor<1xi64>
  %image = arith.constant dense<0.5> : tensor<1xf32>
  %barrier = dfops.barrier "examples" : !examples
  %loader = dfops.spawn {
    dfops.barrier_insert_many %barrier[0], %key, %image : !examples, tensor<1xi64>, tensor<1xf32>
  }
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: nothing inserts component 1 of barrier "examples", so no key can become ready
  %indices, %keys, %images, %labels = dfops.barrier_take_many %barrier, %c1 : !examples
  dfops.join %loader : !dfops.task
  return %labels : tensor<?xi32>
}
// BUG: exit 1

//--- fixed.mlir
!examples = !dfops.barrier<i64, [f32, i32]>

func.func @main() -> tensor<?xi32> {
  %c1 = arith.constant 1 : index
  %key = arith.constant dense<7> : tensor<1xi64>
  %image = arith.constant dense<0.5> : tensor<1xf32>
  %label = arith.constant dense<3> : tensor<1xi32>
  %barrier = dfops.barrier "examples" : !examples
  %loader = dfops.spawn {
    dfops.barrier_insert_many %barrier[0], %key, %image : !examples, tensor<1xi64>, tensor<1xf32>
    dfops.barrier_insert_many %barrier[1], %key, %label : !examples, tensor<1xi64>, tensor<1xi32>
  }
  %indices, %keys, %images, %labels = dfops.barrier_take_many %barrier, %c1 : !examples
  dfops.join %loader : !dfops.task
  return %labels : tensor<?xi32>
}
// FIXED: [3] : tensor<1xi32>
