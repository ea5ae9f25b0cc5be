// RUN: dfops-opt %s --dfops-lower-to-llvm --split-input-file --verify-diagnostics

func.func private @elsewhere()

func.func @main() {
  // expected-error @below {{cannot call @elsewhere, which has no body}}
  call @elsewhere() : () -> ()
  return
}

// -----

func.func @main() {
  // expected-error @below {{cannot compile 'memref.alloc'}}
  %m = memref.alloc() : memref<2xf32>
  return
}

// -----

func.func @main(%x: tensor<*xf32>) -> tensor<*xf32> {
  // expected-error @below {{cannot compile 'arith.negf' on a tensor of unknown rank}}
  %y = arith.negf %x : tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @main() {
  // expected-error @below {{exceeds the limit of 2 GiB}}
  %x = arith.constant dense<0.0> : tensor<100000x100000xf32>
  return
}
