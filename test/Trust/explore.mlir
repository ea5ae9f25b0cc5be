// Time is virtual: an hour's timeout expires at once, and before one of two hours.
// RUN: dfops-run %s --step=timeouts --explore=50 | FileCheck %s --check-prefix=TIME
// TIME: 50 schedules gave 1 outcome.
// TIME: 1 : i64
func.func @timeouts() -> i64 {
  %one = arith.constant 1 : i64
  %never = dfops.promise : !dfops.promise
  %q = dfops.queue "q" : !dfops.queue<[i64]>
  %task = dfops.spawn {
    dfops.try {
      dfops.await %never {timeout_ms = 3600000} : !dfops.promise
    } catch deadline_exceeded {
      dfops.enqueue %q, %one : !dfops.queue<[i64]>
    }
  }
  %x = dfops.dequeue %q {timeout_ms = 7200000} : !dfops.queue<[i64]>
  dfops.join %task : !dfops.task
  return %x : i64
}

// A loop without any DfOps op still lets the task run that will cancel it.
// RUN: %exit dfops-run %s --step=spinner --explore=50 | FileCheck %s --check-prefix=SPIN
// SPIN: error: data_loss: stop
// SPIN: The interleaving of --schedule=
// SPIN: main {{.*}}explore.mlir:[[@LINE+4]]:11 dfops.spawn {
// SPIN: exit 1
func.func @spinner() {
  %true = arith.constant true
  %task = dfops.spawn {
    dfops.print "about to fail"
    dfops.raise data_loss "stop"
  }
  scf.while : () -> () {
    scf.condition(%true)
  } do {
    scf.yield
  }
  dfops.join %task : !dfops.task
  return
}

// RUN: dfops-run %root/examples/bank.mlir --schedule=7 > %t.first 2>&1
// RUN: dfops-run %root/examples/bank.mlir --schedule=7 2>&1 | diff - %t.first

// RUN: %exit dfops-run %s --explore=0 | FileCheck %s --check-prefix=FLAGS
// RUN: %exit dfops-run %s --explore=1 --schedule=1 | FileCheck %s --check-prefix=FLAGS
// RUN: %exit dfops-run %s --trace=%s | FileCheck %s --check-prefix=FLAGS
// FLAGS: error: --{{explore|trace}}
// FLAGS-NEXT: exit 2
