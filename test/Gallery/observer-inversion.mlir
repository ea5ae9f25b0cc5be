// The model notifies the view under its own lock, while the view queries the model
// under its own. The fix notifies after releasing the model.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @notify_view() {
  %view = dfops.mutex "view"
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: tasks may deadlock in a lock-order cycle: mutex "model" -> mutex "view" -> mutex "model"
  dfops.critical_section %view {
    dfops.print "stale"
  }
  return
}

func.func private @query_model() -> i64 {
  %model = dfops.mutex "model"
  %value = dfops.var_handle "value" guarded_by %model : !dfops.var<i64>
  %lock = dfops.mutex_lock %model
  %current = dfops.read %value : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %current : i64
}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %model = dfops.mutex "model"
  %view = dfops.mutex "view"
  %value = dfops.var_handle "value" : !dfops.var<i64>
  dfops.critical_section %model {
    dfops.assign %value, %zero : !dfops.var<i64>
  }
  %painter = dfops.spawn {
    dfops.critical_section %view {
      %shown = func.call @query_model() : () -> i64
    }
  }
  dfops.critical_section %model {
    dfops.assign %value, %one : !dfops.var<i64>
    func.call @notify_view() : () -> ()
  }
  dfops.join %painter : !dfops.task
  %result = func.call @query_model() : () -> i64
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @notify_view() {
  %view = dfops.mutex "view"
  dfops.critical_section %view {
    dfops.print "stale"
  }
  return
}

func.func private @query_model() -> i64 {
  %model = dfops.mutex "model"
  %value = dfops.var_handle "value" guarded_by %model : !dfops.var<i64>
  %lock = dfops.mutex_lock %model
  %current = dfops.read %value : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %current : i64
}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %model = dfops.mutex "model"
  %view = dfops.mutex "view"
  %value = dfops.var_handle "value" : !dfops.var<i64>
  dfops.critical_section %model {
    dfops.assign %value, %zero : !dfops.var<i64>
  }
  %painter = dfops.spawn {
    dfops.critical_section %view {
      %shown = func.call @query_model() : () -> i64
    }
  }
  dfops.critical_section %model {
    dfops.assign %value, %one : !dfops.var<i64>
  }
  func.call @notify_view() : () -> ()
  dfops.join %painter : !dfops.task
  %result = func.call @query_model() : () -> i64
  return %result : i64
}
// FIXED: 1 : i64
