// An error path calls a function that locks what its caller holds.
!counter = !dfops.var<i64>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %failed = dfops.var_handle "failed" : !counter
  dfops.assign %failed, %c1 : !counter
  %m = dfops.mutex "m"
  %l = dfops.mutex_lock %m
  %seen = dfops.read %failed : !counter
  dfops.consume_mutex_lock %l  // fix
  %holds1 = arith.cmpi eq, %seen, %c1 : i64
  scf.if %holds1 {
    func.call @report(%m) : (!dfops.mutex) -> ()
  }
  dfops.consume_mutex_lock %l  // bug
  return
}

func.func private @report(%m: !dfops.mutex) {
  dfops.critical_section %m {
  }
  return
}
