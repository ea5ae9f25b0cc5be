// Correct idioms draw no warning.
// RUN: dfops-opt %s --split-input-file --dfops-check --werror -o /dev/null

// Double-checked initialisation.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c42 = arith.constant 42 : i64
  %i3 = arith.constant 3 : index
  %ready = dfops.var_handle "ready" : !counter
  dfops.assign %ready, %c0 : !counter
  %data = dfops.var_handle "data" : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i3 {
    %ready_1 = dfops.read %ready : !counter
    %holds1 = arith.cmpi eq, %ready_1, %c0 : i64
    scf.if %holds1 {
      dfops.critical_section %m {
        %ready_2 = dfops.read %ready : !counter
        %holds2 = arith.cmpi eq, %ready_2, %c0 : i64
        scf.if %holds2 {
          dfops.assign %data, %c42 : !counter
          dfops.assign %ready, %c1 : !counter
        }
      }
    }
    %data_1 = dfops.read %data : !counter
    %holds3 = arith.cmpi eq, %data_1, %c42 : i64
    cf.assert %holds3, "data==42"
  }
  return
}

// -----

// A wait group of a size that is not constant.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c10 = arith.constant 10 : i64
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %sum = dfops.var_handle "sum" : !counter
  dfops.assign %sum, %c0 : !counter
  %done = dfops.queue "done" : !queue
  %n = func.call @count() : () -> index
  dfops.task_group %g {
    scf.for %k = %i0 to %n step %i1 {
      dfops.spawn in %g {
        dfops.assign_add %sum, %c1 : !counter
        dfops.enqueue %done, %c0 : !queue
      }
    }
    scf.for %k = %i0 to %n step %i1 {
      %s = dfops.dequeue %done : !queue
    }
    %sum_1 = dfops.read %sum : !counter
    %product1 = arith.muli %sum_1, %c10 : i64
    dfops.assign %sum, %product1 : !counter
  }
  return
}

// The checks do not know this number.
func.func private @count() -> index {
  %two = arith.constant dense<2> : tensor<index>
  %count = tensor.extract %two[] : tensor<index>
  return %count : index
}

// -----

// A wait group as a counter under a mutex.
!counter = !dfops.var<i64>

func.func @main() {
  %c-1 = arith.constant -1 : i64
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c10 = arith.constant 10 : i64
  %i2 = arith.constant 2 : index
  %sum = dfops.var_handle "sum" : !counter
  dfops.assign %sum, %c0 : !counter
  %pending = dfops.var_handle "pending" : !counter
  dfops.assign %pending, %c2 : !counter
  %m = dfops.mutex "m"
  %t = dfops.spawn {
    dfops.parallel %w in %i2 {
      dfops.assign_add %sum, %c1 : !counter
      dfops.critical_section %m {
        dfops.assign_add %pending, %c-1 : !counter
      }
    }
  }
  %l = dfops.mutex_lock %m when {
    %pending_1 = dfops.read %pending : !counter
    %holds1 = arith.cmpi eq, %pending_1, %c0 : i64
    dfops.yield %holds1 : i1
  }
  dfops.consume_mutex_lock %l
  %sum_1 = dfops.read %sum : !counter
  %product1 = arith.muli %sum_1, %c10 : i64
  dfops.assign %sum, %product1 : !counter
  dfops.join %t : !dfops.task
  return
}

// -----

// A queue of one slot as a lock, in a loop.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i2 = arith.constant 2 : index
  %n = dfops.var_handle "n" : !counter
  dfops.assign %n, %c0 : !counter
  %slot = dfops.queue "slot" {capacity = 1} : !queue
  %c = func.call @count() : () -> index
  dfops.parallel %w in %c {
    scf.for %k = %i0 to %i2 step %i1 {
      dfops.enqueue %slot, %c0 : !queue
      %n_1 = dfops.read %n : !counter
      %sum1 = arith.addi %n_1, %c1 : i64
      dfops.assign %n, %sum1 : !counter
      %x = dfops.dequeue %slot : !queue
    }
  }
  return
}

// The checks do not know this number.
func.func private @count() -> index {
  %two = arith.constant dense<2> : tensor<index>
  %count = tensor.extract %two[] : tensor<index>
  return %count : index
}

// -----

