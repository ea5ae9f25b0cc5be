// RUN: dfops-opt %s --dfops-lower-to-llvm --split-input-file --verify-diagnostics

func.func private @elsewhere(!dfops.mutex)

func.func @main() {
  %m = dfops.mutex "m"
  // expected-error @below {{cannot give DfOps' types to @elsewhere, which has no body}}
  call @elsewhere(%m) : (!dfops.mutex) -> ()
  return
}

// -----

func.func @main() {
  // expected-error @below {{cannot compile 'emitc.verbatim': DfOps has no lowering for the dialect 'emitc'; lower it}}
  emitc.verbatim "#pragma once"
  return
}

// -----

func.func @main() {
  // expected-error @below {{which has no layout in LLVM; convert it first}}
  %m = memref.alloc() : memref<4xf32, affine_map<(i) -> (i floordiv 2)>>
  return
}

// -----

func.func @main(%x: f8E5M2) -> f8E5M2 {
  // expected-error @below {{cannot compile 'arith.addf' on so small a float; run '--convert-arith-to-apfloat'}}
  %y = arith.addf %x, %x : f8E5M2
  return %y : f8E5M2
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
