// RUN: %exit dfops-run %s --trace=%t.json | FileCheck %s --check-prefix=RUN-FAILS
// RUN: %python %S/Inputs/summarise_trace.py %t.json | FileCheck %s
// RUN-FAILS: exit 1

// RUN: dfops-run %root/examples/parameter_server.mlir --trace=%t.json > /dev/null
// RUN: %python %S/Inputs/summarise_trace.py %t.json > /dev/null

// Without the flag, the code has no call for it.
// RUN: dfops-opt %s --dfops-lower-to-llvm | not grep -e dfopsStep -e dfopsKernel

// CHECK-DAG: M thread_name mutex "a \"b\""
// CHECK-DAG: C queue "q" 1
func.func @main() {
  %m = dfops.mutex "a \"b\""
  %q = dfops.queue "q" : !dfops.queue<[tensor<2xf32>]>
  %x = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  // CHECK-DAG: B task 1 {{.*}}trace.mlir:[[@LINE+1]]:11
  %task = dfops.spawn {
    dfops.enqueue %q, %x : !dfops.queue<[tensor<2xf32>]>
  }
  dfops.join %task : !dfops.task
  // CHECK-DAG: B held by main {{.*}}trace.mlir:[[@LINE+1]]:3
  dfops.critical_section %m {
    %y = dfops.dequeue %q : !dfops.queue<[tensor<2xf32>]>
    // CHECK-DAG: B kernel {{.*}}trace.mlir:[[@LINE+1]]:10
    %z = math.exp %y : tensor<2xf32>
    dfops.print "z", %z : tensor<2xf32>
    // CHECK-DAG: B waits to dequeue from queue "q" {{.*}}trace.mlir:[[@LINE+1]]:14
    %never = dfops.dequeue %q {timeout_ms = 1} : !dfops.queue<[tensor<2xf32>]>
  }
  return
}
