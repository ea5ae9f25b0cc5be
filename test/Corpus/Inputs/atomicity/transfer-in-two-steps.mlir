// Money is in neither account between two critical sections.
!counter = !dfops.var<i64>

func.func @main() {
  %c-1 = arith.constant -1 : i64
  %c1 = arith.constant 1 : i64
  %c5 = arith.constant 5 : i64
  %c10 = arith.constant 10 : i64
  %from = dfops.var_handle "from" : !counter
  dfops.assign %from, %c5 : !counter
  %to = dfops.var_handle "to" : !counter
  dfops.assign %to, %c5 : !counter
  %m = dfops.mutex "m"
  %t = dfops.spawn {
    dfops.critical_section %m {
      dfops.assign_add %from, %c-1 : !counter
    }  // bug
    dfops.critical_section %m {  // bug
      dfops.assign_add %to, %c1 : !counter
    }
  }
  dfops.critical_section %m {
    %from_1 = dfops.read %from : !counter
    %to_1 = dfops.read %to : !counter
    %sum1 = arith.addi %from_1, %to_1 : i64
    %holds1 = arith.cmpi eq, %sum1, %c10 : i64
    cf.assert %holds1, "from+to==10"
  }
  dfops.join %t : !dfops.task
  return
}
