// RUN: %run %s --keep-going --json --step=captures --step=moved_lock --step=siblings --step=sticky \
// RUN:   --step=outer_task --step=polling --step=many --step=join_timeout --step=condition \
// RUN:   --step=false_condition --step=relock --step=promise | FileCheck %s

!queue = !dfops.queue<[i64]>

// The parent overwrites its tensor before the task, which it holds up, reads it.
// CHECK: "data":[3,3]}{{.*}}"data":[4,3]}
func.func @captures() -> (tensor<?xindex>, tensor<?xindex>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %m = dfops.mutex "m"
  %x = tensor.splat %c3[%c2] : tensor<?xindex>
  %lock = dfops.mutex_lock %m
  %task = dfops.spawn -> tensor<?xindex> {
    dfops.critical_section %m {
    }
    dfops.yield %x : tensor<?xindex>
  }
  %edited = tensor.insert %c4 into %x[%c0] : tensor<?xindex>
  dfops.consume_mutex_lock %lock
  %seen = dfops.join %task : !dfops.task<tensor<?xindex>>
  return %seen, %edited : tensor<?xindex>, tensor<?xindex>
}

// Waiting for a lock that we gave away is no deadlock.
// CHECK-NEXT: {"values":[]}
func.func @moved_lock() {
  %m = dfops.mutex "m"
  %q = dfops.queue "empty" : !queue
  %lock = dfops.mutex_lock %m
  %task = dfops.spawn {
    dfops.try {
      %x = dfops.dequeue %q {timeout_ms = 5} : !queue
    } catch deadline_exceeded {
    }
    dfops.consume_mutex_lock %lock
  }
  dfops.critical_section %m {
  }
  dfops.join %task : !dfops.task
  return
}

func.func private @start_three() {
  %q = dfops.queue "empty" : !queue
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %for_ever = arith.constant 9223372036854775807 : index
  %blocked = dfops.spawn {
    %x = dfops.dequeue %q : !queue
  }
  %busy = dfops.spawn -> index {
    %x = scf.for %i = %c0 to %for_ever step %c1 iter_args(%a = %c1) -> index {
      %square = arith.muli %a, %a : index
      %b = arith.addi %square, %i : index
      scf.yield %b : index
    }
    dfops.yield %x : index
  }
  %failing = dfops.spawn {
    dfops.raise unavailable "the cause"
  }
  dfops.join %blocked : !dfops.task
  %x = dfops.join %busy : !dfops.task<index>
  dfops.join %failing : !dfops.task
  return
}

// The error cancels a wait and a loop, and the scope's handler takes it.
// CHECK-NEXT: "data":[true]
func.func @siblings() -> i1 {
  %false = arith.constant false
  %true = arith.constant true
  %caught = dfops.try -> i1 {
    func.call @start_three() : () -> ()
    dfops.yield %false : i1
  } catch unavailable {
    dfops.yield %true : i1
  }
  return %caught : i1
}

// No handler inside the cancelled scope stops the cancellation.
// CHECK-NEXT: {"error":"Unavailable"
func.func @sticky() {
  %q = dfops.queue "empty" : !queue
  %true = arith.constant true
  %stubborn = dfops.spawn {
    scf.while : () -> () {
      scf.condition(%true)
    } do {
      dfops.try {
        %x = dfops.dequeue %q : !queue
      } catch any {
      }
      scf.yield
    }
  }
  %failing = dfops.spawn {
    dfops.raise unavailable "the cause"
  }
  dfops.join %stubborn : !dfops.task
  dfops.join %failing : !dfops.task
  return
}

// The scope is the one around the spawn, not the one around the join.
// CHECK-NEXT: {"error":"Internal"
func.func @outer_task() {
  %task = dfops.spawn {
    dfops.raise internal "outside"
  }
  dfops.try {
    dfops.join %task : !dfops.task
  } catch any {
  }
  return
}

// All but the last index spin until the last has run.
// CHECK-NEXT: {"values":[]}
func.func @polling() {
  %n = arith.constant 70 : index
  %last = arith.constant 69 : index
  %true = arith.constant true
  %false = arith.constant false
  %waiting = dfops.var_handle "waiting" : !dfops.var<i1>
  dfops.assign %waiting, %true : !dfops.var<i1>
  dfops.parallel %i in %n {
    %is_last = arith.cmpi eq, %i, %last : index
    scf.if %is_last {
      dfops.assign %waiting, %false : !dfops.var<i1>
    }
    scf.while : () -> () {
      %again = dfops.read %waiting : !dfops.var<i1>
      scf.condition(%again)
    } do {
      scf.yield
    }
  }
  return
}

