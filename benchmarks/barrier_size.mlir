// The programs of barrier_size.py. A key and its components take 80 bytes.

!barrier = !dfops.barrier<i64, [i64, tensor<16xf32>]>

// Inserts `n` keys, 1,000 at a time, and with `drains` completes and takes them.
// Returns the number that are left incomplete.
func.func @main(%n: index, %drains: i1) -> index {
  %c0 = arith.constant 0 : index
  %batch = arith.constant 1000 : index
  %rows = arith.constant dense<1.0> : tensor<1000x16xf32>
  %b = dfops.barrier "b" : !barrier
  scf.for %first = %c0 to %n step %batch {
    %keys = tensor.generate {
    ^bb0(%i: index):
      %number = arith.addi %first, %i : index
      %key = arith.index_cast %number : index to i64
      tensor.yield %key : i64
    } : tensor<1000xi64>
    dfops.barrier_insert_many %b[1], %keys, %rows : !barrier, tensor<1000xi64>, tensor<1000x16xf32>
    scf.if %drains {
      dfops.barrier_insert_many %b[0], %keys, %keys : !barrier, tensor<1000xi64>, tensor<1000xi64>
      %taken:4 = dfops.barrier_take_many %b, %batch : !barrier
    }
  }
  %left = dfops.barrier_incomplete_size %b : !barrier
  return %left : index
}
