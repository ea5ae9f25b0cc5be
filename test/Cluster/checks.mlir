// RUN: dfops-opt %s --split-input-file --dfops-check --verify-diagnostics=only-expected -o /dev/null

func.func @lock_consumed_elsewhere() {
  %m = dfops.mutex "m" on "/job:ps"
  %lock = dfops.mutex_lock %m
  dfops.on "/job:worker" {
    // expected-error @below {{but its lock was taken on /job:ps/task:0}}
    dfops.consume_mutex_lock %lock
  }
  return
}

// -----

func.func @memref_crosses(%i: index) -> f32 {
  %buffer = memref.alloca() : memref<4xf32>
  %x = dfops.on "/job:worker" -> f32 {
    // expected-error @below {{'memref<4xf32>' cannot pass to or from /job:worker/task:0}}
    %y = memref.load %buffer[%i] : memref<4xf32>
    dfops.yield %y : f32
  }
  return %x : f32
}

// -----

func.func @pointer_crosses() -> i64 {
  %one = arith.constant 1 : i64
  // expected-error @below {{'!llvm.ptr' cannot pass to or from /job:worker/task:0}}
  %p = dfops.on "/job:worker" -> !llvm.ptr {
    %q = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
    dfops.yield %q : !llvm.ptr
  }
  %x = llvm.load %p : !llvm.ptr -> i64
  return %x : i64
}

// -----

func.func @lost_update() {
  %two = arith.constant 2 : index
  %v = dfops.var_handle "v" on "/job:ps" : !dfops.var<i64>
  dfops.parallel %w in %two {
    dfops.on "/job:worker"[%w] {
      dfops.colocate_with %v {
        %x = dfops.read %v : !dfops.var<i64>
        %y = arith.addi %x, %x : i64
        // expected-warning @below {{an update of variable "v" may be lost}}
        dfops.assign %v, %y : !dfops.var<i64>
      }
    }
  }
  return
}

// -----

func.func @lock_order() {
  %a = dfops.mutex "a" on "/job:ps/task:0"
  %b = dfops.mutex "b" on "/job:ps/task:1"
  %other = dfops.spawn {
    dfops.critical_section %a {
      dfops.critical_section %b {
      }
    }
  }
  dfops.critical_section %b {
    // expected-warning @below {{lock-order cycle}}
    dfops.critical_section %a {
    }
  }
  dfops.join %other : !dfops.task
  return
}

// -----

func.func @select_on_two_hosts() {
  %a = dfops.queue "a" on "/job:ps/task:0" : !dfops.queue<[i64]>
  %b = dfops.queue "b" on "/job:ps/task:1" : !dfops.queue<[i64]>
  dfops.select case {
    %x = dfops.dequeue %a : !dfops.queue<[i64]>
  } case {
    // expected-error @below {{the resources of a 'select' must be on one host}}
    %x = dfops.dequeue %b : !dfops.queue<[i64]>
  }
  return
}
