// A task fulfils its promise on a cache hit and forgets to on a miss. The fix fulfils
// it on both paths.
//
// RUN: %{split}
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
func.func @main() -> i64 {
  %one = arith.constant 1 : i64
  %cached = dfops.var_handle "cached" : !dfops.var<i64>
  %promise = dfops.promise : !dfops.promise<i64>
  %task = dfops.spawn {
    %is_hit = dfops.is_initialized %cached : !dfops.var<i64>
    scf.if %is_hit {
      dfops.fulfill %promise, %one : !dfops.promise<i64>
    }
  }
  // BUG-DAG: the main task waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} for a promise
  %hits = dfops.await %promise : !dfops.promise<i64>
  dfops.join %task : !dfops.task
  return %hits : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %cached = dfops.var_handle "cached" : !dfops.var<i64>
  %promise = dfops.promise : !dfops.promise<i64>
  %task = dfops.spawn {
    %is_hit = dfops.is_initialized %cached : !dfops.var<i64>
    scf.if %is_hit {
      dfops.fulfill %promise, %one : !dfops.promise<i64>
    } else {
      dfops.fulfill %promise, %zero : !dfops.promise<i64>
    }
  }
  %hits = dfops.await %promise : !dfops.promise<i64>
  dfops.join %task : !dfops.task
  return %hits : i64
}
// FIXED: 0 : i64
