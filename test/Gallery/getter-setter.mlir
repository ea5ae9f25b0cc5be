// A getter and a setter are each thread-safe, but set(get() + 1) is not. The fix holds
// an outer mutex across both calls.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @get(%mutex: !dfops.mutex, %field: !dfops.var<i64>) -> i64 {
  %lock = dfops.mutex_lock %mutex
  %value = dfops.read %field : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %value : i64
}

func.func private @set(%mutex: !dfops.mutex, %field: !dfops.var<i64>, %value: i64) {
  dfops.critical_section %mutex {
    // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: an update of variable "field" may be lost
    dfops.assign %field, %value : !dfops.var<i64>
  }
  return
}

func.func @main() -> i64 {
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %mutex = dfops.mutex "object"
  %field = dfops.var_handle "field" guarded_by %mutex : !dfops.var<i64>
  func.call @set(%mutex, %field, %zero) : (!dfops.mutex, !dfops.var<i64>, i64) -> ()
  dfops.parallel %worker in %c4 {
    %old = func.call @get(%mutex, %field) : (!dfops.mutex, !dfops.var<i64>) -> i64
    %new = arith.addi %old, %one : i64
    func.call @set(%mutex, %field, %new) : (!dfops.mutex, !dfops.var<i64>, i64) -> ()
  }
  %result = func.call @get(%mutex, %field) : (!dfops.mutex, !dfops.var<i64>) -> i64
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @get(%mutex: !dfops.mutex, %field: !dfops.var<i64>) -> i64 {
  %lock = dfops.mutex_lock %mutex
  %value = dfops.read %field : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %value : i64
}

func.func private @set(%mutex: !dfops.mutex, %field: !dfops.var<i64>, %value: i64) {
  dfops.critical_section %mutex {
    dfops.assign %field, %value : !dfops.var<i64>
  }
  return
}

func.func @main() -> i64 {
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %update = dfops.mutex "update"
  %mutex = dfops.mutex "object"
  %field = dfops.var_handle "field" guarded_by %mutex : !dfops.var<i64>
  func.call @set(%mutex, %field, %zero) : (!dfops.mutex, !dfops.var<i64>, i64) -> ()
  dfops.parallel %worker in %c4 {
    %lock = dfops.mutex_lock %update
    %old = func.call @get(%mutex, %field) : (!dfops.mutex, !dfops.var<i64>) -> i64
    %new = arith.addi %old, %one : i64
    func.call @set(%mutex, %field, %new) : (!dfops.mutex, !dfops.var<i64>, i64) -> ()
    dfops.consume_mutex_lock %lock
  }
  %result = func.call @get(%mutex, %field) : (!dfops.mutex, !dfops.var<i64>) -> i64
  return %result : i64
}
// FIXED: 4 : i64
