// RUN: dfops-run %s --shared-libs=%llvm_libs/libmlir_c_runner_utils.so,%llvm_libs/libmlir_runner_utils.so \
// RUN:   | FileCheck %s
// RUN: %exit dfops-run %s | FileCheck %s --check-prefix=MISSING
// RUN: %exit dfops-run %s --shared-libs=nowhere.so | FileCheck %s --check-prefix=NOWHERE
// NOWHERE: error: {{.*}}nowhere.so
// NOWHERE: exit 2

func.func private @printMemrefI32(tensor<*xi32>) attributes {llvm.emit_c_interface}

llvm.mlir.global internal @start(0 : i64) : i64
llvm.mlir.global_ctors ctors = [@set_start], priorities = [0 : i32], data = [#llvm.zero]
llvm.func @set_start() {
  %place = llvm.mlir.addressof @start : !llvm.ptr
  %five = llvm.mlir.constant(5 : i64) : i64
  llvm.store %five, %place : i64, !llvm.ptr
  llvm.return
}

// MISSING: libraries.mlir:{{.*}}: error: cannot find '{{.*}}print{{.*}}' in this process; name its library with --shared-libs
// MISSING: exit 2
func.func @main() -> i64 {
  // CHECK: ( 255, 1 )
  %bytes = arith.constant dense<[255, 1]> : vector<2xui8>
  vector.print %bytes : vector<2xui8>
  // CHECK: [1,  2]
  %pair = arith.constant dense<[1, 2]> : tensor<2xi32>
  %any = tensor.cast %pair : tensor<2xi32> to tensor<*xi32>
  func.call @printMemrefI32(%any) : (tensor<*xi32>) -> ()
  // CHECK: 5 : i64
  %place = llvm.mlir.addressof @start : !llvm.ptr
  %x = llvm.load %place : !llvm.ptr -> i64
  return %x : i64
}
