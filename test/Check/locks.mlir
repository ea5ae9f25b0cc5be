// RUN: dfops-opt %s --dfops-check --split-input-file --verify-diagnostics

// Each refused program is followed by its nearest legal neighbour.

func.func private @lock_briefly(%m: !dfops.mutex) {
  // expected-error @below {{this task already holds mutex "a", which is not re-entrant}}
  dfops.critical_section %m {
  }
  return
}

func.func @one_helper_with_two_handles() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  // expected-note @below {{mutex "a" is locked here}}
  dfops.critical_section %a {
    func.call @lock_briefly(%b) : (!dfops.mutex) -> ()
    // expected-note @below {{called from here}}
    func.call @lock_briefly(%a) : (!dfops.mutex) -> ()
  }
  return
}

// -----

func.func private @lock_unless(%held: i1) {
  %a = dfops.mutex "a"
  cf.cond_br %held, ^done, ^lock
^lock:
  dfops.critical_section %a {
  }
  cf.br ^done
^done:
  return
}

func.func @a_flag_says_whether_it_is_held(%held: i1) {
  %a = dfops.mutex "a"
  scf.if %held {
    dfops.critical_section %a {
      func.call @lock_unless(%held) : (i1) -> ()
    }
  } else {
    func.call @lock_unless(%held) : (i1) -> ()
  }
  return
}

// -----

func.func @recursion_under_the_lock(%again: i1) {
  %a = dfops.mutex "a"
  // expected-error @below {{already holds mutex "a"}}
  // expected-note @below {{is locked here}}
  %lock = dfops.mutex_lock %a
  scf.if %again {
    // expected-note @below {{called from here}}
    func.call @recursion_under_the_lock(%again) : (i1) -> ()
  }
  dfops.consume_mutex_lock %lock
  return
}

// -----

func.func @recursion_over_a_family(%i: index) {
  %m = dfops.mutex "m"[%i]
  %one = arith.constant 1 : index
  %next = arith.subi %i, %one : index
  %again = arith.cmpi ugt, %i, %one : index
  dfops.critical_section %m {
    scf.if %again {
      func.call @recursion_over_a_family(%next) : (index) -> ()
    }
  }
  return
}

// -----

func.func @a_lock_moves_into_its_task() {
  %a = dfops.mutex "a"
  // expected-note @below {{is locked here}}
  %lock = dfops.mutex_lock %a
  %task = dfops.spawn {
    // expected-error @below {{already holds mutex "a"}}
    dfops.critical_section %a {
    }
    dfops.consume_mutex_lock %lock
  }
  dfops.join %task : !dfops.task
  return
}

// -----

func.func @and_out_of_its_spawner() {
  %a = dfops.mutex "a"
  %lock = dfops.mutex_lock %a
  %task = dfops.spawn {
    dfops.consume_mutex_lock %lock
  }
  dfops.critical_section %a {
  }
  dfops.join %task : !dfops.task
  return
}

// -----

func.func @a_timeout_makes_it_a_warning() {
  %a = dfops.mutex "a"
  // expected-note @below {{is locked here}}
  dfops.critical_section %a {
    // expected-warning @below {{so the wait can only time out}}
    dfops.critical_section %a {
    } {timeout_ms = 0}
  }
  return
}

// -----

func.func private @draw_and_lock() -> !dfops.lock {
  %q = dfops.queue "q" : !dfops.queue<[i64]>
  %i = dfops.queue_size %q : !dfops.queue<[i64]>
  %m = dfops.mutex "m"[%i]
  %lock = dfops.mutex_lock %m
  return %lock : !dfops.lock
}

func.func @two_calls_give_two_indices() {
  %first = func.call @draw_and_lock() : () -> !dfops.lock
  %second = func.call @draw_and_lock() : () -> !dfops.lock
  dfops.consume_mutex_lock %second
  dfops.consume_mutex_lock %first
  return
}

// -----

