// One side of a barrier counts its keys from zero and the other from one, so they never
// meet. The fix uses the same key.
//
// RUN: %{split}
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
!pairs = !dfops.barrier<i64, [i64, i64]>

func.func @main() -> tensor<?xi64> {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %barrier = dfops.barrier "pairs" : !pairs
  %left = tensor.from_elements %zero : tensor<1xi64>
  %right = tensor.from_elements %one : tensor<1xi64>
  %task = dfops.spawn {
    dfops.barrier_insert_many %barrier[0], %left, %left : !pairs, tensor<1xi64>, tensor<1xi64>
  }
  dfops.barrier_insert_many %barrier[1], %right, %right : !pairs, tensor<1xi64>, tensor<1xi64>
  // BUG-DAG: the main task waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} to take from barrier "pairs"
  %indices, %keys, %lefts, %rights = dfops.barrier_take_many %barrier, %c1 : !pairs
  dfops.join %task : !dfops.task
  return %keys : tensor<?xi64>
}
// BUG: exit 1

//--- fixed.mlir
!pairs = !dfops.barrier<i64, [i64, i64]>

func.func @main() -> tensor<?xi64> {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %barrier = dfops.barrier "pairs" : !pairs
  %left = tensor.from_elements %zero : tensor<1xi64>
  %right = tensor.from_elements %zero : tensor<1xi64>
  %task = dfops.spawn {
    dfops.barrier_insert_many %barrier[0], %left, %left : !pairs, tensor<1xi64>, tensor<1xi64>
  }
  dfops.barrier_insert_many %barrier[1], %right, %right : !pairs, tensor<1xi64>, tensor<1xi64>
  %indices, %keys, %lefts, %rights = dfops.barrier_take_many %barrier, %c1 : !pairs
  dfops.join %task : !dfops.task
  return %keys : tensor<?xi64>
}
// FIXED: [0] : tensor<1xi64>
