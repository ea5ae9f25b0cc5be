// A helper locks unless its caller has, and a caller says so wrongly.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c2 = arith.constant 2 : i64
  %n = dfops.var_handle "n" : !counter
  dfops.assign %n, %c0 : !counter
  %m = dfops.mutex "m"
  %yes = arith.constant true
  %no = arith.constant false
  %t = dfops.spawn {
    func.call @bump(%m, %n, %yes) : (!dfops.mutex, !counter, i1) -> ()  // bug
    func.call @bump(%m, %n, %no) : (!dfops.mutex, !counter, i1) -> ()  // fix
  }
  dfops.critical_section %m {
    func.call @bump(%m, %n, %yes) : (!dfops.mutex, !counter, i1) -> ()
  }
  dfops.join %t : !dfops.task
  %n_1 = dfops.read %n : !counter
  %holds1 = arith.cmpi eq, %n_1, %c2 : i64
  cf.assert %holds1, "n==2"
  return
}

func.func private @bump(%m: !dfops.mutex, %n: !counter, %isHeld: i1) {
  %c1 = arith.constant 1 : i64
  scf.if %isHeld {
    %n_1 = dfops.read %n : !counter
    %sum1 = arith.addi %n_1, %c1 : i64
    dfops.assign %n, %sum1 : !counter
  } else {
    dfops.critical_section %m {
      %n_2 = dfops.read %n : !counter
      %sum2 = arith.addi %n_2, %c1 : i64
      dfops.assign %n, %sum2 : !counter
    }
  }
  return
}