// A token that helpers take and give.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i2 = arith.constant 2 : index
  %n = dfops.var_handle "n" : !counter
  dfops.assign %n, %c0 : !counter
  %slot = dfops.queue "slot" : !queue
  dfops.enqueue %slot, %c0 : !queue
  %c = func.call @count() : () -> index
  dfops.parallel %w in %c {
    scf.for %k = %i0 to %i2 step %i1 {
      func.call @take(%slot) : (!queue) -> ()
      %n_1 = dfops.read %n : !counter
      %sum1 = arith.addi %n_1, %c1 : i64
      dfops.assign %n, %sum1 : !counter
      func.call @give(%slot) : (!queue) -> ()
    }
  }
  return
}

func.func private @take(%q: !queue) {
  %x = dfops.dequeue %q : !queue
  return
}

func.func private @give(%q: !queue) {
  %c0 = arith.constant 0 : i64
  dfops.enqueue %q, %c0 : !queue
  return
}

// The checks do not know this number.
func.func private @count() -> index {
  %two = arith.constant dense<2> : tensor<index>
  %count = tensor.extract %two[] : tensor<index>
  return %count : index
}

// -----

// The last reference cleans up after its critical section.
!counter = !dfops.var<i64>

func.func @main() {
  %c-1 = arith.constant -1 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c3 = arith.constant 3 : i64
  %i3 = arith.constant 3 : index
  %object = dfops.var_handle "object" : !counter
  dfops.assign %object, %c1 : !counter
  %refs = dfops.var_handle "refs" : !counter
  dfops.assign %refs, %c3 : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i3 {
    dfops.assign_add %object, %c1 : !counter
    %l = dfops.mutex_lock %m
    %n = dfops.read %refs : !counter
    %sum1 = arith.addi %n, %c-1 : i64
    dfops.assign %refs, %sum1 : !counter
    dfops.consume_mutex_lock %l
    %holds1 = arith.cmpi eq, %n, %c1 : i64
    scf.if %holds1 {
      %object_1 = dfops.read %object : !counter
      %product1 = arith.muli %object_1, %c2 : i64
      dfops.assign %object, %product1 : !counter
      dfops.destroy %object : !counter
    }
  }
  return
}

// -----

// The last reference cleans up inside its critical section.
!counter = !dfops.var<i64>

func.func @main() {
  %c-1 = arith.constant -1 : i64
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  %i3 = arith.constant 3 : index
  %object = dfops.var_handle "object" : !counter
  dfops.assign %object, %c1 : !counter
  %refs = dfops.var_handle "refs" : !counter
  dfops.assign %refs, %c3 : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i3 {
    %x = dfops.read %object : !counter
    dfops.critical_section %m {
      dfops.assign_add %refs, %c-1 : !counter
      %refs_1 = dfops.read %refs : !counter
      %holds1 = arith.cmpi eq, %refs_1, %c0 : i64
      scf.if %holds1 {
        dfops.destroy %object : !counter
      }
    }
  }
  return
}

// -----

// Single flight, with a promise.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c5 = arith.constant 5 : i64
  %c6 = arith.constant 6 : i64
  %i3 = arith.constant 3 : index
  %state = dfops.var_handle "state" : !counter
  dfops.assign %state, %c0 : !counter
  %value = dfops.var_handle "value" : !counter
  %m = dfops.mutex "m"
  %p = dfops.promise : !dfops.promise
  dfops.parallel %w in %i3 {
    %l = dfops.mutex_lock %m
    %was = dfops.read %state : !counter
    %holds1 = arith.cmpi eq, %was, %c0 : i64
    scf.if %holds1 {
      dfops.assign %state, %c1 : !counter
    }
    dfops.consume_mutex_lock %l
    %holds2 = arith.cmpi eq, %was, %c0 : i64
    scf.if %holds2 {
      dfops.assign %value, %c5 : !counter
      %value_1 = dfops.read %value : !counter
      %sum1 = arith.addi %value_1, %c1 : i64
      dfops.assign %value, %sum1 : !counter
      dfops.fulfill %p : !dfops.promise
    } else {
      dfops.await %p : !dfops.promise
    }
    %value_2 = dfops.read %value : !counter
    %holds3 = arith.cmpi eq, %value_2, %c6 : i64
    cf.assert %holds3, "value==6"
  }
  return
}

// -----

