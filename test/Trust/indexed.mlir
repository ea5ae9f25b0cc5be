// Resources with large indices are freed while handles to others travel. Each function but @main
// takes a first index and a count; Embed/Inputs/test_dfops.py checks that they leave memory flat.
// RUN: %run %s | FileCheck %s
// RUN: bash %S/Inputs/sanitize.sh %cxx %build ASan %s %t | FileCheck %s --check-prefix=INJECT
// RUN: bash %S/Inputs/sanitize.sh %cxx %build TSan %s %t | FileCheck %s --check-prefix=INJECT
// CHECK-COUNT-5: 40 : i64
// CHECK-NEXT: 7 : i64
// CHECK-NOT: exit
// INJECT: ops failed

!scalar = !dfops.var<i64>
!row = !dfops.var<tensor<4xi64>>
!text = !dfops.var<!dfops.string>
!queue = !dfops.queue<[tensor<4xi64>]>
!barrier = !dfops.barrier<i64, [i64]>

func.func @variables(%first: index, %n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %stride = arith.constant -1000003 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %ones = arith.constant dense<1> : tensor<4xi64>
  %end = arith.addi %first, %n : index
  %total = scf.for %k = %first to %end step %c1 iter_args(%sum = %zero) -> i64 {
    %i = arith.muli %k, %stride : index
    %guard = dfops.mutex "guard"[%i]
    %guarded = dfops.var_handle "guarded"[%i] guarded_by %guard : !scalar
    %x = dfops.critical_section %guard -> i64 {
      dfops.assign %guarded, %one : !scalar
      %x = dfops.read %guarded : !scalar
      dfops.destroy %guarded : !scalar
      dfops.yield %x : i64
    }
    %row = dfops.var_handle "row"[%i] : !row
    dfops.assign %row, %ones : !row
    dfops.assign_add %row, %ones : !row
    dfops.destroy %row : !row
    %text = dfops.var_handle "text"[%i] : !text
    %spelt = dfops.to_string %x : i64
    dfops.assign %text, %spelt : !text
    dfops.destroy %text : !text
    %probed = dfops.var_handle "probed"[%i] : !scalar
    %exists = dfops.is_initialized %probed : !scalar
    %term = arith.select %exists, %zero, %x : i64
    %next = arith.addi %sum, %term : i64
    scf.yield %next : i64
  }
  return %total : i64
}

func.func private @find(%i: index) -> !scalar {
  %v = dfops.var_handle "travels"[%i] : !scalar
  return %v : !scalar
}

// The lock outlives every handle of its mutex.
func.func private @lock(%i: index) -> !dfops.lock {
  %m = dfops.mutex "held"[%i]
  %lock = dfops.mutex_lock %m
  return %lock : !dfops.lock
}

func.func @travels(%first: index, %n: index) -> i64 {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %end = arith.addi %first, %n : index
  %plain = dfops.var_handle "plain" : !scalar
  dfops.assign %plain, %zero : !scalar
  %outer = func.call @lock(%end) : (index) -> !dfops.lock
  %last, %total = scf.for %i = %first to %end step %c1
      iter_args(%previous = %plain, %sum = %zero) -> (!scalar, i64) {
    %promise = dfops.promise : !dfops.promise<!scalar>
    %task = dfops.spawn -> !scalar {
      dfops.destroy %previous : !scalar
      %given = dfops.await %promise : !dfops.promise<!scalar>
      dfops.assign %given, %one : !scalar
      dfops.yield %given : !scalar
    }
    %found = func.call @find(%i) : (index) -> !scalar
    dfops.fulfill %promise, %found : !dfops.promise<!scalar>
    %joined = dfops.join %task : !dfops.task<!scalar>
    %once = dfops.mutex "held"[%i]
    dfops.try {
      dfops.critical_section %once timeout %zero {
      }
    } catch deadline_exceeded {
    }
    %x = dfops.read %joined : !scalar
    %next = arith.addi %sum, %x : i64
    scf.yield %joined, %next : !scalar, i64
  }
  dfops.destroy %last : !scalar
  dfops.consume_mutex_lock %outer
  return %total : i64
}

