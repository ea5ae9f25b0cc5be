// Opposite orders are safe under a common outer lock, but one task does not take it.
// The fix takes the gate there too.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @move(%from: !dfops.mutex, %to: !dfops.mutex) {
  %one = arith.constant 1 : i64
  %moves = dfops.var_handle "moves" : !dfops.var<i64>
  dfops.critical_section %from {
    // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: tasks may deadlock in a lock-order cycle: mutex "trash" -> mutex "home" -> mutex "trash"
    dfops.critical_section %to {
      dfops.assign_add %moves, %one : !dfops.var<i64>
    }
  }
  return
}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %gate = dfops.mutex "rename"
  %home = dfops.mutex "home"
  %trash = dfops.mutex "trash"
  %moves = dfops.var_handle "moves" : !dfops.var<i64>
  dfops.assign %moves, %zero : !dfops.var<i64>
  %task = dfops.spawn {
    dfops.critical_section %gate {
      func.call @move(%home, %trash) : (!dfops.mutex, !dfops.mutex) -> ()
    }
  }
  func.call @move(%trash, %home) : (!dfops.mutex, !dfops.mutex) -> ()
  dfops.join %task : !dfops.task
  %result = dfops.read %moves : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @move(%from: !dfops.mutex, %to: !dfops.mutex) {
  %one = arith.constant 1 : i64
  %moves = dfops.var_handle "moves" : !dfops.var<i64>
  dfops.critical_section %from {
    dfops.critical_section %to {
      dfops.assign_add %moves, %one : !dfops.var<i64>
    }
  }
  return
}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %gate = dfops.mutex "rename"
  %home = dfops.mutex "home"
  %trash = dfops.mutex "trash"
  %moves = dfops.var_handle "moves" : !dfops.var<i64>
  dfops.assign %moves, %zero : !dfops.var<i64>
  %task = dfops.spawn {
    dfops.critical_section %gate {
      func.call @move(%home, %trash) : (!dfops.mutex, !dfops.mutex) -> ()
    }
  }
  dfops.critical_section %gate {
    func.call @move(%trash, %home) : (!dfops.mutex, !dfops.mutex) -> ()
  }
  dfops.join %task : !dfops.task
  %result = dfops.read %moves : !dfops.var<i64>
  return %result : i64
}
// FIXED: 2 : i64
