// A recursive walk takes the tree's mutex at every level. The fix takes it once,
// outside the recursion.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @depth(%levels: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %tree = dfops.mutex "tree"
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: this task already holds mutex "tree", which is not re-entrant
  %lock = dfops.mutex_lock %tree
  %is_leaf = arith.cmpi eq, %levels, %zero : i64
  %depth = scf.if %is_leaf -> i64 {
    scf.yield %zero : i64
  } else {
    %rest = arith.subi %levels, %one : i64
    %below = func.call @depth(%rest) : (i64) -> i64
    %here = arith.addi %below, %one : i64
    scf.yield %here : i64
  }
  dfops.consume_mutex_lock %lock
  return %depth : i64
}

func.func @main() -> i64 {
  %three = arith.constant 3 : i64
  %result = func.call @depth(%three) : (i64) -> i64
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @depth(%levels: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %is_leaf = arith.cmpi eq, %levels, %zero : i64
  %depth = scf.if %is_leaf -> i64 {
    scf.yield %zero : i64
  } else {
    %rest = arith.subi %levels, %one : i64
    %below = func.call @depth(%rest) : (i64) -> i64
    %here = arith.addi %below, %one : i64
    scf.yield %here : i64
  }
  return %depth : i64
}

func.func @main() -> i64 {
  %three = arith.constant 3 : i64
  %tree = dfops.mutex "tree"
  %lock = dfops.mutex_lock %tree
  %result = func.call @depth(%three) : (i64) -> i64
  dfops.consume_mutex_lock %lock
  return %result : i64
}
// FIXED: 3 : i64
