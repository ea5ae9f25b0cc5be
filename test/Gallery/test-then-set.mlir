// A home-made lock tests a flag and then sets it, so two tasks may both win. The fix
// elects the winner with one atomic step.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %taken = dfops.var_handle "taken" : !dfops.var<i64>
  %winners = dfops.var_handle "winners" : !dfops.var<i64>
  dfops.assign %taken, %zero : !dfops.var<i64>
  dfops.assign %winners, %zero : !dfops.var<i64>
  dfops.parallel %worker in %c4 {
    %seen = dfops.read %taken : !dfops.var<i64>
    %is_free = arith.cmpi eq, %seen, %zero : i64
    scf.if %is_free {
      // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: an update of variable "taken" may be lost
      dfops.assign %taken, %one : !dfops.var<i64>
      dfops.assign_add %winners, %one : !dfops.var<i64>
    }
  }
  %result = dfops.read %winners : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %taken = dfops.var_handle "taken" : !dfops.var<i64>
  %winners = dfops.var_handle "winners" : !dfops.var<i64>
  dfops.assign %taken, %zero : !dfops.var<i64>
  dfops.assign %winners, %zero : !dfops.var<i64>
  dfops.parallel %worker in %c4 {
    %seen = dfops.fetch_add %taken, %one : !dfops.var<i64>
    %is_free = arith.cmpi eq, %seen, %zero : i64
    scf.if %is_free {
      dfops.assign_add %winners, %one : !dfops.var<i64>
    }
  }
  %result = dfops.read %winners : !dfops.var<i64>
  return %result : i64
}
// FIXED: 1 : i64
