// A wait for a condition keeps a second mutex, which the signaller needs.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %ready = dfops.var_handle "ready" : !counter
  dfops.assign %ready, %c0 : !counter
  %outer = dfops.mutex "outer"
  %inner = dfops.mutex "inner"
  %t = dfops.spawn {
    dfops.critical_section %outer {
      dfops.critical_section %inner {
        dfops.assign %ready, %c1 : !counter
      }
    }
  }
  dfops.critical_section %outer {  // bug
    %l = dfops.mutex_lock %inner when {
      %ready_1 = dfops.read %ready : !counter
      %holds1 = arith.cmpi eq, %ready_1, %c1 : i64
      dfops.yield %holds1 : i1
    }
    dfops.consume_mutex_lock %l
  }  // bug
  dfops.join %t : !dfops.task
  return
}
