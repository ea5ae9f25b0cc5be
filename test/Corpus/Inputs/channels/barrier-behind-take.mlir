// A component is inserted only after the take that needs it.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %i1 = arith.constant 1 : index
  %pairs = dfops.barrier "pairs" : !dfops.barrier<i64, [i64]>
  %keys = arith.constant dense<7> : tensor<1xi64>
  %go = dfops.queue "go" : !queue
  %t = dfops.spawn {
    %signal = dfops.dequeue %go : !queue
    dfops.barrier_insert_many %pairs[0], %keys, %keys : !dfops.barrier<i64, [i64]>, tensor<1xi64>, tensor<1xi64>
  }
  dfops.enqueue %go, %c0 : !queue  // fix
  %taken:3 = dfops.barrier_take_many %pairs, %i1 : !dfops.barrier<i64, [i64]>
  dfops.enqueue %go, %c0 : !queue  // bug
  dfops.join %t : !dfops.task
  return
}
