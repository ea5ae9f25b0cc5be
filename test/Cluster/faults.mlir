// Errors, cancellation, timeouts and deadlocks cross hosts, and leave the cluster usable.
// DEFINE: %{steps} = --cluster=worker:2,ps:1 --keep-going --step=fail --step=catch --step=cancel \
// DEFINE:   --step=expire --step=stall --step=late --step=absent --step=disagree --step=catch
// RUN: %exit dfops-run-leak-checked %s %{steps} | FileCheck %s
// RUN: %exit %mpirun 3 bash -o pipefail -c 'dfops-run "$@" 2>&1 | cat' - %s %{steps} | FileCheck %s

!int = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @fail() -> i64 {
  %unset = dfops.var_handle "unset" on "/job:ps" : !int
  %x = dfops.on "/job:worker/task:1" -> i64 {
    %y = dfops.colocate_with %unset -> i64 {
      // CHECK: faults.mlir:[[@LINE+1]]:12: error: failed_precondition: {{.*}}"unset"{{.*}}/job:ps/task:0
      %z = dfops.read %unset : !int
      dfops.yield %z : i64
    }
    dfops.yield %y : i64
  }
  return %x : i64
}

// CHECK: 1 : i64
func.func @catch() -> i64 {
  %one = arith.constant 1 : i64
  %x = dfops.try -> i64 {
    %y = dfops.on "/job:ps" -> i64 {
      %never = dfops.raise data_loss "gone" -> i64
      dfops.yield %never : i64
    }
    dfops.yield %y : i64
  } catch data_loss {
    dfops.yield %one : i64
  }
  return %x : i64
}

// The wait is two hosts away. Once it is cancelled, it takes nothing.
// CHECK: 2 : i64
func.func @cancel() -> i64 {
  %two = arith.constant 2 : i64
  %q = dfops.queue "cancelled" on "/job:ps" : !queue
  %ready = dfops.queue "ready" : !queue
  dfops.try {
    %waiter = dfops.spawn {
      dfops.on "/job:worker/task:1" {
        dfops.colocate_with %ready {
          dfops.enqueue %ready, %two : !queue
        }
        dfops.colocate_with %q {
          %x = dfops.dequeue %q : !queue
        }
      }
    }
    %sign = dfops.dequeue %ready : !queue
    dfops.raise unavailable "enough"
    dfops.join %waiter : !dfops.task
  } catch unavailable {
  }
  dfops.enqueue %q, %two : !queue
  %x = dfops.dequeue %q : !queue
  return %x : i64
}

func.func @expire() {
  %q = dfops.queue "slow" on "/job:ps" : !queue
  // CHECK: faults.mlir:[[@LINE+1]]:8: error: deadline_exceeded: {{.*}}/job:ps/task:0
  %x = dfops.dequeue %q {timeout_ms = 5} : !queue
  return
}

// CHECK: error: aborted: deadlock
// CHECK-DAG: /job:ps/task:0{{.*}}queue "ping"
// CHECK-DAG: /job:worker/task:1{{.*}}queue "pong"
func.func @stall() {
  %ping = dfops.queue "ping" on "/job:ps" : !queue
  %pong = dfops.queue "pong" on "/job:worker/task:1" : !queue
  %other = dfops.spawn {
    %x = dfops.dequeue %ping : !queue
    dfops.enqueue %pong, %x : !queue
  }
  %y = dfops.dequeue %pong : !queue
  dfops.enqueue %ping, %y : !queue
  dfops.join %other : !dfops.task
  return
}

// All wait, for longer than the search takes, but a timer on another host ends that.
// CHECK: 100 : i64
func.func @late() -> i64 {
  %ms = arith.constant 100 : i64
  %q = dfops.queue "late" on "/job:ps" : !queue
  %sleeper = dfops.spawn {
    dfops.on "/job:worker/task:1" {
      dfops.sleep %ms
      dfops.colocate_with %q {
        dfops.enqueue %q, %ms : !queue
      }
    }
  }
  %x = dfops.dequeue %q : !queue
  dfops.join %sleeper : !dfops.task
  return %x : i64
}

// CHECK: error: invalid_argument: {{.*}}/job:worker/task:2
func.func @absent() {
  %two = arith.constant 2 : index
  dfops.on "/job:worker"[%two] {
    dfops.print "nowhere"
  }
  return
}

// CHECK: error: invalid_argument: {{.*}}shape
func.func @disagree() {
  %two = arith.constant 2 : index
  %one = arith.constant 1.0 : f32
  dfops.parallel %w in %two {
    dfops.on "/job:worker"[%w] {
      %mine = tensor.splat %one[%w] : tensor<?xf32>
      %all = dfops.all_reduce add %mine : tensor<?xf32>
    }
  }
  return
}

// CHECK: 1 : i64
// CHECK-NEXT: exit 1
