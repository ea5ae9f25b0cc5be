// An early return leaves the mutex locked. The fix releases it on that path too.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @lookup(%key: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "table"
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: lock is not always released
  %lock = dfops.mutex_lock %mutex
  %is_invalid = arith.cmpi slt, %key, %zero : i64
  cf.cond_br %is_invalid, ^invalid, ^found
^invalid:
  return %zero : i64
^found:
  dfops.consume_mutex_lock %lock
  return %ten : i64
}

func.func @main() -> (i64, i64) {
  %one = arith.constant 1 : i64
  %minus_one = arith.constant -1 : i64
  %miss = func.call @lookup(%minus_one) : (i64) -> i64
  %hit = func.call @lookup(%one) : (i64) -> i64
  return %miss, %hit : i64, i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @lookup(%key: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "table"
  %lock = dfops.mutex_lock %mutex
  %is_invalid = arith.cmpi slt, %key, %zero : i64
  cf.cond_br %is_invalid, ^invalid, ^found
^invalid:
  dfops.consume_mutex_lock %lock
  return %zero : i64
^found:
  dfops.consume_mutex_lock %lock
  return %ten : i64
}

func.func @main() -> (i64, i64) {
  %one = arith.constant 1 : i64
  %minus_one = arith.constant -1 : i64
  %miss = func.call @lookup(%minus_one) : (i64) -> i64
  %hit = func.call @lookup(%one) : (i64) -> i64
  return %miss, %hit : i64, i64
}
// FIXED: 0 : i64
// FIXED-NEXT: 10 : i64
