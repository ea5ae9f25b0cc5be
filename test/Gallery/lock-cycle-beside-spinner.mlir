// Two tasks each hold a mutex, shake hands and then want the other's, while a third
// keeps running. The fix releases the first mutex before taking the second.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=EARLY
// RUN: %{run-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
// BUG: error: aborted: deadlock
!count = !dfops.var<i64>
!mutex = !dfops.mutex
!queue = !dfops.queue<[i64]>

func.func private @swap(%own: !mutex, %other: !mutex, %tell: !queue, %hear: !queue, %done: !count) {
  %one = arith.constant 1 : i64
  %lock = dfops.mutex_lock %own
  dfops.enqueue %tell, %one : !queue
  %token = dfops.dequeue %hear : !queue
  // EARLY: bug.mlir:[[@LINE+3]]:{{[0-9]+}}: error: tasks may deadlock in a lock-order cycle
  // BUG-DAG: task {{.*}} waits at {{.*}}:[[@LINE+2]]:{{[0-9]+}} to lock mutex "b", held by task {{[0-9]+}}
  // BUG-DAG: task {{.*}} waits at {{.*}}:[[@LINE+1]]:{{[0-9]+}} to lock mutex "a", held by task {{[0-9]+}}
  dfops.critical_section %other {
    dfops.assign_add %done, %token : !count
  }
  dfops.consume_mutex_lock %lock
  return
}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %two = arith.constant 2 : i64
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %ping = dfops.queue "ping" : !queue
  %pong = dfops.queue "pong" : !queue
  %done = dfops.var_handle "done" : !count
  dfops.assign %done, %zero : !count
  %first = dfops.spawn {
    func.call @swap(%a, %b, %ping, %pong, %done) : (!mutex, !mutex, !queue, !queue, !count) -> ()
  }
  %second = dfops.spawn {
    func.call @swap(%b, %a, %pong, %ping, %done) : (!mutex, !mutex, !queue, !queue, !count) -> ()
  }
  %result = scf.while : () -> i64 {
    %count = dfops.read %done : !count
    %is_pending = arith.cmpi slt, %count, %two : i64
    scf.condition(%is_pending) %count : i64
  } do {
  ^bb0(%count: i64):
    scf.yield
  }
  dfops.join %first : !dfops.task
  dfops.join %second : !dfops.task
  return %result : i64
}
// BUG: exit 1

//--- fixed.mlir
!count = !dfops.var<i64>
!mutex = !dfops.mutex
!queue = !dfops.queue<[i64]>

func.func private @swap(%own: !mutex, %other: !mutex, %tell: !queue, %hear: !queue, %done: !count) {
  %one = arith.constant 1 : i64
  %lock = dfops.mutex_lock %own
  dfops.enqueue %tell, %one : !queue
  %token = dfops.dequeue %hear : !queue
  dfops.consume_mutex_lock %lock
  dfops.critical_section %other {
    dfops.assign_add %done, %token : !count
  }
  return
}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %two = arith.constant 2 : i64
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %ping = dfops.queue "ping" : !queue
  %pong = dfops.queue "pong" : !queue
  %done = dfops.var_handle "done" : !count
  dfops.assign %done, %zero : !count
  %first = dfops.spawn {
    func.call @swap(%a, %b, %ping, %pong, %done) : (!mutex, !mutex, !queue, !queue, !count) -> ()
  }
  %second = dfops.spawn {
    func.call @swap(%b, %a, %pong, %ping, %done) : (!mutex, !mutex, !queue, !queue, !count) -> ()
  }
  %result = scf.while : () -> i64 {
    %count = dfops.read %done : !count
    %is_pending = arith.cmpi slt, %count, %two : i64
    scf.condition(%is_pending) %count : i64
  } do {
  ^bb0(%count: i64):
    scf.yield
  }
  dfops.join %first : !dfops.task
  dfops.join %second : !dfops.task
  return %result : i64
}
// FIXED: 2 : i64
