// Workers go on to the second phase without a barrier.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c4 = arith.constant 4 : i64
  %a = dfops.var_handle "a" : !counter
  dfops.assign %a, %c0 : !counter
  %b = dfops.var_handle "b" : !counter
  dfops.assign %b, %c0 : !counter
  %arrived = dfops.var_handle "arrived" : !counter
  dfops.assign %arrived, %c0 : !counter
  %m = dfops.mutex "m"
  %t = dfops.spawn {
    %a_1 = dfops.read %a : !counter
    %sum1 = arith.addi %a_1, %c1 : i64
    dfops.assign %a, %sum1 : !counter
    func.call @meet(%m, %arrived) : (!dfops.mutex, !counter) -> ()
    %b_1 = dfops.read %b : !counter
    %sum2 = arith.addi %b_1, %c1 : i64
    dfops.assign %b, %sum2 : !counter
  }
  %b_2 = dfops.read %b : !counter
  %sum3 = arith.addi %b_2, %c1 : i64
  dfops.assign %b, %sum3 : !counter
  func.call @meet(%m, %arrived) : (!dfops.mutex, !counter) -> ()  // fix
  %a_2 = dfops.read %a : !counter
  %sum4 = arith.addi %a_2, %c1 : i64
  dfops.assign %a, %sum4 : !counter
  func.call @meet(%m, %arrived) : (!dfops.mutex, !counter) -> ()  // bug
  dfops.join %t : !dfops.task
  %a_3 = dfops.read %a : !counter
  %b_3 = dfops.read %b : !counter
  %sum5 = arith.addi %a_3, %b_3 : i64
  %holds1 = arith.cmpi eq, %sum5, %c4 : i64
  cf.assert %holds1, "a+b==4"
  return
}

func.func private @meet(%m: !dfops.mutex, %arrived: !counter) {
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  dfops.critical_section %m {
    dfops.assign_add %arrived, %c1 : !counter
  }
  %l = dfops.mutex_lock %m when {
    %arrived_1 = dfops.read %arrived : !counter
    %holds1 = arith.cmpi eq, %arrived_1, %c2 : i64
    dfops.yield %holds1 : i1
  }
  dfops.consume_mutex_lock %l
  return
}
