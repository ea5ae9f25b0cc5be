// Two messages from different hosts arrive in either order.
// RUN: %exit dfops-run %s --explore=all | FileCheck %s
// RUN: %exit dfops-run %s --explore=200 | FileCheck %s
// CHECK-DAG: 0 : i64
// CHECK-DAG: 1 : i64

!queue = !dfops.queue<[index]>

func.func @main() -> index {
  %two = arith.constant 2 : index
  %q = dfops.queue "q" on "/job:ps" : !queue
  dfops.parallel %w in %two {
    dfops.on "/job:worker"[%w] {
      dfops.colocate_with %q {
        dfops.enqueue %q, %w : !queue
      }
    }
  }
  %first = dfops.dequeue %q : !queue
  return %first : index
}
