// RUN: dfops-opt %s --dfops-check -o /dev/null
// RUN: dfops-opt %s --canonicalize --dfops-check | FileCheck %s
// RUN: dfops-opt %s --canonicalize --cse --inline --loop-invariant-code-motion \
// RUN:   --dfops-check -o /dev/null

func.func @once_in_each_branch(%m: !dfops.mutex, %c: i1) {
  %lock = dfops.mutex_lock %m
  scf.if %c {
    dfops.consume_mutex_lock %lock
  } else {
    dfops.consume_mutex_lock %lock
  }
  return
}

func.func @carried_through_a_loop(%m: !dfops.mutex, %n: index) {
  %first = dfops.mutex_lock %m
  %last = scf.for %i = %n to %n step %n iter_args(%lock = %first) -> !dfops.lock {
    dfops.consume_mutex_lock %lock
    %next = dfops.mutex_lock %m
    scf.yield %next : !dfops.lock
  }
  dfops.consume_mutex_lock %last
  return
}

func.func @loop_of_branches(%m: !dfops.mutex, %again: i1) {
  cf.br ^loop
^loop:
  %lock = dfops.mutex_lock %m
  cf.cond_br %again, ^release(%lock : !dfops.lock), ^exit
^release(%moved: !dfops.lock):
  dfops.consume_mutex_lock %moved
  cf.br ^loop
^exit:
  dfops.consume_mutex_lock %lock
  return
}

// CHECK-LABEL: @branch_that_becomes_selects
// CHECK-COUNT-2: arith.select {{.*}} : !dfops.lock
func.func @branch_that_becomes_selects(%a: !dfops.lock, %b: !dfops.lock, %c: i1) {
  %first, %second = scf.if %c -> (!dfops.lock, !dfops.lock) {
    scf.yield %a, %b : !dfops.lock, !dfops.lock
  } else {
    scf.yield %b, %a : !dfops.lock, !dfops.lock
  }
  dfops.consume_mutex_lock %first
  dfops.consume_mutex_lock %second
  return
}

// CHECK-LABEL: @branch_that_becomes_a_select_and_a_branch
// CHECK: arith.select
// CHECK: scf.if
func.func @branch_that_becomes_a_select_and_a_branch(%a: !dfops.lock, %b: !dfops.lock, %x: i64, %y: i64) {
  %true = arith.constant true
  %less = arith.cmpi slt, %x, %y : i64
  %c = arith.xori %less, %true : i1
  %other = scf.if %c -> !dfops.lock {
    dfops.consume_mutex_lock %a
    scf.yield %b : !dfops.lock
  } else {
    dfops.consume_mutex_lock %b
    scf.yield %a : !dfops.lock
  }
  dfops.consume_mutex_lock %other
  return
}

func.func @two_branches_on_one_condition(%lock: !dfops.lock, %c: i1) {
  scf.if %c {
    dfops.consume_mutex_lock %lock
  }
  dfops.print "between"
  scf.if %c {
  } else {
    dfops.consume_mutex_lock %lock
  }
  return
}

func.func @failing_branch(%m: !dfops.mutex, %c: i1) {
  %held = dfops.mutex_lock %m
  %lock = scf.if %c -> !dfops.lock {
    scf.yield %held : !dfops.lock
  } else {
    %never = dfops.raise internal "no" -> !dfops.lock
    scf.yield %never : !dfops.lock
  }
  dfops.consume_mutex_lock %lock
  return
}

func.func @through_a_task(%m: !dfops.mutex) {
  %lock = dfops.mutex_lock %m
  %task = dfops.spawn -> !dfops.lock {
    dfops.yield %lock : !dfops.lock
  }
  %back = dfops.join %task : !dfops.task<!dfops.lock>
  dfops.consume_mutex_lock %back
  return
}

func.func @consumed_by_the_body_or_kept_across_it(%a: !dfops.lock, %b: !dfops.lock) {
  dfops.try {
    dfops.consume_mutex_lock %a
  } catch any {
  }
  dfops.consume_mutex_lock %b
  return
}

func.func private @borrow(%t: !dfops.temp<f32>, %x: f32) {
  dfops.assign_add %t, %x : !dfops.temp<f32>
  return
}

func.func @lent_to_calls_and_tasks(%x: f32, %n: index) -> f32 {
  %t = dfops.temporary_variable "t" : !dfops.temp<f32>
  call @borrow(%t, %x) : (!dfops.temp<f32>, f32) -> ()
  dfops.parallel %i in %n {
    func.call @borrow(%t, %x) : (!dfops.temp<f32>, f32) -> ()
  }
  %task = dfops.spawn {
    dfops.assign %t, %x : !dfops.temp<f32>
  }
  dfops.join %task : !dfops.task
  %y = dfops.destroy_temporary_variable %t : !dfops.temp<f32>
  return %y : f32
}