// Counts the queues that are still closed at the end.
func.func @queues(%first: index, %n: index) -> i64 {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %ones = arith.constant dense<1> : tensor<4xi64>
  %end = arith.addi %first, %n : index
  scf.for %i = %first to %end step %c1 {
    %q = dfops.queue "replies"[%i] : !queue
    dfops.enqueue %q, %ones : !queue
    dfops.queue_close %q : !queue
    %x = dfops.dequeue %q : !queue
  }
  %total = scf.for %i = %first to %end step %c1 iter_args(%sum = %zero) -> i64 {
    %q = dfops.queue "replies"[%i] : !queue
    %closed = dfops.queue_is_closed %q : !queue
    %term = arith.extui %closed : i1 to i64
    %next = arith.addi %sum, %term : i64
    scf.yield %next : i64
  }
  return %total : i64
}

// Passes a key through the barrier, and gives how many it had seen before.
func.func private @pass(%i: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %least = arith.constant 0x8000000000000000 : i64
  %keys = arith.constant dense<5> : tensor<1xi64>
  %b = dfops.barrier "rounds"[%i] : !barrier
  dfops.barrier_insert_many %b[0], %keys, %keys : !barrier, tensor<1xi64>, tensor<1xi64>
  %indices, %taken, %values = dfops.barrier_take_many %b, %c1 : !barrier
  %index = tensor.extract %indices[%c0] : tensor<?xi64>
  %before = arith.subi %index, %least : i64
  return %before : i64
}

func.func @barriers(%first: index, %n: index) -> i64 {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %end = arith.addi %first, %n : index
  scf.for %i = %first to %end step %c1 {
    %none = func.call @pass(%i) : (index) -> i64
  }
  %total = scf.for %i = %first to %end step %c1 iter_args(%sum = %zero) -> i64 {
    %before = func.call @pass(%i) : (index) -> i64
    %next = arith.addi %sum, %before : i64
    scf.yield %next : i64
  }
  return %total : i64
}

// Two tasks meet at each index, and the second to come destroys it.
func.func @meetings(%first: index, %n: index) -> i64 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %end = arith.addi %first, %n : index
  %met = dfops.var_handle "met" : !scalar
  dfops.assign %met, %zero : !scalar
  dfops.parallel %task in %c2 {
    scf.for %i = %first to %end step %c1 {
      %m = dfops.mutex "place"[%i]
      %v = dfops.var_handle "waiting"[%i] guarded_by %m : !scalar
      dfops.critical_section %m {
        %second = dfops.is_initialized %v : !scalar
        scf.if %second {
          dfops.destroy %v : !scalar
          dfops.assign_add %met, %one : !scalar
        } else {
          dfops.assign %v, %one : !scalar
        }
      }
    }
  }
  %total = dfops.read %met : !scalar
  return %total : i64
}

func.func @main() -> (i64, i64, i64, i64, i64, i64) {
  %first = arith.constant 1000000 : index
  %far = arith.constant -1 : index
  %n = arith.constant 40 : index
  %seven = arith.constant 7 : i64
  %old = func.call @find(%far) : (index) -> !scalar
  dfops.assign %old, %seven : !scalar
  dfops.destroy %old : !scalar
  %a = func.call @variables(%first, %n) : (index, index) -> i64
  %b = func.call @travels(%first, %n) : (index, index) -> i64
  %c = func.call @queues(%first, %n) : (index, index) -> i64
  %d = func.call @barriers(%first, %n) : (index, index) -> i64
  %e = func.call @meetings(%first, %n) : (index, index) -> i64
  // A handle that has outlived a destroy names what a fresh one does.
  %fresh = func.call @find(%far) : (index) -> !scalar
  dfops.assign %fresh, %seven : !scalar
  %f = dfops.read %old : !scalar
  return %a, %b, %c, %d, %e, %f : i64, i64, i64, i64, i64, i64
}
