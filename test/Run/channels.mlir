// RUN: %run %s --keep-going --json --step=rendezvous --step=no_taker --step=batches --step=signals \
// RUN:   --step=replies --step=latest --step=fresh --step=chain --step=barrier --step=readers \
// RUN:   --step=writer_holds_back | FileCheck %s
// CHECK-NOT: warning

// A checkpoint leaves out what holds handles.
// RUN: dfops-run %s --step=replies --step=latest --save=%t
// RUN: dfops-run %s --restore=%t --step=replies | FileCheck %s --check-prefix=RESTORED
// RESTORED: 7 : i64

!q = !dfops.queue<[i64]>

// The enqueue has not returned while nobody takes, so the flag is still 0.
// CHECK: "data":[0]}{{.*}}"data":[0]}{{.*}}"data":[7]}
func.func @rendezvous() -> (index, i64, i64) {
  %zero = arith.constant 0 : i64
  %seven = arith.constant 7 : i64
  %q = dfops.new {capacity = 0} : !q
  %sent = dfops.new : !dfops.var<i64>
  dfops.assign %sent, %zero : !dfops.var<i64>
  %t = dfops.spawn {
    dfops.enqueue %q, %seven : !q
    dfops.assign %sent, %seven : !dfops.var<i64>
  }
  %size = dfops.queue_size %q : !q
  %flag = dfops.read %sent : !dfops.var<i64>
  %x = dfops.dequeue %q : !q
  dfops.join %t : !dfops.task
  return %size, %flag, %x : index, i64, i64
}

// CHECK-NEXT: {"error":"DeadlineExceeded",{{.*}}to hand over to a queue made at
func.func @no_taker() {
  %seven = arith.constant 7 : i64
  %q = dfops.new {capacity = 0} : !q
  dfops.enqueue %q, %seven {timeout_ms = 1} : !q
  return
}

// CHECK-NEXT: "data":[1,2]}{{.*}}"data":[3]}
func.func @batches() -> (tensor<?xi64>, tensor<?xi64>) {
  %two = arith.constant 2 : index
  %xs = arith.constant dense<[1, 2, 3]> : tensor<3xi64>
  %q = dfops.new {capacity = 0} : !q
  %t = dfops.spawn {
    dfops.enqueue_many %q, %xs : !q, tensor<3xi64>
    dfops.queue_close %q : !q
  }
  %a = dfops.dequeue_many %q, %two : !q
  %b = dfops.dequeue_up_to %q, %two : !q
  dfops.join %t : !dfops.task
  return %a, %b : tensor<?xi64>, tensor<?xi64>
}

// CHECK-NEXT: "data":[1]}
func.func @signals() -> index {
  %q = dfops.queue "signals" : !dfops.queue<[]>
  dfops.enqueue %q : !dfops.queue<[]>
  dfops.enqueue %q : !dfops.queue<[]>
  dfops.dequeue %q : !dfops.queue<[]>
  %n = dfops.queue_size %q : !dfops.queue<[]>
  return %n : index
}

!mail = !dfops.queue<[!q, !dfops.promise<i64>]>

// One pair is left in the queue when the session ends.
// CHECK-NEXT: "data":[7]}{{.*}}"data":[7]}
func.func @replies() -> (i64, i64) {
  %seven = arith.constant 7 : i64
  %mail = dfops.queue "mail" : !mail
  %named = dfops.queue "a reply" : !q
  %fresh = dfops.new : !q
  %p = dfops.promise : !dfops.promise<i64>
  dfops.enqueue %mail, %fresh, %p : !mail
  dfops.enqueue %mail, %named, %p : !mail
  %to, %promised = dfops.dequeue %mail : !mail
  dfops.enqueue %to, %seven : !q
  dfops.fulfill %promised, %seven : !dfops.promise<i64>
  %x = dfops.dequeue %fresh : !q
  %y = dfops.await %p : !dfops.promise<i64>
  return %x, %y : i64, i64
}

