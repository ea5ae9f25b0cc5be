// RUN: split-file %s %t
// RUN: for name in gate joined indices timeout promise; do \
// RUN:   cat %t/helper.mlir %t/$name.mlir | dfops-opt --dfops-check --werror -o /dev/null && \
// RUN:   cat %t/helper.mlir %t/$name.mlir \
// RUN:     | dfops-opt --canonicalize --cse --inline --dfops-check --werror -o /dev/null || exit 1; done
// RUN: cat %t/helper.mlir %t/cycles.mlir | dfops-opt --dfops-check -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:

// CHECK: :3:5: warning: tasks may deadlock in a lock-order cycle: mutex "b" -> mutex "a" -> mutex "b"
// CHECK: :3:5: note: one task waits here for mutex "a" while it holds mutex "b"
// CHECK: :2:3: note: mutex "b" is locked here
// CHECK: note: called from here
// CHECK: :3:5: note: another task waits here for mutex "b" while it holds mutex "a"
// CHECK: note: in a task started here
// CHECK: note: take the mutexes in one order everywhere
// CHECK: warning: tasks may deadlock in a lock-order cycle: mutex "m"[?] -> mutex "m"[?] -> mutex "m"[?]
// CHECK: note: lock the lower index first
// CHECK: warning: tasks may deadlock in a lock-order cycle: mutex "round"[?] -> mutex "round"[?]

//--- helper.mlir
func.func private @both(%first: !dfops.mutex, %second: !dfops.mutex) {
  dfops.critical_section %first {
    dfops.critical_section %second {
    }
  }
  return
}

//--- cycles.mlir
func.func @opposite() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %task = dfops.spawn {
    func.call @both(%a, %b) : (!dfops.mutex, !dfops.mutex) -> ()
  }
  func.call @both(%b, %a) : (!dfops.mutex, !dfops.mutex) -> ()
  dfops.join %task : !dfops.task
  return
}

func.func @unordered_indices(%n: index) {
  dfops.parallel %i in %n {
    %j = arith.subi %n, %i : index
    %first = dfops.mutex "m"[%i]
    %second = dfops.mutex "m"[%j]
    dfops.critical_section %first {
      dfops.critical_section %second {
      }
    }
  }
  return
}

// Each round's task is still running when the next starts.
func.func @tasks_carried_by_a_loop(%n: index, %step: index) {
  %none = dfops.spawn {
  }
  %last = scf.for %i = %step to %n step %step iter_args(%previous = %none) -> !dfops.task {
    %task = dfops.spawn {
      %j = arith.subi %n, %i : index
      %first = dfops.mutex "round"[%i]
      %second = dfops.mutex "round"[%j]
      dfops.critical_section %first {
        dfops.critical_section %second {
        }
      }
    }
    dfops.join %previous : !dfops.task
    scf.yield %task : !dfops.task
  }
  dfops.join %last : !dfops.task
  return
}

//--- gate.mlir
func.func @under_a_common_lock() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %gate = dfops.mutex "gate"
  %task = dfops.spawn {
    dfops.critical_section %gate {
      func.call @both(%a, %b) : (!dfops.mutex, !dfops.mutex) -> ()
    }
  }
  dfops.critical_section %gate {
    func.call @both(%b, %a) : (!dfops.mutex, !dfops.mutex) -> ()
  }
  dfops.join %task : !dfops.task
  return
}

//--- joined.mlir
func.func private @start(%a: !dfops.mutex, %b: !dfops.mutex) -> !dfops.task {
  %task = dfops.spawn {
    func.call @both(%a, %b) : (!dfops.mutex, !dfops.mutex) -> ()
  }
  return %task : !dfops.task
}

func.func @separated_by_a_join_in_another_task() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %first = func.call @start(%a, %b) : (!dfops.mutex, !dfops.mutex) -> !dfops.task
  %second = dfops.spawn {
    dfops.join %first : !dfops.task
    func.call @both(%b, %a) : (!dfops.mutex, !dfops.mutex) -> ()
  }
  dfops.join %second : !dfops.task
  func.call @both(%a, %b) : (!dfops.mutex, !dfops.mutex) -> ()
  return
}

//--- promise.mlir
func.func @separated_by_a_promise() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %done = dfops.promise : !dfops.promise
  %task = dfops.spawn {
    dfops.await %done : !dfops.promise
    func.call @both(%a, %b) : (!dfops.mutex, !dfops.mutex) -> ()
  }
  func.call @both(%b, %a) : (!dfops.mutex, !dfops.mutex) -> ()
  dfops.fulfill %done : !dfops.promise
  dfops.join %task : !dfops.task
  return
}

//--- indices.mlir
func.func private @by_index(%i: index, %j: index) {
  %first = dfops.mutex "m"[%i]
  %second = dfops.mutex "m"[%j]
  func.call @both(%first, %second) : (!dfops.mutex, !dfops.mutex) -> ()
  return
}

func.func @in_index_order(%n: index) {
  %one = arith.constant 1 : index
  dfops.parallel %i in %n {
    %j = arith.subi %n, %i : index
    %is_less = arith.cmpi ult, %i, %j : index
    scf.if %is_less {
      func.call @by_index(%i, %j) : (index, index) -> ()
    } else {
      func.call @by_index(%j, %i) : (index, index) -> ()
    }
    %low = arith.select %is_less, %i, %j : index
    %high = arith.select %is_less, %j, %i : index
    func.call @by_index(%low, %high) : (index, index) -> ()
    %next = arith.addi %i, %one : index
    scf.for %k = %next to %n step %one {
      func.call @by_index(%i, %k) : (index, index) -> ()
    }
  }
  return
}

//--- timeout.mlir
func.func @one_side_backs_off() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %task = dfops.spawn {
    func.call @both(%a, %b) : (!dfops.mutex, !dfops.mutex) -> ()
  }
  dfops.critical_section %b {
    dfops.critical_section %a {
    } {timeout_ms = 0}
  }
  dfops.join %task : !dfops.task
  return
}
