// A wait group's count rises in the task, and so maybe after the wait.
!counter = !dfops.var<i64>

func.func @main() {
  %c-1 = arith.constant -1 : i64
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %pending = dfops.var_handle "pending" : !counter
  dfops.assign %pending, %c0 : !counter
  %result = dfops.var_handle "result" : !counter
  %m = dfops.mutex "m"
  dfops.assign_add %pending, %c1 : !counter  // fix
  %t = dfops.spawn {
    dfops.critical_section %m {  // bug
      dfops.assign_add %pending, %c1 : !counter  // bug
    }  // bug
    dfops.assign %result, %c1 : !counter
    dfops.critical_section %m {
      dfops.assign_add %pending, %c-1 : !counter
    }
  }
  %l = dfops.mutex_lock %m when {
    %pending_1 = dfops.read %pending : !counter
    %holds1 = arith.cmpi eq, %pending_1, %c0 : i64
    dfops.yield %holds1 : i1
  }
  dfops.consume_mutex_lock %l
  %result_1 = dfops.read %result : !counter
  %holds2 = arith.cmpi eq, %result_1, %c1 : i64
  cf.assert %holds2, "result==1"
  dfops.join %t : !dfops.task
  return
}
