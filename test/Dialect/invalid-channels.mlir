// RUN: dfops-opt %s --split-input-file --verify-diagnostics

func.func @f(%v: !dfops.var<i64>) {
  dfops.select case {
    // expected-error @below {{cannot begin a case}}
    %x = dfops.read %v : !dfops.var<i64>
  }
  return
}

// -----

func.func @f(%p: !dfops.promise) {
  dfops.select case {
    // expected-error @below {{cannot have a timeout here; add a case with 'dfops.sleep'}}
    dfops.await %p {timeout_ms = 5} : !dfops.promise
  }
  return
}

// -----

func.func @f(%m: !dfops.mutex, %c: i1) {
  dfops.select case {
    // expected-error @below {{cannot have a condition here}}
    %lock = dfops.mutex_lock %m when {
      dfops.yield %c : i1
    }
    dfops.consume_mutex_lock %lock
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected 'case'}}
  dfops.select default {
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{has a capacity, which only a queue can have}}
  %m = dfops.new {capacity = 2} : !dfops.mutex
  return
}

// -----

// expected-error @below {{cannot store '!dfops.group'}}
func.func private @f(!dfops.queue<[!dfops.group]>)

// -----

// expected-error @below {{cannot store '!dfops.lock'}}
func.func private @f(!dfops.queue<[!dfops.lock]>)

// -----

// expected-error @below {{a barrier takes batches, and so cannot store '!dfops.mutex'}}
func.func private @f(!dfops.barrier<i64, [!dfops.mutex]>)

// -----

func.func @f(%q: !dfops.queue<[!dfops.mutex]>, %n: index) {
  // expected-error @below {{cannot make a batch of the components}}
  %all = dfops.dequeue_many %q, %n : !dfops.queue<[!dfops.mutex]>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs 0 inputs}}
  dfops.task_group %group {
    // expected-note @below {{region branch point}}
    dfops.yield %group : !dfops.group
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs either a group or a result}}
  "dfops.spawn"() ({
    dfops.yield
  }) : () -> ()
  return
}