func.func @guard_binds_every_handle(%x: i64) {
  %m = dfops.mutex "m"
  // expected-note @below {{the guard is declared here}}
  %stated = dfops.var_handle "v" guarded_by %m : !dfops.var<i64>
  %plain = dfops.var_handle "v" : !dfops.var<i64>
  dfops.critical_section %m {
    dfops.assign %plain, %x : !dfops.var<i64>
    // expected-note @below {{in a task started here}}
    %task = dfops.spawn {
      // expected-error @below {{variable "v" is used without its guard, mutex "m"}}
      dfops.assign %plain, %x : !dfops.var<i64>
    }
    dfops.join %task : !dfops.task
  }
  return
}

// -----

func.func private @acquire(%i: index) -> !dfops.lock {
  %m = dfops.mutex "m"[%i]
  %lock = dfops.mutex_lock %m
  return %lock : !dfops.lock
}

func.func private @store(%i: index, %x: i64) {
  %m = dfops.mutex "m"[%i]
  %v = dfops.var_handle "v"[%i] guarded_by %m : !dfops.var<i64>
  dfops.assign %v, %x : !dfops.var<i64>
  return
}

func.func @guard_taken_by_a_helper_and_carried(%i: index, %n: index, %x: i64) {
  %first = func.call @acquire(%i) : (index) -> !dfops.lock
  %last = scf.for %k = %n to %i step %n iter_args(%lock = %first) -> !dfops.lock {
    func.call @store(%i, %x) : (index, i64) -> ()
    scf.yield %lock : !dfops.lock
  }
  func.call @store(%i, %x) : (index, i64) -> ()
  dfops.consume_mutex_lock %last
  return
}

// -----

func.func @another_member_is_no_guard() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = arith.constant 1 : i64
  %m0 = dfops.mutex "m"[%c0]
  %m1 = dfops.mutex "m"[%c1]
  // expected-note @below {{the guard is declared here}}
  %v = dfops.var_handle "v"[%c1] guarded_by %m1 : !dfops.var<i64>
  dfops.critical_section %m0 {
    // expected-error @below {{variable "v"[1] is used without its guard, mutex "m"[1]}}
    dfops.assign %v, %x : !dfops.var<i64>
  }
  return
}

// -----

func.func @released_on_one_path() {
  %x = arith.constant 1 : i64
  %m = dfops.mutex "m"
  %q = dfops.queue "q" : !dfops.queue<[i64]>
  %early = dfops.queue_is_closed %q : !dfops.queue<[i64]>
  // expected-note @below {{the guard is declared here}}
  %v = dfops.var_handle "v" guarded_by %m : !dfops.var<i64>
  // expected-note @below {{this lock is released on some path}}
  %lock = dfops.mutex_lock %m
  scf.if %early {
    dfops.consume_mutex_lock %lock
  }
  // expected-warning @below {{variable "v" may be used without its guard}}
  dfops.assign %v, %x : !dfops.var<i64>
  scf.if %early {
  } else {
    dfops.assign %v, %x : !dfops.var<i64>
    dfops.consume_mutex_lock %lock
  }
  return
}

// -----

func.func private @elsewhere() -> !dfops.var<i64>

func.func @an_unknown_handle_is_not_safe() {
  // expected-note @below {{the handle comes from here}}
  %v = func.call @elsewhere() : () -> !dfops.var<i64>
  // expected-warning @below {{cannot tell which variable this is}}
  %x = dfops.read %v : !dfops.var<i64>
  %y = dfops.read %v : !dfops.var<i64>
  return
}

// -----

// Canonicalization removes such a loop, and must not change the verdict.
func.func @a_loop_that_never_runs(%x: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = dfops.mutex "m"
  %v = dfops.var_handle "v" guarded_by %m : !dfops.var<i64>
  scf.for %i = %c1 to %c0 step %c1 {
    dfops.assign %v, %x : !dfops.var<i64>
  }
  return
}
