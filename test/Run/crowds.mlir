// So many tasks wait that most share a stack.
// RUN: %run %s --keep-going --step=values --step=failure --step=timeouts --step=values | FileCheck %s

!count = !dfops.var<i64>

// Each keeps a small tensor and a number across two waits. 3 * 2000 * 1999 / 2 + 2000 * 5
// CHECK-COUNT-2: 6007000 : i64
func.func @values() -> i64 {
  %n = arith.constant 2000 : index
  %last = arith.constant 1999 : i64
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %five = arith.constant 5 : i64
  %arrived = dfops.var_handle "arrived" : !count
  %total = dfops.var_handle "total" : !count
  dfops.assign %arrived, %zero : !count
  dfops.assign %total, %zero : !count
  %gate = dfops.promise : !dfops.promise<i64>
  dfops.parallel %i in %n {
    %x = arith.index_cast %i : index to i64
    %twice = arith.addi %x, %x : i64
    %pair = tensor.from_elements %x, %twice : tensor<2xi64>
    %before = dfops.fetch_add %arrived, %one : !count
    %is_last = arith.cmpi eq, %before, %last : i64
    scf.if %is_last {
      dfops.fulfill %gate, %five : !dfops.promise<i64>
    }
    %gift = dfops.await %gate : !dfops.promise<i64>
    dfops.sleep %one
    %side = arith.andi %before, %one : i64
    %other_side = arith.xori %side, %one : i64
    %j = arith.index_cast %side : i64 to index
    %k = arith.index_cast %other_side : i64 to index
    %a = tensor.extract %pair[%j] : tensor<2xi64>
    %b = tensor.extract %pair[%k] : tensor<2xi64>
    %both = arith.addi %a, %b : i64
    %all = arith.addi %both, %gift : i64
    dfops.assign_add %total, %all : !count
  }
  %sum = dfops.read %total : !count
  return %sum : i64
}

// The last to come fails, which cancels those that wait.
// CHECK: error: out_of_range
func.func @failure() {
  %n = arith.constant 2000 : index
  %last = arith.constant 1999 : i64
  %zero = arith.constant 0 : i64
  %hour = arith.constant 3600000 : i64
  %tickets = dfops.var_handle "tickets" : !count
  dfops.assign %tickets, %zero : !count
  dfops.parallel %i in %n {
    %ticket = dfops.count_up_to %tickets, %last : !count
    dfops.sleep %hour
  }
  return
}

// CHECK: error: deadline_exceeded: timed out waiting for a promise
func.func @timeouts() {
  %n = arith.constant 2000 : index
  %last = arith.constant 1999 : i64
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %arrived = dfops.var_handle "arrived" : !count
  dfops.assign %arrived, %zero : !count
  %gate = dfops.promise : !dfops.promise
  dfops.parallel %i in %n {
    %before = dfops.fetch_add %arrived, %one : !count
    %is_last = arith.cmpi eq, %before, %last : i64
    scf.if %is_last {
      dfops.await %gate timeout %one : !dfops.promise
      dfops.fulfill %gate : !dfops.promise
    }
    dfops.await %gate : !dfops.promise
  }
  return
}
