// An accessor returns the guarded variable itself, and the caller reads it after the
// lock has gone. The fix returns a snapshot.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @settings(%mutex: !dfops.mutex) -> !dfops.var<i64> {
  %lock = dfops.mutex_lock %mutex
  %settings = dfops.var_handle "settings" : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %settings : !dfops.var<i64>
}

func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "mutex"
  %settings = dfops.var_handle "settings" guarded_by %mutex : !dfops.var<i64>
  dfops.critical_section %mutex {
    dfops.assign %settings, %ten : !dfops.var<i64>
  }
  %escaped = func.call @settings(%mutex) : (!dfops.mutex) -> !dfops.var<i64>
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: variable "settings" is used without its guard, mutex "mutex"
  %result = dfops.read %escaped : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @settings(%mutex: !dfops.mutex) -> i64 {
  %lock = dfops.mutex_lock %mutex
  %settings = dfops.var_handle "settings" : !dfops.var<i64>
  %snapshot = dfops.read %settings : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %snapshot : i64
}

func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "mutex"
  %settings = dfops.var_handle "settings" guarded_by %mutex : !dfops.var<i64>
  dfops.critical_section %mutex {
    dfops.assign %settings, %ten : !dfops.var<i64>
  }
  %result = func.call @settings(%mutex) : (!dfops.mutex) -> i64
  return %result : i64
}
// FIXED: 10 : i64
