// A worker reports that it is done before its last write.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c10 = arith.constant 10 : i64
  %sum = dfops.var_handle "sum" : !counter
  dfops.assign %sum, %c0 : !counter
  %done = dfops.queue "done" : !queue
  %t = dfops.spawn {
    dfops.enqueue %done, %c0 : !queue  // bug
    dfops.assign_add %sum, %c1 : !counter
    dfops.enqueue %done, %c0 : !queue  // fix
  }
  %signal = dfops.dequeue %done : !queue
  %sum_1 = dfops.read %sum : !counter
  %product1 = arith.muli %sum_1, %c10 : i64
  dfops.assign %sum, %product1 : !counter
  dfops.join %t : !dfops.task
  %sum_2 = dfops.read %sum : !counter
  %holds1 = arith.cmpi eq, %sum_2, %c10 : i64
  cf.assert %holds1, "sum==10"
  return
}
