// Two tasks take the same two mutexes in opposite orders. The fix uses one order in
// both.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %cache = dfops.mutex "cache"
  %disk = dfops.mutex "disk"
  %writes = dfops.var_handle "writes" : !dfops.var<i64>
  dfops.assign %writes, %zero : !dfops.var<i64>
  %flusher = dfops.spawn {
    dfops.critical_section %cache {
      dfops.critical_section %disk {
        dfops.assign_add %writes, %one : !dfops.var<i64>
      }
    }
  }
  dfops.critical_section %disk {
    // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: tasks may deadlock in a lock-order cycle: mutex "disk" -> mutex "cache" -> mutex "disk"
    dfops.critical_section %cache {
      dfops.assign_add %writes, %one : !dfops.var<i64>
    }
  }
  dfops.join %flusher : !dfops.task
  %result = dfops.read %writes : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %cache = dfops.mutex "cache"
  %disk = dfops.mutex "disk"
  %writes = dfops.var_handle "writes" : !dfops.var<i64>
  dfops.assign %writes, %zero : !dfops.var<i64>
  %flusher = dfops.spawn {
    dfops.critical_section %cache {
      dfops.critical_section %disk {
        dfops.assign_add %writes, %one : !dfops.var<i64>
      }
    }
  }
  dfops.critical_section %cache {
    dfops.critical_section %disk {
      dfops.assign_add %writes, %one : !dfops.var<i64>
    }
  }
  dfops.join %flusher : !dfops.task
  %result = dfops.read %writes : !dfops.var<i64>
  return %result : i64
}
// FIXED: 2 : i64