// CHECK-NEXT: "data":[3]}
func.func @latest() -> i64 {
  %three = arith.constant 3 : i64
  %slot = dfops.var_handle "slot" : !dfops.var<!q>
  %old = dfops.new : !q
  %new = dfops.new : !q
  dfops.assign %slot, %old : !dfops.var<!q>
  dfops.assign %slot, %new : !dfops.var<!q>
  %seen = dfops.read %slot : !dfops.var<!q>
  dfops.enqueue %seen, %three : !q
  %x = dfops.dequeue %new : !q
  return %x : i64
}

func.func private @make() -> !dfops.mutex {
  %m = dfops.new : !dfops.mutex
  return %m : !dfops.mutex
}

// CHECK-NEXT: {"values":[]}
func.func @fresh() {
  %a = func.call @make() : () -> !dfops.mutex
  %b = func.call @make() : () -> !dfops.mutex
  dfops.critical_section %a {
    dfops.critical_section %b {
    }
  }
  return
}

// Each round frees the queue of the one before.
// CHECK-NEXT: "data":[1000]}
func.func @chain() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %n = arith.constant 1000 : i64
  %first = dfops.new : !q
  dfops.enqueue %first, %zero : !q
  %last = scf.for %i = %zero to %n step %one iter_args(%from = %first) -> !q : i64 {
    %to = dfops.new : !q
    %x = dfops.dequeue %from : !q
    %y = arith.addi %x, %one : i64
    dfops.enqueue %to, %y : !q
    scf.yield %to : !q
  }
  %x = dfops.dequeue %last : !q
  return %x : i64
}

// CHECK-NEXT: "data":[5]}
func.func @barrier() -> tensor<?xi64> {
  %one = arith.constant 1 : index
  %keys = arith.constant dense<5> : tensor<1xi64>
  %b = dfops.new : !dfops.barrier<i64, [i64]>
  dfops.barrier_insert_many %b[0], %keys, %keys : !dfops.barrier<i64, [i64]>, tensor<1xi64>, tensor<1xi64>
  %taken:3 = dfops.barrier_take_many %b, %one : !dfops.barrier<i64, [i64]>
  return %taken#2 : tensor<?xi64>
}

// No reader leaves before all have entered.
// CHECK-NEXT: "data":[50]}
func.func @readers() -> i64 {
  %one = arith.constant 1 : i64
  %all = arith.constant 50 : i64
  %n = arith.constant 50 : index
  %m = dfops.mutex "rw"
  %v = dfops.var_handle "guarded" guarded_by %m : !dfops.var<i64>
  %inside = dfops.new : !dfops.var<i64>
  %full = dfops.promise : !dfops.promise
  dfops.assign %inside, %one : !dfops.var<i64>
  dfops.critical_section %m {
    dfops.assign %v, %all : !dfops.var<i64>
  }
  dfops.parallel %i in %n {
    dfops.critical_section %m {
      %wanted = dfops.read %v : !dfops.var<i64>
      %place = dfops.fetch_add %inside, %one : !dfops.var<i64>
      %last = arith.cmpi eq, %place, %wanted : i64
      scf.if %last {
        dfops.fulfill %full : !dfops.promise
      }
      dfops.await %full : !dfops.promise
    } {shared}
  }
  %x = dfops.critical_section %m -> i64 {
    %value = dfops.read %v : !dfops.var<i64>
    dfops.yield %value : i64
  } {shared}
  return %x : i64
}

// New readers get in only until the writer waits.
// CHECK-NEXT: {"values":[]}
func.func @writer_holds_back() {
  %m = dfops.new : !dfops.mutex
  %first = dfops.mutex_lock %m {shared}
  %writer = dfops.spawn {
    dfops.critical_section %m {
    }
  }
  %reader = dfops.spawn {
    scf.while : () -> () {
      %entered = dfops.try -> i1 {
        %lock = dfops.mutex_lock %m {shared, timeout_ms = 0}
        dfops.consume_mutex_lock %lock
        %true = arith.constant true
        dfops.yield %true : i1
      } catch deadline_exceeded {
        %false = arith.constant false
        dfops.yield %false : i1
      }
      scf.condition(%entered)
    } do {
      scf.yield
    }
  }
  dfops.join %reader : !dfops.task
  dfops.consume_mutex_lock %first
  dfops.join %writer : !dfops.task
  return
}
