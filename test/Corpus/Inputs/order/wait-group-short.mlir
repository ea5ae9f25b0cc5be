// The parent waits for one of two workers.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c10 = arith.constant 10 : i64
  %c20 = arith.constant 20 : i64
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i2 = arith.constant 2 : index
  %sum = dfops.var_handle "sum" : !counter
  dfops.assign %sum, %c0 : !counter
  %done = dfops.queue "done" : !queue
  %t = dfops.spawn {
    dfops.parallel %w in %i2 {
      dfops.assign_add %sum, %c1 : !counter
      dfops.enqueue %done, %c0 : !queue
    }
  }
  scf.for %k = %i0 to %i1 step %i1 {  // bug
  scf.for %k = %i0 to %i2 step %i1 {  // fix
    %signal = dfops.dequeue %done : !queue
  }
  %sum_1 = dfops.read %sum : !counter
  %product1 = arith.muli %sum_1, %c10 : i64
  dfops.assign %sum, %product1 : !counter
  dfops.join %t : !dfops.task
  %sum_2 = dfops.read %sum : !counter
  %holds1 = arith.cmpi eq, %sum_2, %c20 : i64
  cf.assert %holds1, "sum==20"
  return
}
