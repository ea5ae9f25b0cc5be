// What the runtime asks of cuBLAS, seen through a stand-in, and that it does without.
//
// RUN: rm -rf %t && mkdir %t && %cxx -std=c++20 -shared -fPIC %S/Inputs/FakeCuda.cpp -o %t/libcuda.so.1
// RUN: ln -s libcuda.so.1 %t/libcublas.so.13 && ln -s libcuda.so.1 %t/libcublas.so.12
// DEFINE: %{fake} = env LD_LIBRARY_PATH=%t FAKE_GPUS=1

// BLAS has columns where DfOps has rows, so the factors change places.
// RUN: %{fake} dfops-run %s | grep -v -e allocate -e upload -e free | FileCheck %s
// CHECK: create blas
// CHECK-NEXT: set stream
// CHECK-NEXT: sgemm TN 40x20x30, leading 30 30 40, 1 of them
// CHECK-NEXT: download
// CHECK: destroy blas
// CHECK-NEXT: destroy stream

// RUN: %{fake} FAKE_BROKEN_BLAS=1 dfops-run %s | FileCheck %s --check-prefix=WITHOUT --implicit-check-not=sgemm
// WITHOUT-COUNT-2: launch
// WITHOUT: download

func.func @main() -> tensor<20x40xf32> {
  %a = arith.constant dense<1.0> : tensor<20x30xf32>
  %v = dfops.var_handle "v" : !dfops.var<tensor<20x30xf32>>
  %w = dfops.var_handle "w" : !dfops.var<tensor<40x30xf32>>
  %b = arith.constant dense<2.0> : tensor<40x30xf32>
  dfops.assign %v, %a : !dfops.var<tensor<20x30xf32>>
  dfops.assign %w, %b : !dfops.var<tensor<40x30xf32>>
  %left = dfops.read %v : !dfops.var<tensor<20x30xf32>>
  %right = dfops.read %w : !dfops.var<tensor<40x30xf32>>
  %r = dfops.on "gpu:0" -> tensor<20x40xf32> {
    %zero = arith.constant 0.0 : f32
    %zeros = tensor.splat %zero : tensor<20x40xf32>
    %c = linalg.matmul indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>,
                                        affine_map<(i, j, k) -> (i, j)>]
        ins(%left, %right : tensor<20x30xf32>, tensor<40x30xf32>) outs(%zeros : tensor<20x40xf32>) -> tensor<20x40xf32>
    dfops.yield %c : tensor<20x40xf32>
  }
  return %r : tensor<20x40xf32>
}
