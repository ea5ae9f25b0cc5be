// The fast path looks at a guarded variable without its mutex. The fix drops the fast
// path and checks under the lock.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @instance() -> i64 {
  %hundred = arith.constant 100 : i64
  %mutex = dfops.mutex "singleton"
  %instance = dfops.var_handle "instance" guarded_by %mutex : !dfops.var<i64>
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: variable "instance" is used without its guard, mutex "singleton"
  %seen = dfops.is_initialized %instance : !dfops.var<i64>
  cf.cond_br %seen, ^fast, ^slow
^fast:
  %early = dfops.read %instance : !dfops.var<i64>
  return %early : i64
^slow:
  %lock = dfops.mutex_lock %mutex
  %exists = dfops.is_initialized %instance : !dfops.var<i64>
  scf.if %exists {
  } else {
    dfops.assign %instance, %hundred : !dfops.var<i64>
  }
  %value = dfops.read %instance : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %value : i64
}

func.func @main() -> i64 {
  %c2 = arith.constant 2 : index
  dfops.parallel %worker in %c2 {
    %shared = func.call @instance() : () -> i64
  }
  %result = func.call @instance() : () -> i64
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @instance() -> i64 {
  %hundred = arith.constant 100 : i64
  %mutex = dfops.mutex "singleton"
  %instance = dfops.var_handle "instance" guarded_by %mutex : !dfops.var<i64>
  %lock = dfops.mutex_lock %mutex
  %exists = dfops.is_initialized %instance : !dfops.var<i64>
  scf.if %exists {
  } else {
    dfops.assign %instance, %hundred : !dfops.var<i64>
  }
  %value = dfops.read %instance : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %value : i64
}

func.func @main() -> i64 {
  %c2 = arith.constant 2 : index
  dfops.parallel %worker in %c2 {
    %shared = func.call @instance() : () -> i64
  }
  %result = func.call @instance() : () -> i64
  return %result : i64
}
// FIXED: 100 : i64
