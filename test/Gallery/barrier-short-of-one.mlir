// The coordinator waits for four arrivals, counting itself, but never arrives. The fix
// waits for the three workers only.
//
// RUN: %{split}
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
!arrivals = !dfops.barrier<i64, [i64]>

func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %barrier = dfops.barrier "arrivals" : !arrivals
  %pool = dfops.spawn {
    dfops.parallel %worker in %c3 {
      %id = arith.index_cast %worker : index to i64
      %key = tensor.from_elements %id : tensor<1xi64>
      dfops.barrier_insert_many %barrier[0], %key, %key : !arrivals, tensor<1xi64>, tensor<1xi64>
    }
  }
  // BUG-DAG: the main task waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} to take from barrier "arrivals"
  %indices, %keys, %ids = dfops.barrier_take_many %barrier, %c4 : !arrivals
  dfops.join %pool : !dfops.task
  %arrived = tensor.dim %keys, %c0 : tensor<?xi64>
  return %arrived : index
}
// BUG: exit 1

//--- fixed.mlir
!arrivals = !dfops.barrier<i64, [i64]>

func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %barrier = dfops.barrier "arrivals" : !arrivals
  %pool = dfops.spawn {
    dfops.parallel %worker in %c3 {
      %id = arith.index_cast %worker : index to i64
      %key = tensor.from_elements %id : tensor<1xi64>
      dfops.barrier_insert_many %barrier[0], %key, %key : !arrivals, tensor<1xi64>, tensor<1xi64>
    }
  }
  %indices, %keys, %ids = dfops.barrier_take_many %barrier, %c3 : !arrivals
  dfops.join %pool : !dfops.task
  %arrived = tensor.dim %keys, %c0 : tensor<?xi64>
  return %arrived : index
}
// FIXED: 3 : i64
