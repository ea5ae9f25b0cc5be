// RUN: dfops-opt %s --dfops-check --split-input-file --verify-diagnostics

!queue = !dfops.queue<[i64]>

func.func @the_feeder_needs_the_lock(%x: i64) {
  %m = dfops.mutex "m"
  %q = dfops.queue "q" : !queue
  // expected-note @below {{in a task started here}}
  %task = dfops.spawn {
    // expected-note @below {{the other task needs it here}}
    dfops.critical_section %m {
    }
    dfops.enqueue %q, %x : !queue
  }
  // expected-note @below {{mutex "m" is locked here}}
  dfops.critical_section %m {
    // expected-warning @below {{this waits on queue "q" while it holds mutex "m", which the other side needs}}
    // expected-note @below {{release the lock before the wait}}
    %y = dfops.dequeue %q : !queue
  }
  dfops.join %task : !dfops.task
  return
}

func.func @the_feeder_needs_it_only_afterwards(%x: i64) {
  %m = dfops.mutex "m"
  %q = dfops.queue "q" : !queue
  %task = dfops.spawn {
    dfops.enqueue %q, %x : !queue
    dfops.critical_section %m {
    }
  }
  dfops.critical_section %m {
    %y = dfops.dequeue %q : !queue
  }
  dfops.join %task : !dfops.task
  return
}

func.func @the_condition_rules_out_a_wait(%x: i64) {
  %m = dfops.mutex "m"
  %q = dfops.queue "q" : !queue
  %zero = arith.constant 0 : index
  %task = dfops.spawn {
    dfops.critical_section %m {
      dfops.enqueue %q, %x : !queue
    }
  }
  %lock = dfops.mutex_lock %m when {
    %size = dfops.queue_size %q : !queue
    %has_some = arith.cmpi ne, %size, %zero : index
    dfops.yield %has_some : i1
  }
  %y = dfops.dequeue %q : !queue
  dfops.consume_mutex_lock %lock
  dfops.join %task : !dfops.task
  return
}

// -----

!queue = !dfops.queue<[i64]>

func.func @only_one_member_is_fed(%x: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %fed = dfops.queue "q"[%c0] : !queue
  %unfed = dfops.queue "q"[%c1] : !queue
  dfops.enqueue %fed, %x : !queue
  %a = dfops.dequeue %fed : !queue
  %b = dfops.dequeue %unfed {timeout_ms = 5} : !queue
  // expected-warning @below {{nothing feeds or closes queue "q"[1], so this waits for ever}}
  %c = dfops.dequeue %unfed : !queue
  return
}

// -----

!barrier = !dfops.barrier<i64, [i64, i64]>

func.func @a_component_is_missing(%keys: tensor<1xi64>, %n: index) {
  // expected-note @below {{the barrier is declared here}}
  %half = dfops.barrier "half" : !barrier
  %whole = dfops.barrier "whole" : !barrier
  dfops.barrier_insert_many %half[0], %keys, %keys : !barrier, tensor<1xi64>, tensor<1xi64>
  dfops.barrier_insert_many %whole[0], %keys, %keys : !barrier, tensor<1xi64>, tensor<1xi64>
  dfops.barrier_insert_many %whole[1], %keys, %keys : !barrier, tensor<1xi64>, tensor<1xi64>
  %a:4 = dfops.barrier_take_many %whole, %n : !barrier
  // expected-warning @below {{nothing inserts component 1 of barrier "half"}}
  %b:4 = dfops.barrier_take_many %half, %n : !barrier
  return
}

// -----

func.func @step(%x: i64) {
  %late = dfops.var_handle "late" : !dfops.var<i64>
  %initialised = dfops.var_handle "initialised" : !dfops.var<i64>
  %a = dfops.read %initialised : !dfops.var<i64>
  // expected-warning @below {{variable "late" has no value here: no assignment can come first}}
  %b = dfops.read %late : !dfops.var<i64>
  // expected-note @below {{this assignment comes later}}
  dfops.assign %late, %x : !dfops.var<i64>
  return
}

func.func @init(%x: i64) {
  %initialised = dfops.var_handle "initialised" : !dfops.var<i64>
  dfops.assign %initialised, %x : !dfops.var<i64>
  return
}

// -----

!queue = !dfops.queue<[i64]>

func.func @the_feeder_needs_the_lock_between_rounds(%x: i64, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = dfops.mutex "m"
  %q = dfops.queue "q" : !queue
  // expected-note @below {{in a task started here}}
  %task = dfops.spawn {
    scf.for %i = %c0 to %n step %c1 {
      dfops.enqueue %q, %x : !queue
      // expected-note @below {{the other task needs it here}}
      dfops.critical_section %m {
      }
    }
  }
  scf.for %i = %c0 to %n step %c1 {
    // expected-note @below {{mutex "m" is locked here}}
    dfops.critical_section %m {
      // expected-warning @below {{this waits on queue "q" while it holds mutex "m"}}
      // expected-note @below {{release the lock before the wait}}
      %y = dfops.dequeue %q : !queue
    }
  }
  dfops.join %task : !dfops.task
  return
}
