// RUN: dfops-opt %s --dfops-check --split-input-file --verify-diagnostics

// The nearest legal neighbour of each of these is in single-consumer-legal.mlir.

func.func @twice(%m: !dfops.mutex) {
  // expected-note @below {{lock taken here}}
  %lock = dfops.mutex_lock %m
  // expected-note @below {{released here}}
  dfops.consume_mutex_lock %lock
  // expected-error @below {{consumes a lock that is already released}}
  dfops.consume_mutex_lock %lock
  return
}

// -----

func.func @never(%m: !dfops.mutex) {
  // expected-error @below {{lock is never released}}
  %lock = dfops.mutex_lock %m
  // expected-note @below {{it is lost here; add a 'dfops.consume_mutex_lock' before}}
  return
}

// -----

func.func @one_branch(%m: !dfops.mutex, %c: i1) {
  // expected-error @below {{lock is not always released}}
  %lock = dfops.mutex_lock %m
  // expected-note @below {{but not when this condition is false}}
  scf.if %c {
    // expected-note @below {{released here, on another path}}
    dfops.consume_mutex_lock %lock
  }
  // expected-note @below {{it is lost here}}
  return
}

// -----

func.func @one_use_in_a_loop(%m: !dfops.mutex, %n: index) {
  // expected-note @below {{lock taken here}}
  %lock = dfops.mutex_lock %m
  scf.for %i = %n to %n step %n {
    // expected-error @below {{consumes a lock that is already released}}
    // expected-note @below {{in an earlier round of the loop}}
    dfops.consume_mutex_lock %lock
  }
  return
}

// -----

func.func @loop_of_branches(%m: !dfops.mutex, %again: i1) {
  cf.br ^loop
^loop:
  // expected-error @below {{lock is never released}}
  // expected-note @below {{it is lost here}}
  %lock = dfops.mutex_lock %m
  cf.cond_br %again, ^loop, ^exit
^exit:
  dfops.consume_mutex_lock %lock
  return
}

// -----

func.func @used_after_a_branch_moved_it(%m: !dfops.mutex) {
  // expected-note @below {{lock taken here}}
  %lock = dfops.mutex_lock %m
  // expected-note @below {{moved here}}
  cf.br ^next(%lock : !dfops.lock)
^next(%moved: !dfops.lock):
  // expected-error @below {{consumes a lock that is already moved}}
  dfops.consume_mutex_lock %lock
  dfops.consume_mutex_lock %moved
  return
}

// -----

func.func private @release(!dfops.lock, !dfops.lock)

// expected-note @below {{lock received here}}
func.func @passed_twice(%lock: !dfops.lock) {
  // expected-error @below {{consumes a lock that is already moved}}
  // expected-note @below {{it is passed twice}}
  call @release(%lock, %lock) : (!dfops.lock, !dfops.lock) -> ()
  return
}

// -----

func.func @moved_into_a_task(%m: !dfops.mutex) {
  // expected-note @below {{lock taken here}}
  %lock = dfops.mutex_lock %m
  // expected-note @below {{moved here}}
  %task = dfops.spawn {
    dfops.consume_mutex_lock %lock
  }
  dfops.join %task : !dfops.task
  // expected-error @below {{consumes a lock that is already moved}}
  dfops.consume_mutex_lock %lock
  return
}

// -----

func.func @consumed_in_parallel(%m: !dfops.mutex, %n: index) {
  // expected-note @below {{lock taken here}}
  %lock = dfops.mutex_lock %m
  // expected-note @below {{consume it after this 'dfops.parallel'}}
  dfops.parallel %i in %n {
    // expected-error @below {{from outside a region that may run any number of times}}
    dfops.consume_mutex_lock %lock
  }
  return
}

// -----

func.func @gone_in_the_handler(%m: !dfops.mutex) {
  // expected-note @below {{lock taken here}}
  %lock = dfops.mutex_lock %m
  // expected-note @below {{so an error has already released it}}
  dfops.try {
    dfops.consume_mutex_lock %lock
  } catch any {
    // expected-error @below {{consumes a lock that is already gone}}
    dfops.consume_mutex_lock %lock
  }
  return
}

// -----

func.func @selects_on_different_conditions(%m: !dfops.mutex, %n: !dfops.mutex, %c: i1, %d: i1) {
  // expected-note @below {{lock taken here}}
  %a = dfops.mutex_lock %m
  // expected-note @below {{lock taken here}}
  %b = dfops.mutex_lock %n
  %first = arith.select %c, %a, %b : !dfops.lock
  %second = arith.select %d, %b, %a : !dfops.lock
  // expected-note @below {{released here}}
  dfops.consume_mutex_lock %first
  // expected-error @below {{consumes a lock that is already released}}
  dfops.consume_mutex_lock %second
  return
}

// -----

func.func @never_joined() {
  // expected-error @below {{task is never joined}}
  %task = dfops.spawn {
  }
  // expected-note @below {{add a 'dfops.join'}}
  return
}

// -----

func.func private @finish(%t: !dfops.temp<f32>) -> f32 {
  %x = dfops.destroy_temporary_variable %t : !dfops.temp<f32>
  return %x : f32
}

func.func @read_after_a_callee_destroyed_it() {
  // expected-note @below {{temporary created here}}
  %t = dfops.temporary_variable "t" : !dfops.temp<f32>
  // expected-note @below {{moved here}}
  %x = call @finish(%t) : (!dfops.temp<f32>) -> f32
  // expected-error @below {{uses a temporary that is already moved}}
  %y = dfops.read %t : !dfops.temp<f32>
  return
}

// -----

func.func @destroyed_before_the_join(%x: f32) {
  // expected-note @below {{temporary created here}}
  %t = dfops.temporary_variable "t" : !dfops.temp<f32>
  // expected-note @below {{join this task first}}
  %task = dfops.spawn {
    dfops.assign %t, %x : !dfops.temp<f32>
  }
  // expected-error @below {{consumes a temporary that a task may still use}}
  %y = dfops.destroy_temporary_variable %t : !dfops.temp<f32>
  dfops.join %task : !dfops.task
  return
}

// -----

func.func @hidden(%lock: !dfops.lock) {
  // expected-error @below {{'tensor.from_elements' could copy or hide}}
  %boxed = tensor.from_elements %lock : tensor<1x!dfops.lock>
  // expected-error @below {{'builtin.unrealized_conversion_cast' could copy or hide}}
  %copy = builtin.unrealized_conversion_cast %lock : !dfops.lock to i64
  // expected-error @below {{'ub.poison' could copy or hide}}
  %forged = ub.poison : !dfops.lock
  return
}
