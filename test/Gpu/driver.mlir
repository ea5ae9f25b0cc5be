// What the runtime asks of the CUDA driver, seen through a stand-in that runs no kernel.
//
// RUN: rm -rf %t && mkdir %t && %cxx -std=c++20 -shared -fPIC %S/Inputs/FakeCuda.cpp -o %t/libcuda.so.1
// DEFINE: %{fake} = %exit env LD_LIBRARY_PATH=%t FAKE_GPUS

// RUN: %{fake}=0 dfops-run %s | FileCheck %s --check-prefix=NONE
// NONE: error: unavailable: the program needs a GPU, but the CUDA driver reports CUDA_ERROR_NO_DEVICE; {{.*}}--gpu=emulated
// NONE-NEXT: exit 2
// RUN: %{fake}=1 dfops-run %s --default-device=gpu:1 | FileCheck %s --check-prefix=FEW
// FEW: there is no gpu:1 among the 1 here
// RUN: echo 'not a library' > %t/libcuda.so.1.broken && mkdir %t/broken && mv %t/libcuda.so.1.broken %t/broken/libcuda.so.1
// RUN: %exit env LD_LIBRARY_PATH=%t/broken dfops-run %s | FileCheck %s --check-prefix=DRIVER
// DRIVER: there is no CUDA driver {{.*}}--gpu=emulated

// Two constants are uploaded. After the first round nothing is allocated, looked up, copied or waited
// for, though another thread launches. The host waits only for the result.
// RUN: %{fake}=1 dfops-run %s | tr '\n' , | FileCheck %s
// CHECK: create stream,allocate,upload,allocate,upload,allocate,load,
// CHECK-SAME: {{^}}look up,launch,look up,launch,look up,launch,
// CHECK-SAME: {{^}}launch,launch,launch,launch,launch,launch,download,wait,
// CHECK-SAME: exit 0
!matrix = !dfops.var<tensor<8x8xf32>>

func.func @main() -> tensor<8x8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %r = dfops.on "gpu:0" -> tensor<8x8xf32> {
    %w = dfops.var_handle "w" : !matrix
    %zeros = tensor.splat %zero : tensor<8x8xf32>
    dfops.assign %w, %zeros : !matrix
    %task = dfops.spawn {
      scf.for %i = %c0 to %c3 step %c1 {
        %x = dfops.read %w : !matrix
        %start = tensor.splat %zero : tensor<8x8xf32>
        %y = linalg.matmul ins(%x, %x : tensor<8x8xf32>, tensor<8x8xf32>) outs(%start : tensor<8x8xf32>) -> tensor<8x8xf32>
        dfops.assign_add %w, %y : !matrix
      }
    }
    dfops.join %task : !dfops.task
    %value = dfops.read %w : !matrix
    dfops.yield %value : tensor<8x8xf32>
  }
  return %r : tensor<8x8xf32>
}

// RUN: %{fake}=1 dfops-run %s --keep-going --step=fill --input=0 --step=fill --input=1000000 \
// RUN:   --step=fill --input=1 --step=too_many | FileCheck %s --check-prefix=LIMITS
// LIMITS-NOT: launch
// LIMITS: error: resource_exhausted: the GPU has no memory for
// LIMITS: launch
// LIMITS: error: resource_exhausted: a kernel cannot have 1099511627776 threads
// LIMITS: exit 1
func.func @fill(%n: index) {
  %one = arith.constant 1.0 : f32
  dfops.on "gpu:0" {
    %v = dfops.var_handle "v" : !dfops.var<tensor<?xf32>>
    %ones = tensor.splat %one[%n] : tensor<?xf32>
    dfops.assign %v, %ones : !dfops.var<tensor<?xf32>>
  }
  return
}

func.func @too_many() {
  %n = arith.constant 1099511627776 : index
  dfops.on "gpu:0" {
    dfops.parallel %i in %n {
    }
  }
  return
}
