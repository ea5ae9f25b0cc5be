// A log is found open under its lock, and written under the next.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c5 = arith.constant 5 : i64
  %open = dfops.var_handle "open" : !counter
  dfops.assign %open, %c1 : !counter
  %buffer = dfops.var_handle "buffer" : !counter
  dfops.assign %buffer, %c5 : !counter
  %m = dfops.mutex "m"
  %t = dfops.spawn {
    dfops.critical_section %m {
      dfops.assign %open, %c0 : !counter
      dfops.assign %buffer, %c0 : !counter
    }
  }
  %l = dfops.mutex_lock %m
  %isOpen = dfops.read %open : !counter
  dfops.consume_mutex_lock %l  // bug
  %holds1 = arith.cmpi eq, %isOpen, %c1 : i64
  scf.if %holds1 {
    dfops.critical_section %m {  // bug
      %buffer_1 = dfops.read %buffer : !counter
      %holds2 = arith.cmpi ne, %buffer_1, %c0 : i64
      cf.assert %holds2, "buffer!=0"
    }  // bug
  }
  dfops.consume_mutex_lock %l  // fix
  dfops.join %t : !dfops.task
  return
}