// Single flight, with a state.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c5 = arith.constant 5 : i64
  %i3 = arith.constant 3 : index
  %state = dfops.var_handle "state" : !counter
  dfops.assign %state, %c0 : !counter
  %value = dfops.var_handle "value" : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i3 {
    %l = dfops.mutex_lock %m
    %was = dfops.read %state : !counter
    %holds1 = arith.cmpi eq, %was, %c0 : i64
    scf.if %holds1 {
      dfops.assign %state, %c1 : !counter
      dfops.consume_mutex_lock %l
      dfops.assign %value, %c5 : !counter
      dfops.critical_section %m {
        dfops.assign %state, %c2 : !counter
      }
    } else {
      dfops.consume_mutex_lock %l
      %l2 = dfops.mutex_lock %m when {
        %state_1 = dfops.read %state : !counter
        %holds2 = arith.cmpi eq, %state_1, %c2 : i64
        dfops.yield %holds2 : i1
      }
      dfops.consume_mutex_lock %l2
    }
    %value_1 = dfops.read %value : !counter
    %holds3 = arith.cmpi eq, %value_1, %c5 : i64
    cf.assert %holds3, "value==5"
  }
  return
}

// -----

// Compare and retry.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i2 = arith.constant 2 : index
  %v = dfops.var_handle "v" : !counter
  dfops.assign %v, %c0 : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i2 {
    scf.while : () -> () {
      %old = dfops.read %v : !counter
      %l = dfops.mutex_lock %m
      %now = dfops.read %v : !counter
      %holds1 = arith.cmpi eq, %now, %old : i64
      scf.if %holds1 {
        %sum1 = arith.addi %old, %c1 : i64
        dfops.assign %v, %sum1 : !counter
      }
      dfops.consume_mutex_lock %l
      %again = arith.cmpi ne, %now, %old : i64
      scf.condition(%again)
    } do {
      scf.yield
    }
  }
  return
}

// -----

// A variable that passes along a pipeline.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %x = dfops.var_handle "x" : !counter
  dfops.assign %x, %c0 : !counter
  %a = dfops.queue "a" {capacity = 0} : !queue
  %b = dfops.queue "b" {capacity = 0} : !queue
  %t = dfops.spawn {
    %v = dfops.dequeue %a : !queue
    %x_1 = dfops.read %x : !counter
    %sum1 = arith.addi %x_1, %c1 : i64
    dfops.assign %x, %sum1 : !counter
    dfops.enqueue %b, %c0 : !queue
  }
  %u = dfops.spawn {
    %v = dfops.dequeue %b : !queue
    %x_2 = dfops.read %x : !counter
    %sum2 = arith.addi %x_2, %c1 : i64
    dfops.assign %x, %sum2 : !counter
  }
  %x_3 = dfops.read %x : !counter
  %sum3 = arith.addi %x_3, %c1 : i64
  dfops.assign %x, %sum3 : !counter
  dfops.enqueue %a, %c0 : !queue
  dfops.join %t : !dfops.task
  dfops.join %u : !dfops.task
  return
}

// -----

// Two tasks that take turns.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i2 = arith.constant 2 : index
  %x = dfops.var_handle "x" : !counter
  dfops.assign %x, %c0 : !counter
  %turn = dfops.var_handle "turn" : !counter
  dfops.assign %turn, %c0 : !counter
  %t = dfops.spawn {
    scf.for %k = %i0 to %i2 step %i1 {
      scf.while : () -> () {
        %turn_1 = dfops.read %turn : !counter
        %holds1 = arith.cmpi ne, %turn_1, %c1 : i64
        scf.condition(%holds1)
      } do {
        scf.yield
      }
      %x_1 = dfops.read %x : !counter
      %sum1 = arith.addi %x_1, %c1 : i64
      dfops.assign %x, %sum1 : !counter
      dfops.assign %turn, %c0 : !counter
    }
  }
  scf.for %k = %i0 to %i2 step %i1 {
    scf.while : () -> () {
      %turn_2 = dfops.read %turn : !counter
      %holds2 = arith.cmpi ne, %turn_2, %c0 : i64
      scf.condition(%holds2)
    } do {
      scf.yield
    }
    %x_2 = dfops.read %x : !counter
    %sum2 = arith.addi %x_2, %c1 : i64
    dfops.assign %x, %sum2 : !counter
    dfops.assign %turn, %c1 : !counter
  }
  dfops.join %t : !dfops.task
  return
}

// -----

