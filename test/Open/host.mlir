// `--dfops-lower`, then the stock mlir-opt and mlir-runner.
// RUN: dfops-opt %s --dfops-lower -o %t.mlir
// RUN: FileCheck %s --check-prefix=KEPT --implicit-check-not=' dfops.' --implicit-check-not=dfops_rt.call < %t.mlir
// RUN: mlir-opt %t.mlir --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops \
// RUN:   --convert-vector-to-scf --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm \
// RUN:   --reconcile-unrealized-casts -o %t.llvm.mlir
// RUN: %exit mlir-runner %t.llvm.mlir --entry-point-result=void \
// RUN:   --shared-libs=%build/lib/libDfOpsRuntime.so,%llvm_libs/libmlir_c_runner_utils.so | FileCheck %s

// A module without DfOps is left as it is, and so is one that has been lowered.
// RUN: dfops-opt %t.mlir --dfops-lower | diff - %t.mlir

// KEPT: memref.global "private" @cells
memref.global "private" @cells : memref<8xi64> = dense<1>

// KEPT: func.func @count(%{{.*}}: index) -> i64 attributes {llvm.emit_c_interface}
func.func @count(%workers: index) -> i64 attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %v = dfops.var_handle "count" : !dfops.var<i64>
  %m = dfops.mutex "m"
  dfops.assign %v, %zero : !dfops.var<i64>
  %cells = memref.get_global @cells : memref<8xi64>
  %scratch = memref.alloca() : memref<8xi64>
  dfops.parallel %worker in %workers {
    dfops.critical_section %m {
      affine.for %i = 0 to 8 {
        %x = affine.load %cells[%i] : memref<8xi64>
        affine.store %x, %scratch[%i] : memref<8xi64>
      }
      %lanes = vector.load %scratch[%c0] : memref<8xi64>, vector<8xi64>
      %sum = vector.reduction <add>, %lanes : vector<8xi64> into i64
      dfops.assign_add %v, %sum : !dfops.var<i64>
    }
  }
  %total = dfops.read %v : !dfops.var<i64>
  return %total : i64
}

func.func private @fail() {
  dfops.raise data_loss "the end"
  return
}

// It has no DfOps op, but an error passes through it.
func.func private @middle() {
  func.call @fail() : () -> ()
  %never = arith.constant -1 : i64
  vector.print %never : i64
  return
}

func.func @recover(%x: tensor<2xui8>) -> (tensor<2xui8>, i64) {
  %q = dfops.queue "q" : !dfops.queue<[tensor<2xui8>]>
  dfops.enqueue %q, %x : !dfops.queue<[tensor<2xui8>]>
  %v = dfops.var_handle "count" : !dfops.var<i64>
  %code = dfops.try -> i64 {
    func.call @middle() : () -> ()
    %zero = arith.constant 0 : i64
    dfops.yield %zero : i64
  } catch data_loss {
    %kept = dfops.read %v : !dfops.var<i64>
    dfops.yield %kept : i64
  }
  %y = dfops.dequeue %q : !dfops.queue<[tensor<2xui8>]>
  %z = tensor.extract_slice %y[0] [2] [1] : tensor<2xui8> to tensor<2xui8>
  return %z, %code : tensor<2xui8>, i64
}

// KEPT: func.func @main() {
// KEPT: call @count(
// KEPT: vector.print
// KEPT-DAG: affine.for
// KEPT-DAG: affine.load
// KEPT-DAG: vector.reduction
// KEPT-DAG: memref.alloca
// KEPT-DAG: tensor.extract_slice
func.func @main() {
  %workers = arith.constant 5 : index
  %total = func.call @count(%workers) : (index) -> i64
  // CHECK-DAG: {{^}}40{{$}}
  vector.print %total : i64
  %c1 = arith.constant 1 : index
  %pair = arith.constant dense<[7, 200]> : tensor<2xui8>
  %same, %code = func.call @recover(%pair) : (tensor<2xui8>) -> (tensor<2xui8>, i64)
  %second = tensor.extract %same[%c1] : tensor<2xui8>
  // CHECK-DAG: {{^}}200{{$}}
  vector.print %second : ui8
  %twice = arith.addi %code, %code : i64
  // CHECK-DAG: {{^}}80{{$}}
  vector.print %twice : i64
  // CHECK-DAG: host.mlir:{{.*}}: error: the end
  // CHECK: exit 1
  func.call @fail() : () -> ()
  return
}