// CHECK-NEXT: "data":[499999500000]
func.func @many() -> index {
  %n = arith.constant 1000000 : index
  %zero = arith.constant 0 : index
  %sum = dfops.var_handle "sum" : !dfops.var<index>
  dfops.assign %sum, %zero : !dfops.var<index>
  dfops.parallel %i in %n {
    dfops.assign_add %sum, %i : !dfops.var<index>
  }
  %x = dfops.read %sum : !dfops.var<index>
  return %x : index
}

// CHECK-NEXT: {"error":"DeadlineExceeded",{{.*}}timed out waiting to join
func.func @join_timeout() {
  %q = dfops.queue "empty" : !queue
  %task = dfops.spawn {
    %x = dfops.dequeue %q : !queue
  }
  %ms = arith.constant 5 : i64
  dfops.join %task timeout %ms : !dfops.task
  return
}

// The tasks take turns, in the order of their indices.
// CHECK-NEXT: "data":[123456]
func.func @condition() -> index {
  %m = dfops.mutex "m"
  %turn = dfops.var_handle "turn" guarded_by %m : !dfops.var<index>
  %digits = dfops.var_handle "digits" guarded_by %m : !dfops.var<index>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c10 = arith.constant 10 : index
  dfops.critical_section %m {
    dfops.assign %turn, %c0 : !dfops.var<index>
    dfops.assign %digits, %c0 : !dfops.var<index>
  }
  dfops.parallel %i in %c7 {
    %lock = dfops.mutex_lock %m when {
      %now = dfops.read %turn : !dfops.var<index>
      %mine = arith.cmpi eq, %now, %i : index
      dfops.yield %mine : i1
    }
    %old = dfops.read %digits : !dfops.var<index>
    %shifted = arith.muli %old, %c10 : index
    %new = arith.addi %shifted, %i : index
    dfops.assign %digits, %new : !dfops.var<index>
    dfops.assign_add %turn, %c1 : !dfops.var<index>
    dfops.consume_mutex_lock %lock
  }
  %x = dfops.critical_section %m -> index {
    %y = dfops.read %digits : !dfops.var<index>
    dfops.yield %y : index
  }
  return %x : index
}

// CHECK-NEXT: {"error":"Aborted",{{.*}}for its condition on mutex \"m\"
func.func @false_condition() {
  %m = dfops.mutex "m"
  %false = arith.constant false
  dfops.try {
    %lock = dfops.mutex_lock %m when {
      dfops.yield %false : i1
    } {timeout_ms = 5}
    dfops.consume_mutex_lock %lock
  } catch deadline_exceeded {
    %lock = dfops.mutex_lock %m when {
      dfops.yield %false : i1
    }
    dfops.consume_mutex_lock %lock
  }
  return
}

// CHECK-NEXT: {"error":"Aborted",{{.*}}waits at {{.*}}:[[@LINE+4]]:5 to lock mutex \"member\"[0], held by itself since {{.*}}:[[@LINE+3]]:3"}
func.func @relock() {
  %m, %same = func.call @one_mutex_twice() : () -> (!dfops.mutex, !dfops.mutex)
  dfops.critical_section %m {
    dfops.critical_section %same {
    }
  }
  return
}

// The checks cannot know that the queue is empty.
func.func private @one_mutex_twice() -> (!dfops.mutex, !dfops.mutex) {
  %empty = dfops.queue "empty" : !dfops.queue<[i64]>
  %size = dfops.queue_size %empty : !dfops.queue<[i64]>
  %zero = arith.constant 0 : index
  %a = dfops.mutex "member"[%zero]
  %b = dfops.mutex "member"[%size]
  return %a, %b : !dfops.mutex, !dfops.mutex
}

// CHECK-NEXT: "data":[1.0,2.0]}{{.*}}"data":[1.0,2.0]}
func.func @promise() -> (tensor<2xf32>, tensor<2xf32>) {
  %p = dfops.promise : !dfops.promise<tensor<2xf32>>
  %task = dfops.spawn -> tensor<2xf32> {
    %x = dfops.await %p : !dfops.promise<tensor<2xf32>>
    dfops.yield %x : tensor<2xf32>
  }
  %value = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  dfops.fulfill %p, %value : !dfops.promise<tensor<2xf32>>
  %a = dfops.await %p : !dfops.promise<tensor<2xf32>>
  %b = dfops.join %task : !dfops.task<tensor<2xf32>>
  return %a, %b : tensor<2xf32>, tensor<2xf32>
}
