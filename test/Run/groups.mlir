// RUN: %run %s --keep-going --json --step=members --step=tree --step=member_fails --step=region_fails \
// RUN:   --step=inner_try --step=lends --step=moves_lock --step=sleeps --step=bad_sleep | FileCheck %s
// CHECK-NOT: warning

!count = !dfops.var<i64>

func.func private @counter() -> !count {
  %zero = arith.constant 0 : i64
  %v = dfops.new : !count
  dfops.assign %v, %zero : !count
  return %v : !count
}

// All 1,000 are alive at once.
// CHECK: "data":[499500]
func.func @members() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %n = arith.constant 1000 : i64
  %v = func.call @counter() : () -> !count
  %gate = dfops.promise : !dfops.promise
  dfops.task_group %group {
    scf.for %i = %zero to %n step %one : i64 {
      dfops.spawn in %group {
        dfops.await %gate : !dfops.promise
        dfops.assign_add %v, %i : !count
      }
    }
    dfops.fulfill %gate : !dfops.promise
  }
  %x = dfops.read %v : !count
  return %x : i64
}

func.func private @grow(%group: !dfops.group, %v: !count, %depth: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  dfops.assign_add %v, %one : !count
  %goes_on = arith.cmpi sgt, %depth, %zero : i64
  scf.if %goes_on {
    %less = arith.subi %depth, %one : i64
    dfops.spawn in %group {
      func.call @grow(%group, %v, %less) : (!dfops.group, !count, i64) -> ()
    }
    dfops.spawn in %group {
      func.call @grow(%group, %v, %less) : (!dfops.group, !count, i64) -> ()
    }
  }
  return
}

// Members start members, and end before them.
// CHECK-NEXT: "data":[2047]
func.func @tree() -> i64 {
  %depth = arith.constant 10 : i64
  %v = func.call @counter() : () -> !count
  dfops.task_group %group {
    func.call @grow(%group, %v, %depth) : (!dfops.group, !count, i64) -> ()
  }
  %x = dfops.read %v : !count
  return %x : i64
}

// CHECK-NEXT: "data":[7]
func.func @member_fails() -> i64 {
  %for_ever = arith.constant -1 : i64
  %x = dfops.try -> i64 {
    dfops.task_group %group {
      dfops.spawn in %group {
        dfops.sleep %for_ever
      }
      dfops.spawn in %group {
        dfops.raise data_loss "gone"
      }
      dfops.sleep %for_ever
    }
    dfops.yield %for_ever : i64
  } catch data_loss {
    %seven = arith.constant 7 : i64
    dfops.yield %seven : i64
  }
  return %x : i64
}

// CHECK-NEXT: {"error":"Unavailable","message":"{{.*}}the region
func.func @region_fails() {
  %for_ever = arith.constant -1 : i64
  %m = dfops.new : !dfops.mutex
  dfops.task_group %group {
    dfops.spawn in %group {
      dfops.critical_section %m {
        dfops.sleep %for_ever
      }
    }
    dfops.raise unavailable "the region"
  }
  return
}

// A member's error is the group's, and not that of a `try` around its spawn.
// CHECK-NEXT: {"error":"NotFound","message":"{{.*}}a member
func.func @inner_try() {
  %for_ever = arith.constant -1 : i64
  dfops.task_group %group {
    dfops.try {
      dfops.spawn in %group {
        dfops.raise not_found "a member"
      }
      dfops.sleep %for_ever
    } catch any {
    }
  }
  return
}

// CHECK-NEXT: "data":[2,4]
func.func @lends() -> tensor<2xi64> {
  %x = arith.constant dense<[1, 2]> : tensor<2xi64>
  %t = dfops.temporary_variable "t" : !dfops.temp<tensor<2xi64>>
  dfops.assign %t, %x : !dfops.temp<tensor<2xi64>>
  dfops.task_group %group {
    dfops.spawn in %group {
      dfops.assign_add %t, %x : !dfops.temp<tensor<2xi64>>
    }
  }
  %y = dfops.destroy_temporary_variable %t : !dfops.temp<tensor<2xi64>>
  return %y : tensor<2xi64>
}

// The mutex outlives its last handle.
// CHECK-NEXT: {"values":[]}
func.func @moves_lock() {
  dfops.task_group %group {
    %m = dfops.new : !dfops.mutex
    %lock = dfops.mutex_lock %m
    %n = dfops.new : !dfops.mutex
    %shared = dfops.mutex_lock %n {shared}
    dfops.spawn in %group {
      dfops.consume_mutex_lock %lock
      dfops.consume_mutex_lock %shared
    }
  }
  return
}

// CHECK-NEXT: {"values":[]}
func.func @sleeps() {
  %n = arith.constant 3 : index
  dfops.parallel %i in %n {
    %ms = arith.index_cast %i : index to i64
    dfops.sleep %ms
  }
  return
}

// CHECK-NEXT: {"error":"InvalidArgument",{{.*}}must be -1 or more
func.func @bad_sleep() {
  %ms = arith.constant -2 : i64
  dfops.sleep %ms
  return
}
