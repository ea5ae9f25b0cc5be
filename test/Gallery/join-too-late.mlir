// A second phase reverses the lock order of the first, which may still be running. The
// fix joins the first phase before the second starts.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %index = dfops.mutex "index"
  %table = dfops.mutex "table"
  %phases = dfops.var_handle "phases" : !dfops.var<i64>
  dfops.assign %phases, %zero : !dfops.var<i64>
  %load = dfops.spawn {
    dfops.critical_section %table {
      dfops.critical_section %index {
        dfops.assign_add %phases, %one : !dfops.var<i64>
      }
    }
  }
  %compact = dfops.spawn {
    dfops.critical_section %index {
      // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: tasks may deadlock in a lock-order cycle: mutex "index" -> mutex "table" -> mutex "index"
      dfops.critical_section %table {
        dfops.assign_add %phases, %one : !dfops.var<i64>
      }
    }
  }
  dfops.join %load : !dfops.task
  dfops.join %compact : !dfops.task
  %result = dfops.read %phases : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %index = dfops.mutex "index"
  %table = dfops.mutex "table"
  %phases = dfops.var_handle "phases" : !dfops.var<i64>
  dfops.assign %phases, %zero : !dfops.var<i64>
  %load = dfops.spawn {
    dfops.critical_section %table {
      dfops.critical_section %index {
        dfops.assign_add %phases, %one : !dfops.var<i64>
      }
    }
  }
  dfops.join %load : !dfops.task
  %compact = dfops.spawn {
    dfops.critical_section %index {
      dfops.critical_section %table {
        dfops.assign_add %phases, %one : !dfops.var<i64>
      }
    }
  }
  dfops.join %compact : !dfops.task
  %result = dfops.read %phases : !dfops.var<i64>
  return %result : i64
}
// FIXED: 2 : i64
