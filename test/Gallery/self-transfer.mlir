// A transfer from an account to itself locks one mutex twice. The fix returns early
// when the two accounts are the same.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @transfer(%from: index, %to: index) -> i64 {
  %ten = arith.constant 10 : i64
  %source = dfops.mutex "account"[%from]
  %target = dfops.mutex "account"[%to]
  %outer = dfops.mutex_lock %source
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: this task already holds mutex "account"[3], which is not re-entrant
  %inner = dfops.mutex_lock %target
  dfops.consume_mutex_lock %inner
  dfops.consume_mutex_lock %outer
  return %ten : i64
}

func.func @main() -> i64 {
  %c3 = arith.constant 3 : index
  %moved = func.call @transfer(%c3, %c3) : (index, index) -> i64
  return %moved : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @transfer(%from: index, %to: index) -> i64 {
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %same = arith.cmpi eq, %from, %to : index
  cf.cond_br %same, ^nothing, ^move
^nothing:
  return %zero : i64
^move:
  %source = dfops.mutex "account"[%from]
  %target = dfops.mutex "account"[%to]
  %outer = dfops.mutex_lock %source
  %inner = dfops.mutex_lock %target
  dfops.consume_mutex_lock %inner
  dfops.consume_mutex_lock %outer
  return %ten : i64
}

func.func @main() -> i64 {
  %c3 = arith.constant 3 : index
  %moved = func.call @transfer(%c3, %c3) : (index, index) -> i64
  return %moved : i64
}
// FIXED: 0 : i64
