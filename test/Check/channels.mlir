// RUN: dfops-opt %s --dfops-check --split-input-file --verify-diagnostics=only-expected 2>&1 >/dev/null \
// RUN:   | FileCheck %s --allow-empty --implicit-check-not=warning --implicit-check-not=error

!count = !dfops.var<i64>

func.func private @start(%group: !dfops.group, %v: !count) {
  dfops.spawn in %group {
    %x = dfops.read %v : !count
    %y = arith.addi %x, %x : i64
    // expected-warning @below {{an update of a new variable may be lost}}
    dfops.assign %v, %y : !count
  }
  return
}

// The members of different rounds run at once, though a callee starts them.
func.func @members_race(%n: i64) {
  %one = arith.constant 1 : i64
  %v = dfops.new : !count
  dfops.assign %v, %one : !count
  dfops.task_group %group {
    scf.for %i = %one to %n step %one : i64 {
      func.call @start(%group, %v) : (!dfops.group, !count) -> ()
    }
  }
  return
}

// -----

!count = !dfops.var<i64>

func.func @groups_in_turn(%n: i64) {
  %one = arith.constant 1 : i64
  %v = dfops.new : !count
  scf.for %i = %one to %n step %one : i64 {
    dfops.task_group %group {
      dfops.assign %v, %one : !count
      dfops.spawn in %group {
        %x = dfops.read %v : !count
        %y = arith.addi %x, %x : i64
        dfops.assign %v, %y : !count
      }
    }
  }
  return
}

// -----

func.func @waits_for_member() {
  %m = dfops.mutex "m"
  dfops.critical_section %m {
    // expected-warning @below {{this waits for a task while it holds mutex "m"}}
    dfops.task_group %group {
      dfops.spawn in %group {
        dfops.critical_section %m {
        }
      }
    }
  }
  return
}

// -----

func.func @short_loan() {
  dfops.task_group %group {
    %t = dfops.temporary_variable "t" : !dfops.temp<i64>
    // expected-error @below {{a member of a group can use only a temporary that is created before}}
    dfops.spawn in %group {
      %x = dfops.read %t : !dfops.temp<i64>
    }
    %y = dfops.destroy_temporary_variable %t : !dfops.temp<i64>
  }
  return
}

// -----

func.func @case_leaks(%ms: i64) {
  %m = dfops.mutex "m"
  dfops.select case {
    // expected-error @below {{lock is never released}}
    %lock = dfops.mutex_lock %m
  } case {
    dfops.sleep %ms
  }
  return
}

// -----

func.func @reader_writes(%x: i64) {
  %m = dfops.mutex "m"
  %v = dfops.var_handle "v" guarded_by %m : !dfops.var<i64>
  %lock = dfops.mutex_lock %m {shared}
  // expected-error @below {{variable "v" is written under a shared lock of its guard, mutex "m"}}
  dfops.assign %v, %x : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return
}

// -----

func.func @readers_race(%n: index, %x: i64) {
  %m = dfops.mutex "m"
  %v = dfops.var_handle "v" : !dfops.var<i64>
  dfops.assign %v, %x : !dfops.var<i64>
  dfops.parallel %i in %n {
    dfops.critical_section %m {
      %old = dfops.read %v : !dfops.var<i64>
      %new = arith.addi %old, %x : i64
      // expected-warning @below {{an update of variable "v" may be lost}}
      dfops.assign %v, %new : !dfops.var<i64>
    } {shared}
  }
  return
}

// -----

func.func @shares_twice() {
  %m = dfops.mutex "m"
  %writer = dfops.spawn {
    dfops.critical_section %m {
    }
  }
  dfops.critical_section %m {
    // expected-warning @below {{already shares mutex "m", so it deadlocks if a writer comes between}}
    dfops.critical_section %m {
    } {shared}
  } {shared}
  dfops.join %writer : !dfops.task
  return
}

// -----

// With no writer, the order of readers does not matter.
func.func @only_readers() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %other = dfops.spawn {
    dfops.critical_section %a {
      dfops.critical_section %b {
      } {shared}
    } {shared}
  }
  dfops.critical_section %b {
    dfops.critical_section %a {
    } {shared}
  } {shared}
  dfops.join %other : !dfops.task
  return
}
