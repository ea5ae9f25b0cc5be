// The waiter asks for an exact count, which the workers can pass.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i2 = arith.constant 2 : index
  %done = dfops.var_handle "done" : !counter
  dfops.assign %done, %c0 : !counter
  %m = dfops.mutex "m"
  %t = dfops.spawn {
    dfops.parallel %w in %i2 {
      dfops.critical_section %m {
        dfops.assign_add %done, %c1 : !counter
      }
    }
  }
  %l = dfops.mutex_lock %m when {  // bug
    %done_1 = dfops.read %done : !counter  // bug
    %holds1 = arith.cmpi eq, %done_1, %c1 : i64  // bug
    dfops.yield %holds1 : i1  // bug
  }  // bug
  %l = dfops.mutex_lock %m when {  // fix
    %done_2 = dfops.read %done : !counter  // fix
    %holds2 = arith.cmpi sge, %done_2, %c1 : i64  // fix
    dfops.yield %holds2 : i1  // fix
  }  // fix
  dfops.consume_mutex_lock %l
  dfops.join %t : !dfops.task
  return
}
