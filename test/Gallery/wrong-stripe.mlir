// A worker locks its own bucket and writes to its neighbour's. The fix locks the bucket
// that it writes.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %worker in %c4 {
    %next = arith.addi %worker, %c1 : index
    %neighbour = arith.remui %next, %c4 : index
    %own = dfops.mutex "stripe"[%worker]
    %theirs = dfops.mutex "stripe"[%neighbour]
    %bucket = dfops.var_handle "bucket"[%neighbour] guarded_by %theirs : !dfops.var<i64>
    %value = arith.index_cast %worker : index to i64
    dfops.critical_section %own {
      // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: variable "bucket"[1] is used without its guard, mutex "stripe"[1]
      dfops.assign %bucket, %value : !dfops.var<i64>
    }
  }
  %stripe = dfops.mutex "stripe"[%c0]
  %bucket = dfops.var_handle "bucket"[%c0] : !dfops.var<i64>
  %lock = dfops.mutex_lock %stripe
  %result = dfops.read %bucket : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %worker in %c4 {
    %next = arith.addi %worker, %c1 : index
    %neighbour = arith.remui %next, %c4 : index
    %theirs = dfops.mutex "stripe"[%neighbour]
    %bucket = dfops.var_handle "bucket"[%neighbour] guarded_by %theirs : !dfops.var<i64>
    %value = arith.index_cast %worker : index to i64
    dfops.critical_section %theirs {
      dfops.assign %bucket, %value : !dfops.var<i64>
    }
  }
  %stripe = dfops.mutex "stripe"[%c0]
  %bucket = dfops.var_handle "bucket"[%c0] : !dfops.var<i64>
  %lock = dfops.mutex_lock %stripe
  %result = dfops.read %bucket : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %result : i64
}
// FIXED: 3 : i64
