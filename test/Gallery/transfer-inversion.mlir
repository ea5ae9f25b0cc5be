// A transfer locks its source and then its target, and two run in opposite directions.
// The fix compares the account numbers and locks the lower first.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func private @transfer(%from: index, %to: index, %amount: i64) {
  %source = dfops.mutex "account"[%from]
  %target = dfops.mutex "account"[%to]
  %outer = dfops.mutex_lock %source
  // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: tasks may deadlock in a lock-order cycle: mutex "account"[1] -> mutex "account"[0] -> mutex "account"[1]
  %inner = dfops.mutex_lock %target
  %debited = dfops.var_handle "balance"[%from] : !dfops.var<i64>
  %credited = dfops.var_handle "balance"[%to] : !dfops.var<i64>
  dfops.assign_sub %debited, %amount : !dfops.var<i64>
  dfops.assign_add %credited, %amount : !dfops.var<i64>
  dfops.consume_mutex_lock %inner
  dfops.consume_mutex_lock %outer
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ten = arith.constant 10 : i64
  %fifty = arith.constant 50 : i64
  %hundred = arith.constant 100 : i64
  %alice = dfops.var_handle "balance"[%c0] : !dfops.var<i64>
  %bob = dfops.var_handle "balance"[%c1] : !dfops.var<i64>
  dfops.assign %alice, %hundred : !dfops.var<i64>
  dfops.assign %bob, %hundred : !dfops.var<i64>
  %task = dfops.spawn {
    func.call @transfer(%c0, %c1, %fifty) : (index, index, i64) -> ()
  }
  func.call @transfer(%c1, %c0, %ten) : (index, index, i64) -> ()
  dfops.join %task : !dfops.task
  %result = dfops.read %alice : !dfops.var<i64>
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
func.func private @transfer(%from: index, %to: index, %amount: i64) {
  %source = dfops.mutex "account"[%from]
  %target = dfops.mutex "account"[%to]
  %ascending = arith.cmpi ult, %from, %to : index
  %first, %second = scf.if %ascending -> (!dfops.mutex, !dfops.mutex) {
    scf.yield %source, %target : !dfops.mutex, !dfops.mutex
  } else {
    scf.yield %target, %source : !dfops.mutex, !dfops.mutex
  }
  %outer = dfops.mutex_lock %first
  %inner = dfops.mutex_lock %second
  %debited = dfops.var_handle "balance"[%from] : !dfops.var<i64>
  %credited = dfops.var_handle "balance"[%to] : !dfops.var<i64>
  dfops.assign_sub %debited, %amount : !dfops.var<i64>
  dfops.assign_add %credited, %amount : !dfops.var<i64>
  dfops.consume_mutex_lock %inner
  dfops.consume_mutex_lock %outer
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ten = arith.constant 10 : i64
  %fifty = arith.constant 50 : i64
  %hundred = arith.constant 100 : i64
  %alice = dfops.var_handle "balance"[%c0] : !dfops.var<i64>
  %bob = dfops.var_handle "balance"[%c1] : !dfops.var<i64>
  dfops.assign %alice, %hundred : !dfops.var<i64>
  dfops.assign %bob, %hundred : !dfops.var<i64>
  %task = dfops.spawn {
    func.call @transfer(%c0, %c1, %fifty) : (index, index, i64) -> ()
  }
  func.call @transfer(%c1, %c0, %ten) : (index, index, i64) -> ()
  dfops.join %task : !dfops.task
  %result = dfops.read %alice : !dfops.var<i64>
  return %result : i64
}
// FIXED: 60 : i64
