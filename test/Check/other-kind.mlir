// The checks ask interfaces, so they cover a kind of resource that they have never heard of.
//
// RUN: mail-opt %s --check --split-input-file --verify-diagnostics=only-expected -o /dev/null
// RUN: sed -n '/^.. Correct/,$p' %s | mail-opt --check --verify-diagnostics -o /dev/null

func.func @unanswered() {
  %box = mail.box "in"
  mail.post %box
  // expected-error @below {{letter is never answered}}
  %letter = mail.collect %box
  return
}

// -----

func.func @never_posted() {
  %box = mail.box "in"
  // expected-warning @below {{nothing feeds or closes box "in"}}
  %letter = mail.collect %box
  mail.answer %letter
  return
}

// -----

func.func @waits_under_lock() {
  %box = mail.box "in"
  %m = dfops.mutex "m"
  %task = dfops.spawn {
    dfops.critical_section %m {
      mail.post %box
    }
  }
  dfops.critical_section %m {
    // expected-warning @below {{this waits on box "in" while it holds mutex "m"}}
    %letter = mail.collect %box
    mail.answer %letter
  }
  dfops.join %task : !dfops.task
  return
}

// -----

func.func @reserved_twice() {
  %box = mail.box "in"
  %first = mail.reserve %box
  // expected-error @below {{this task already holds box "in"}}
  %second = mail.reserve %box
  dfops.consume_mutex_lock %second
  dfops.consume_mutex_lock %first
  return
}

// -----

func.func @wrong_device() {
  %box = mail.box "in" {device = "cpu:1"}
  dfops.on "cpu:0" {
    // expected-error @below {{'mail.post' runs on cpu:0, but its box is on cpu:1}}
    mail.post %box
  }
  return
}

// -----

// Correct: the reservation keeps the update from being lost.
func.func @reserved_update() {
  %one = arith.constant 1 : i64
  %tasks = arith.constant 2 : index
  %box = mail.box "in"
  %v = dfops.var_handle "v" : !dfops.var<i64>
  dfops.assign %v, %one : !dfops.var<i64>
  dfops.parallel %i in %tasks {
    %lock = mail.reserve %box
    %x = dfops.read %v : !dfops.var<i64>
    %y = arith.addi %x, %one : i64
    dfops.assign %v, %y : !dfops.var<i64>
    dfops.consume_mutex_lock %lock
    mail.post %box
  }
  %letter = mail.collect %box
  mail.answer %letter
  return
}
