// A task awaits a promise while it holds the mutex that the other side takes before
// fulfilling it. The fix awaits first.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "cache"
  %promise = dfops.promise : !dfops.promise<i64>
  %loader = dfops.spawn {
    dfops.critical_section %mutex {
      dfops.print "loading"
    }
    dfops.fulfill %promise, %ten : !dfops.promise<i64>
  }
  %lock = dfops.mutex_lock %mutex
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: this waits on a promise while it holds mutex "cache", which the other side needs
  %value = dfops.await %promise : !dfops.promise<i64>
  dfops.print "caching", %value : i64
  dfops.consume_mutex_lock %lock
  dfops.join %loader : !dfops.task
  return %value : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %ten = arith.constant 10 : i64
  %mutex = dfops.mutex "cache"
  %promise = dfops.promise : !dfops.promise<i64>
  %loader = dfops.spawn {
    dfops.critical_section %mutex {
      dfops.print "loading"
    }
    dfops.fulfill %promise, %ten : !dfops.promise<i64>
  }
  %value = dfops.await %promise : !dfops.promise<i64>
  %lock = dfops.mutex_lock %mutex
  dfops.print "caching", %value : i64
  dfops.consume_mutex_lock %lock
  dfops.join %loader : !dfops.task
  return %value : i64
}
// FIXED: 10 : i64
