// Several workers may find the instance missing, and each then builds its own. The fix
// tests and builds under a mutex.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @instance(%built: !dfops.var<i64>) -> i64 {
  %one = arith.constant 1 : i64
  %instance = dfops.var_handle "instance" : !dfops.var<i64>
  %exists = dfops.is_initialized %instance : !dfops.var<i64>
  cf.cond_br %exists, ^ready, ^build
^build:
  %serial = dfops.fetch_add %built, %one : !dfops.var<i64>
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: an update of variable "instance" may be lost
  dfops.assign %instance, %serial : !dfops.var<i64>
  cf.br ^ready
^ready:
  %value = dfops.read %instance : !dfops.var<i64>
  return %value : i64
}

func.func @main() -> (i64, i64) {
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %built = dfops.var_handle "built" : !dfops.var<i64>
  dfops.assign %built, %zero : !dfops.var<i64>
  dfops.parallel %worker in %c4 {
    %shared = func.call @instance(%built) : (!dfops.var<i64>) -> i64
  }
  %serial = func.call @instance(%built) : (!dfops.var<i64>) -> i64
  %count = dfops.read %built : !dfops.var<i64>
  return %serial, %count : i64, i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @instance(%built: !dfops.var<i64>) -> i64 {
  %one = arith.constant 1 : i64
  %instance = dfops.var_handle "instance" : !dfops.var<i64>
  %mutex = dfops.mutex "once"
  %lock = dfops.mutex_lock %mutex
  %exists = dfops.is_initialized %instance : !dfops.var<i64>
  cf.cond_br %exists, ^ready, ^build
^build:
  %serial = dfops.fetch_add %built, %one : !dfops.var<i64>
  dfops.assign %instance, %serial : !dfops.var<i64>
  cf.br ^ready
^ready:
  dfops.consume_mutex_lock %lock
  %value = dfops.read %instance : !dfops.var<i64>
  return %value : i64
}

func.func @main() -> (i64, i64) {
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %built = dfops.var_handle "built" : !dfops.var<i64>
  dfops.assign %built, %zero : !dfops.var<i64>
  dfops.parallel %worker in %c4 {
    %shared = func.call @instance(%built) : (!dfops.var<i64>) -> i64
  }
  %serial = func.call @instance(%built) : (!dfops.var<i64>) -> i64
  %count = dfops.read %built : !dfops.var<i64>
  return %serial, %count : i64, i64
}
// FIXED: 0 : i64
// FIXED-NEXT: 1 : i64
