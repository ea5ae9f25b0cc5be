// Placement is in the IR, so other passes, printing and bytecode keep it.
//
// RUN: dfops-opt %s --dfops-place --cse --canonicalize --cse | dfops-opt --emit-bytecode > %t.mlirbc
// RUN: dfops-opt %t.mlirbc | FileCheck %s
// RUN: dfops-opt %s --cse --canonicalize --strip-debuginfo --dfops-place | FileCheck %s
// RUN: dfops-opt %s --dfops-place=default-device=gpu:1 --cse --strip-debuginfo | FileCheck %s --check-prefix=DEFAULT
//
// The same kernels come of it.
// RUN: dfops-opt %s --dfops-lower-to-llvm | grep -c 'llvm.call @dfopsLaunch' | FileCheck %s --check-prefix=LAUNCHES
// RUN: dfops-opt %t.mlirbc --dfops-lower-to-llvm | grep -c 'llvm.call @dfopsLaunch' | FileCheck %s --check-prefix=LAUNCHES
// LAUNCHES: {{^3$}}

!t = tensor<64xf32>

// CHECK-LABEL: @equal_work
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: dfops.on "gpu:0"
// CHECK-NEXT: arith.mulf
// CHECK: dfops.on "gpu:1"
// CHECK-NEXT: arith.mulf
// DEFAULT-LABEL: @equal_work
// DEFAULT-NEXT: dfops.on "gpu:1"
// DEFAULT-NEXT: arith.mulf
// DEFAULT: dfops.on "gpu:0"
// DEFAULT-NEXT: arith.mulf
func.func @equal_work(%x: !t) -> (!t, !t, !t) {
  %host = arith.mulf %x, %x : !t
  %a = dfops.on "gpu:0" -> !t {
    %y = arith.mulf %x, %x : !t
    dfops.yield %y : !t
  }
  %b = dfops.on "gpu:1" -> !t {
    %y = arith.mulf %x, %x : !t
    dfops.yield %y : !t
  }
  return %host, %a, %b : !t, !t, !t
}

// CHECK-LABEL: @equal_regions
// CHECK-NEXT: dfops.on "gpu:0"
// CHECK-NEXT: arith.addf
// CHECK: dfops.on "cpu:0"
// CHECK-NEXT: arith.addf
func.func @equal_regions(%x: !t) -> (!t, !t) {
  %a = dfops.on "gpu:0" -> !t {
    %y = arith.addf %x, %x : !t
    dfops.yield %y : !t
  }
  %b = dfops.on "cpu:0" -> !t {
    %y = arith.addf %x, %x : !t
    dfops.yield %y : !t
  }
  return %a, %b : !t, !t
}

// A location places nothing.
func.func @forged(%x: !t) -> !t {
  %y = arith.subf %x, %x : !t loc(fused<"gpu:0">[unknown, "a.mlir":1:1])
  return %y : !t
}
