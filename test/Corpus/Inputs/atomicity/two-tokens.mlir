// A queue that serves as a lock starts with two tokens.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %i2 = arith.constant 2 : index
  %n = dfops.var_handle "n" : !counter
  dfops.assign %n, %c0 : !counter
  %tokens = dfops.queue "tokens" : !queue
  dfops.enqueue %tokens, %c0 : !queue
  dfops.enqueue %tokens, %c0 : !queue  // bug
  dfops.parallel %w in %i2 {
    %token = dfops.dequeue %tokens : !queue
    %n_1 = dfops.read %n : !counter
    %sum1 = arith.addi %n_1, %c1 : i64
    dfops.assign %n, %sum1 : !counter
    dfops.enqueue %tokens, %token : !queue
  }
  %n_2 = dfops.read %n : !counter
  %holds1 = arith.cmpi eq, %n_2, %c2 : i64
  cf.assert %holds1, "n==2"
  return
}
