// The consumer waits on an inner monitor while it holds the outer one, through which
// the producer must pass. The fix waits without the outer lock.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %outer = dfops.mutex "outer"
  %inner = dfops.mutex "inner"
  %item = dfops.var_handle "item" guarded_by %inner : !dfops.var<i64>
  %producer = dfops.spawn {
    dfops.critical_section %outer {
      dfops.critical_section %inner {
        dfops.assign %item, %ten : !dfops.var<i64>
      }
    }
  }
  %outer_lock = dfops.mutex_lock %outer
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: this waits on mutex "inner" while it holds mutex "outer", which the other side needs
  %inner_lock = dfops.mutex_lock %inner when {
    %is_there = dfops.is_initialized %item : !dfops.var<i64>
    dfops.yield %is_there : i1
  }
  %result = dfops.read %item : !dfops.var<i64>
  dfops.consume_mutex_lock %inner_lock
  dfops.consume_mutex_lock %outer_lock
  dfops.join %producer : !dfops.task
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %outer = dfops.mutex "outer"
  %inner = dfops.mutex "inner"
  %item = dfops.var_handle "item" guarded_by %inner : !dfops.var<i64>
  %producer = dfops.spawn {
    dfops.critical_section %outer {
      dfops.critical_section %inner {
        dfops.assign %item, %ten : !dfops.var<i64>
      }
    }
  }
  %inner_lock = dfops.mutex_lock %inner when {
    %is_there = dfops.is_initialized %item : !dfops.var<i64>
    dfops.yield %is_there : i1
  }
  %result = dfops.read %item : !dfops.var<i64>
  dfops.consume_mutex_lock %inner_lock
  dfops.join %producer : !dfops.task
  return %result : i64
}
// FIXED: 10 : i64