// Slots dealt in chunks and in turn.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i2 = arith.constant 2 : index
  %i4 = arith.constant 4 : index
  %n = func.call @count() : () -> index
  %size = func.call @count() : () -> index
  scf.for %k = %i0 to %i4 step %i1 {
    %f = dfops.var_handle "s"[%k] : !counter
    dfops.assign %f, %c0 : !counter
  }
  dfops.parallel %w in %n {
    %lo = arith.muli %w, %size : index
    %hi = arith.addi %lo, %size : index
    scf.for %k = %lo to %hi step %i1 {
      %s = dfops.var_handle "s"[%k] : !counter
      %s_1 = dfops.read %s : !counter
      %sum1 = arith.addi %s_1, %c1 : i64
      dfops.assign %s, %sum1 : !counter
    }
  }
  dfops.parallel %w in %n {
    scf.for %k = %w to %i4 step %n {
      %s = dfops.var_handle "s"[%k] : !counter
      %s_2 = dfops.read %s : !counter
      %sum2 = arith.addi %s_2, %c1 : i64
      dfops.assign %s, %sum2 : !counter
    }
  }
  dfops.parallel %w in %i2 {
    scf.for %k = %w to %i4 step %i2 {
      %s = dfops.var_handle "s"[%k] : !counter
      %s_3 = dfops.read %s : !counter
      %sum3 = arith.addi %s_3, %c1 : i64
      dfops.assign %s, %sum3 : !counter
    }
  }
  return
}

// The checks do not know this number.
func.func private @count() -> index {
  %two = arith.constant dense<2> : tensor<index>
  %count = tensor.extract %two[] : tensor<index>
  return %count : index
}

// -----

// A flag as a long-held lock.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i2 = arith.constant 2 : index
  %busy = dfops.var_handle "busy" : !counter
  dfops.assign %busy, %c0 : !counter
  %x = dfops.var_handle "x" : !counter
  dfops.assign %x, %c0 : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i2 {
    %l = dfops.mutex_lock %m when {
      %busy_1 = dfops.read %busy : !counter
      %holds1 = arith.cmpi eq, %busy_1, %c0 : i64
      dfops.yield %holds1 : i1
    }
    dfops.assign %busy, %c1 : !counter
    dfops.consume_mutex_lock %l
    %x_1 = dfops.read %x : !counter
    %sum1 = arith.addi %x_1, %c1 : i64
    dfops.assign %x, %sum1 : !counter
    dfops.critical_section %m {
      dfops.assign %busy, %c0 : !counter
    }
  }
  return
}

// -----

// A worker that runs until it is stopped.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %stop = dfops.var_handle "stop" : !counter
  dfops.assign %stop, %c0 : !counter
  %work = dfops.var_handle "work" : !counter
  dfops.assign %work, %c0 : !counter
  %m = dfops.mutex "m"
  %t = dfops.spawn {
    scf.while : () -> () {
      %stop_1 = dfops.read %stop : !counter
      %holds1 = arith.cmpi eq, %stop_1, %c0 : i64
      scf.condition(%holds1)
    } do {
      dfops.critical_section %m {
        %x = dfops.read %work : !counter
      }
      scf.yield
    }
  }
  dfops.critical_section %m {
    dfops.assign %stop, %c1 : !counter
    dfops.assign %work, %c0 : !counter
  }
  dfops.join %t : !dfops.task
  return
}

// -----

// Try-lock with back-off.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %x = dfops.var_handle "x" : !counter
  dfops.assign %x, %c0 : !counter
  %t = dfops.spawn {
    dfops.critical_section %a {
      dfops.critical_section %b {
        %x_1 = dfops.read %x : !counter
        %sum1 = arith.addi %x_1, %c1 : i64
        dfops.assign %x, %sum1 : !counter
      }
    }
  }
  scf.while : () -> () {
    %again = dfops.try -> i1 {
      dfops.critical_section %b {
        %l = dfops.mutex_lock %a {timeout_ms = 0}
        %x_2 = dfops.read %x : !counter
        %sum2 = arith.addi %x_2, %c1 : i64
        dfops.assign %x, %sum2 : !counter
        dfops.consume_mutex_lock %l
      }
      %no = arith.constant false
      dfops.yield %no : i1
    } catch deadline_exceeded {
      %yes = arith.constant true
      dfops.yield %yes : i1
    }
    scf.condition(%again)
  } do {
    scf.yield
  }
  dfops.join %t : !dfops.task
  return
}

// -----

