// RUN: %run %s --keep-going --json --step=each_kind --step=fair --step=meet --step=not_itself \
// RUN:   --step=closed --step=late_lock --step=cancelled --step=tensors --step=stuck | FileCheck %s
// RUN: dfops-run %s --step=meet --step=late_lock --step=cancelled --explore=200 | FileCheck %s --check-prefix=EXPLORED
// EXPLORED: 1 outcome

!q = !dfops.queue<[i64]>
!b = !dfops.barrier<i64, [i64]>

func.func private @choose(%in: !q, %out: !q, %p: !dfops.promise<i64>, %b: !b, %m: !dfops.mutex, %ms: i64) -> i64 {
  %x = dfops.select -> i64 case {
    %y = dfops.dequeue %in : !q
    dfops.yield %y : i64
  } case {
    %two = arith.constant 2 : i64
    dfops.enqueue %out, %two : !q
    dfops.yield %two : i64
  } case {
    %y = dfops.await %p : !dfops.promise<i64>
    dfops.yield %y : i64
  } case {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %taken:3 = dfops.barrier_take_many %b, %c1 : !b
    %y = tensor.extract %taken#2[%c0] : tensor<?xi64>
    dfops.yield %y : i64
  } case {
    %lock = dfops.mutex_lock %m
    cf.br ^release
  ^release:
    dfops.consume_mutex_lock %lock
    %five = arith.constant 5 : i64
    dfops.yield %five : i64
  } case {
    dfops.sleep %ms
    %six = arith.constant 6 : i64
    dfops.yield %six : i64
  } default {
    %seven = arith.constant 7 : i64
    dfops.yield %seven : i64
  }
  return %x : i64
}

// One case at a time can go on.
// CHECK: "data":[7,6,1,2,4,3,5]}
func.func @each_kind() -> tensor<7xi64> {
  %now = arith.constant 0 : i64
  %never = arith.constant -1 : i64
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %four = arith.constant dense<4> : tensor<1xi64>
  %in = dfops.new : !q
  %full = dfops.new {capacity = 0} : !q
  %roomy = dfops.new : !q
  %p = dfops.promise : !dfops.promise<i64>
  %kept = dfops.promise : !dfops.promise<i64>
  %b = dfops.new : !b
  %m = dfops.new : !dfops.mutex
  %lock = dfops.mutex_lock %m
  %t = dfops.spawn -> tensor<6xi64> {
    %0 = func.call @choose(%in, %full, %p, %b, %m, %never) : (!q, !q, !dfops.promise<i64>, !b, !dfops.mutex, i64) -> i64
    %1 = func.call @choose(%in, %full, %p, %b, %m, %now) : (!q, !q, !dfops.promise<i64>, !b, !dfops.mutex, i64) -> i64
    dfops.enqueue %in, %one : !q
    %2 = func.call @choose(%in, %full, %p, %b, %m, %never) : (!q, !q, !dfops.promise<i64>, !b, !dfops.mutex, i64) -> i64
    %3 = func.call @choose(%in, %roomy, %p, %b, %m, %never) : (!q, !q, !dfops.promise<i64>, !b, !dfops.mutex, i64) -> i64
    dfops.barrier_insert_many %b[0], %four, %four : !b, tensor<1xi64>, tensor<1xi64>
    %4 = func.call @choose(%in, %full, %p, %b, %m, %never) : (!q, !q, !dfops.promise<i64>, !b, !dfops.mutex, i64) -> i64
    dfops.fulfill %kept, %three : !dfops.promise<i64>
    %5 = func.call @choose(%in, %full, %kept, %b, %m, %never) : (!q, !q, !dfops.promise<i64>, !b, !dfops.mutex, i64) -> i64
    %all = tensor.from_elements %0, %1, %2, %3, %4, %5 : tensor<6xi64>
    dfops.yield %all : tensor<6xi64>
  }
  %first = dfops.join %t : !dfops.task<tensor<6xi64>>
  dfops.consume_mutex_lock %lock
  %x = func.call @choose(%in, %full, %p, %b, %m, %never) : (!q, !q, !dfops.promise<i64>, !b, !dfops.mutex, i64) -> i64
  %last = tensor.from_elements %x : tensor<1xi64>
  %all = tensor.concat dim(0) %first, %last : (tensor<6xi64>, tensor<1xi64>) -> tensor<7xi64>
  return %all : tensor<7xi64>
}

// Two cases that can always go on each get about half, whatever stands between them.
// CHECK-NEXT: "data":[true]}
func.func @fair() -> i1 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %n = arith.constant 10000 : i64
  %least = arith.constant 4500 : i64
  %width = arith.constant 1000 : i64
  %empty = dfops.new : !q
  %firsts = scf.for %i = %zero to %n step %one iter_args(%count = %zero) -> i64 : i64 {
    %x = dfops.select -> i64 case {
      dfops.sleep %zero
      dfops.yield %one : i64
    } case {
      dfops.sleep %zero
      dfops.yield %zero : i64
    } case {
      %y = dfops.dequeue %empty : !q
      dfops.yield %n : i64
    }
    %next = arith.addi %count, %x : i64
    scf.yield %next : i64
  }
  %above = arith.subi %firsts, %least : i64
  %is_fair = arith.cmpi ult, %above, %width : i64
  return %is_fair : i1
}

