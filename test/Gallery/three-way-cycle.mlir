// Three tasks each hold one mutex and want the next, though no two of them disagree on
// an order. The fix turns the last pair round.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @use_both(%outer: !dfops.mutex, %inner: !dfops.mutex, %jobs: !dfops.var<i64>) {
  %one = arith.constant 1 : i64
  dfops.critical_section %outer {
    // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: tasks may deadlock in a lock-order cycle: mutex "c" -> mutex "a" -> mutex "b" -> mutex "c"
    dfops.critical_section %inner {
      dfops.assign_add %jobs, %one : !dfops.var<i64>
    }
  }
  return
}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %c = dfops.mutex "c"
  %jobs = dfops.var_handle "jobs" : !dfops.var<i64>
  dfops.assign %jobs, %zero : !dfops.var<i64>
  %first = dfops.spawn {
    func.call @use_both(%a, %b, %jobs) : (!dfops.mutex, !dfops.mutex, !dfops.var<i64>) -> ()
  }
  %second = dfops.spawn {
    func.call @use_both(%b, %c, %jobs) : (!dfops.mutex, !dfops.mutex, !dfops.var<i64>) -> ()
  }
  func.call @use_both(%c, %a, %jobs) : (!dfops.mutex, !dfops.mutex, !dfops.var<i64>) -> ()
  dfops.join %first : !dfops.task
  dfops.join %second : !dfops.task
  %result = dfops.read %jobs : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @use_both(%outer: !dfops.mutex, %inner: !dfops.mutex, %jobs: !dfops.var<i64>) {
  %one = arith.constant 1 : i64
  dfops.critical_section %outer {
    dfops.critical_section %inner {
      dfops.assign_add %jobs, %one : !dfops.var<i64>
    }
  }
  return
}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %c = dfops.mutex "c"
  %jobs = dfops.var_handle "jobs" : !dfops.var<i64>
  dfops.assign %jobs, %zero : !dfops.var<i64>
  %first = dfops.spawn {
    func.call @use_both(%a, %b, %jobs) : (!dfops.mutex, !dfops.mutex, !dfops.var<i64>) -> ()
  }
  %second = dfops.spawn {
    func.call @use_both(%b, %c, %jobs) : (!dfops.mutex, !dfops.mutex, !dfops.var<i64>) -> ()
  }
  func.call @use_both(%a, %c, %jobs) : (!dfops.mutex, !dfops.mutex, !dfops.var<i64>) -> ()
  dfops.join %first : !dfops.task
  dfops.join %second : !dfops.task
  %result = dfops.read %jobs : !dfops.var<i64>
  return %result : i64
}
// FIXED: 3 : i64