// A task that closes a queue once its senders are done.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i2 = arith.constant 2 : index
  %q = dfops.queue "q" : !queue
  %done = dfops.queue "done" : !queue
  %x = dfops.var_handle "x" : !counter
  dfops.assign %x, %c0 : !counter
  %t = dfops.spawn {
    dfops.parallel %w in %i2 {
      dfops.enqueue %q, %c1 : !queue
      dfops.enqueue %done, %c0 : !queue
    }
  }
  %c = dfops.spawn {
    scf.for %k = %i0 to %i2 step %i1 {
      %d = dfops.dequeue %done : !queue
    }
    dfops.queue_close %q : !queue
  }
  %always = arith.constant true
  dfops.try {
    scf.while : () -> () {
      scf.condition(%always)
    } do {
      %next = dfops.dequeue %q : !queue
      scf.yield
    }
  } catch out_of_range {
  }
  dfops.join %t : !dfops.task
  dfops.join %c : !dfops.task
  return
}

// -----

// A leader that works between two phases.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %i0 = arith.constant 0 : index
  %arrived = dfops.var_handle "arrived" : !counter
  dfops.assign %arrived, %c0 : !counter
  %total = dfops.var_handle "total" : !counter
  dfops.assign %total, %c0 : !counter
  %m = dfops.mutex "m"
  %n = func.call @count() : () -> index
  dfops.parallel %w in %n {
    dfops.assign_add %total, %c1 : !counter
    dfops.critical_section %m {
      dfops.assign_add %arrived, %c1 : !counter
    }
    %l = dfops.mutex_lock %m when {
      %arrived_1 = dfops.read %arrived : !counter
      %holds1 = arith.cmpi eq, %arrived_1, %c2 : i64
      dfops.yield %holds1 : i1
    }
    dfops.consume_mutex_lock %l
    %lead = arith.cmpi eq, %w, %i0 : index
    scf.if %lead {
      %total_1 = dfops.read %total : !counter
      %product1 = arith.muli %total_1, %c2 : i64
      dfops.assign %total, %product1 : !counter
    }
  }
  return
}

// The checks do not know this number.
func.func private @count() -> index {
  %two = arith.constant dense<2> : tensor<index>
  %count = tensor.extract %two[] : tensor<index>
  return %count : index
}

// -----

// Slots that change hands between two phases.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %i1 = arith.constant 1 : index
  %arrived = dfops.var_handle "arrived" : !counter
  dfops.assign %arrived, %c0 : !counter
  %m = dfops.mutex "m"
  %n = func.call @count() : () -> index
  dfops.parallel %w in %n {
    %own = dfops.var_handle "s"[%w] : !counter
    dfops.assign %own, %c1 : !counter
    dfops.critical_section %m {
      dfops.assign_add %arrived, %c1 : !counter
    }
    %l = dfops.mutex_lock %m when {
      %arrived_1 = dfops.read %arrived : !counter
      %holds1 = arith.cmpi eq, %arrived_1, %c2 : i64
      dfops.yield %holds1 : i1
    }
    dfops.consume_mutex_lock %l
    %o = arith.subi %i1, %w : index
    %other = dfops.var_handle "s"[%o] : !counter
    %other_1 = dfops.read %other : !counter
    %sum1 = arith.addi %other_1, %c1 : i64
    dfops.assign %other, %sum1 : !counter
  }
  return
}

// The checks do not know this number.
func.func private @count() -> index {
  %two = arith.constant dense<2> : tensor<index>
  %count = tensor.extract %two[] : tensor<index>
  return %count : index
}

// -----

// Private slots by ticket.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i2 = arith.constant 2 : index
  %next = dfops.var_handle "next" : !counter
  dfops.assign %next, %c0 : !counter
  dfops.parallel %w in %i2 {
    %t = dfops.fetch_add %next, %c1 : !counter
    %at = arith.index_cast %t : i64 to index
    %own = dfops.var_handle "s"[%at] : !counter
    dfops.assign %own, %c0 : !counter
    %own_1 = dfops.read %own : !counter
    %sum1 = arith.addi %own_1, %c1 : i64
    dfops.assign %own, %sum1 : !counter
    dfops.destroy %own : !counter
  }
  return
}

// -----

// A count up to one elects a task.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i2 = arith.constant 2 : index
  %once = dfops.var_handle "once" : !counter
  dfops.assign %once, %c0 : !counter
  %x = dfops.var_handle "x" : !counter
  dfops.assign %x, %c0 : !counter
  dfops.parallel %w in %i2 {
    dfops.try {
      %t = dfops.count_up_to %once, %c1 : !counter
      %x_1 = dfops.read %x : !counter
      %sum1 = arith.addi %x_1, %c1 : i64
      dfops.assign %x, %sum1 : !counter
    } catch out_of_range {
    }
  }
  return
}