// Two tasks each offer to send and to receive on two queues. Every round is one meeting.
// CHECK-NEXT: "data":[0]}
func.func @meet() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %rounds = arith.constant 20 : i64
  %two = arith.constant 2 : index
  %a = dfops.new {capacity = 0} : !q
  %b = dfops.new {capacity = 0} : !q
  %balance = dfops.new : !dfops.var<i64>
  dfops.assign %balance, %zero : !dfops.var<i64>
  dfops.parallel %side in %two {
    scf.for %i = %zero to %rounds step %one : i64 {
      dfops.select case {
        dfops.enqueue %a, %i : !q
        dfops.assign_add %balance, %i : !dfops.var<i64>
      } case {
        dfops.enqueue %b, %i : !q
        dfops.assign_add %balance, %i : !dfops.var<i64>
      } case {
        %x = dfops.dequeue %a : !q
        dfops.assign_sub %balance, %x : !dfops.var<i64>
      } case {
        %x = dfops.dequeue %b : !q
        dfops.assign_sub %balance, %x : !dfops.var<i64>
      }
    }
  }
  %x = dfops.read %balance : !dfops.var<i64>
  return %x : i64
}

// CHECK-NEXT: "data":[-1]}
func.func @not_itself() -> i64 {
  %one = arith.constant 1 : i64
  %q = dfops.new {capacity = 0} : !q
  %x = dfops.select -> i64 case {
    dfops.enqueue %q, %one : !q
    dfops.yield %one : i64
  } case {
    %y = dfops.dequeue %q : !q
    dfops.yield %y : i64
  } case {
    dfops.sleep %one
    %late = arith.constant -1 : i64
    dfops.yield %late : i64
  }
  return %x : i64
}

// CHECK-NEXT: {"error":"OutOfRange","message":"{{.*}}select.mlir:[[@LINE+10]]:
func.func @closed() {
  %open = dfops.new : !q
  %q = dfops.new : !q
  %closer = dfops.spawn {
    dfops.queue_close %q : !q
  }
  dfops.select case {
    %x = dfops.dequeue %open : !q
  } case {
    %x = dfops.dequeue %q : !q
  }
  dfops.join %closer : !dfops.task
  return
}

// A lock that comes after another case has won is passed on.
// CHECK-NEXT: {"values":[]}
func.func @late_lock() {
  %three = arith.constant 3 : index
  %m = dfops.new : !dfops.mutex
  %p = dfops.promise : !dfops.promise
  %held = dfops.mutex_lock %m
  %others = dfops.spawn {
    dfops.parallel %i in %three {
      dfops.select case {
        %lock = dfops.mutex_lock %m
        dfops.consume_mutex_lock %lock
      } case {
        %lock = dfops.mutex_lock %m {shared}
        dfops.consume_mutex_lock %lock
      } case {
        dfops.await %p : !dfops.promise
      }
    }
  }
  dfops.fulfill %p : !dfops.promise
  dfops.consume_mutex_lock %held
  dfops.join %others : !dfops.task
  dfops.critical_section %m {
  } {timeout_ms = 0}
  return
}

// CHECK-NEXT: "data":[1]}
func.func @cancelled() -> index {
  %one = arith.constant 1 : i64
  %q = dfops.new : !q
  %other = dfops.new : !q
  dfops.try {
    %t = dfops.spawn {
      dfops.raise aborted "stop"
    }
    dfops.select case {
      %x = dfops.dequeue %q : !q
    } case {
      %x = dfops.dequeue %other : !q
    }
    dfops.join %t : !dfops.task
  } catch aborted {
  }
  dfops.enqueue %q, %one : !q
  %n = dfops.queue_size %q : !q
  return %n : index
}

!parcel = !dfops.queue<[tensor<?xi64>, tensor<2xi64>, !q, i128]>

// CHECK-NEXT: "data":[1,2]}{{.*}}"data":[9]}
func.func @tensors() -> (tensor<?xi64>, i64) {
  %pair = arith.constant dense<[1, 2]> : tensor<2xi64>
  %any = tensor.cast %pair : tensor<2xi64> to tensor<?xi64>
  %wide = arith.constant 9 : i128
  %full = dfops.new {capacity = 0} : !parcel
  %roomy = dfops.new : !parcel
  %reply = dfops.new : !q
  dfops.select case {
    dfops.enqueue %full, %any, %pair, %reply, %wide : !parcel
  } case {
    dfops.enqueue %roomy, %any, %pair, %reply, %wide : !parcel
  }
  %got = dfops.select -> tensor<?xi64> case {
    %x:4 = dfops.dequeue %full : !parcel
    dfops.yield %x#0 : tensor<?xi64>
  } case {
    %x:4 = dfops.dequeue %roomy : !parcel
    %narrow = arith.trunci %x#3 : i128 to i64
    dfops.enqueue %x#2, %narrow : !q
    dfops.yield %x#0 : tensor<?xi64>
  }
  %y = dfops.dequeue %reply : !q
  return %got, %y : tensor<?xi64>, i64
}

// CHECK-NEXT: {"error":"Aborted",{{.*}}for one of its cases\n    at {{.*}} to dequeue from a queue made at {{.*}}\n    at {{.*}} for a promise"}
func.func @stuck() {
  %q = dfops.new : !q
  %p = dfops.promise : !dfops.promise
  dfops.select case {
    %x = dfops.dequeue %q : !q
  } case {
    dfops.await %p : !dfops.promise
  }
  return
}
