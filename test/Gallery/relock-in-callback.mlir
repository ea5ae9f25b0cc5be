// A listener is called under the registry's mutex, and calls back into the registry.
// The fix calls it after the release.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @listener() {
  %one = arith.constant 1 : i64
  %mutex = dfops.mutex "registry"
  %events = dfops.var_handle "events" : !dfops.var<i64>
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: this task already holds mutex "registry", which is not re-entrant
  dfops.critical_section %mutex {
    dfops.assign_add %events, %one : !dfops.var<i64>
  }
  return
}

func.func private @fire() {
  %one = arith.constant 1 : i64
  %mutex = dfops.mutex "registry"
  %events = dfops.var_handle "events" : !dfops.var<i64>
  dfops.critical_section %mutex {
    dfops.assign %events, %one : !dfops.var<i64>
    func.call @listener() : () -> ()
  }
  return
}

func.func @main() -> i64 {
  func.call @fire() : () -> ()
  %events = dfops.var_handle "events" : !dfops.var<i64>
  %result = dfops.read %events : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @listener() {
  %one = arith.constant 1 : i64
  %mutex = dfops.mutex "registry"
  %events = dfops.var_handle "events" : !dfops.var<i64>
  dfops.critical_section %mutex {
    dfops.assign_add %events, %one : !dfops.var<i64>
  }
  return
}

func.func private @fire() {
  %one = arith.constant 1 : i64
  %mutex = dfops.mutex "registry"
  %events = dfops.var_handle "events" : !dfops.var<i64>
  dfops.critical_section %mutex {
    dfops.assign %events, %one : !dfops.var<i64>
  }
  func.call @listener() : () -> ()
  return
}

func.func @main() -> i64 {
  func.call @fire() : () -> ()
  %events = dfops.var_handle "events" : !dfops.var<i64>
  %result = dfops.read %events : !dfops.var<i64>
  return %result : i64
}
// FIXED: 2 : i64
