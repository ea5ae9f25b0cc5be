// RUN: dfops-opt %s --dfops-lower-to-llvm | FileCheck %s
// RUN: dfops-opt %s --dfops-lower-to-llvm | mlir-translate --mlir-to-llvmir \
// RUN:   | opt -O3 -S -mtriple=x86_64 -mcpu=haswell | FileCheck %s --check-prefix=VECTOR

// CHECK-LABEL: llvm.func internal @fn0.scalar_add
// CHECK: llvm.load %{{.*}} invariant
// CHECK: llvm.atomicrmw add {{.*}} seq_cst
func.func @scalar_add(%x: i64) {
  %v = dfops.var_handle "v" : !dfops.var<i64>
  dfops.assign_add %v, %x : !dfops.var<i64>
  return
}

// CHECK-LABEL: llvm.func internal @fn1.count
// CHECK: llvm.cmpxchg
func.func @count(%limit: i64) -> i64 {
  %v = dfops.var_handle "v" : !dfops.var<i64>
  %old = dfops.count_up_to %v, %limit : !dfops.var<i64>
  return %old : i64
}

// The unlock is the fence of the store before it; the other store needs its own.
// CHECK-LABEL: llvm.func internal @fn2.section
// CHECK: llvm.cmpxchg
// CHECK: llvm.call @dfopsMutexLock
// CHECK: llvm.store %arg1, %{{.*}} atomic release
// CHECK: llvm.cmpxchg
// CHECK: llvm.store %arg1, %{{.*}} atomic seq_cst
func.func @section(%x: i64) {
  %m = dfops.mutex "m"
  %v = dfops.var_handle "v" : !dfops.var<i64>
  dfops.critical_section %m {
    dfops.assign %v, %x : !dfops.var<i64>
  }
  dfops.assign %v, %x : !dfops.var<i64>
  return
}

// CHECK-LABEL: llvm.func internal @fn3.read_copies_nothing
// CHECK-NOT: {{memcpy|dfopsAllocate}}
// CHECK: llvm.call @dfopsVariableRead
// CHECK-NOT: {{memcpy|dfopsAllocate}}
// CHECK-LABEL: llvm.func internal @fn4.matmul
func.func @read_copies_nothing(%i: index) -> f32 {
  %w = dfops.var_handle "w" : !dfops.var<tensor<?xf32>>
  %all = dfops.read %w : !dfops.var<tensor<?xf32>>
  %x = tensor.extract %all[%i] : tensor<?xf32>
  return %x : f32
}

// VECTOR-DAG: call <16 x float> @llvm.fmuladd
func.func @matmul(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %d = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %d : tensor<?x?xf32>
}

// VECTOR-DAG: fsub <4 x double>
func.func @elementwise(%a: tensor<?xf64>, %b: tensor<?xf64>) -> tensor<?xf64> {
  %c = arith.subf %a, %b : tensor<?xf64>
  return %c : tensor<?xf64>
}
