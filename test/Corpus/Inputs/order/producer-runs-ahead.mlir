// A producer does not wait for the consumer before its next round.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c4 = arith.constant 4 : i64
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i2 = arith.constant 2 : index
  %shared = dfops.var_handle "shared" : !counter
  dfops.assign %shared, %c0 : !counter
  %ping = dfops.queue "ping" : !queue
  %pong = dfops.queue "pong" : !queue
  %t = dfops.spawn {
    scf.for %k = %i0 to %i2 step %i1 {
      %go = dfops.dequeue %ping : !queue
      %shared_1 = dfops.read %shared : !counter
      %sum1 = arith.addi %shared_1, %c1 : i64
      dfops.assign %shared, %sum1 : !counter
      dfops.enqueue %pong, %c0 : !queue
    }
  }
  scf.for %k = %i0 to %i2 step %i1 {
    %shared_2 = dfops.read %shared : !counter
    %sum2 = arith.addi %shared_2, %c1 : i64
    dfops.assign %shared, %sum2 : !counter
    dfops.enqueue %ping, %c0 : !queue
    %answer = dfops.dequeue %pong : !queue  // fix
  }
  dfops.join %t : !dfops.task
  %shared_3 = dfops.read %shared : !counter
  %holds1 = arith.cmpi eq, %shared_3, %c4 : i64
  cf.assert %holds1, "shared==4"
  return
}
