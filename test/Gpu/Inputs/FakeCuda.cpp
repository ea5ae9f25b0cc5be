//===- FakeCuda.cpp - A stand-in for the CUDA driver ----------------------===//
//
// A libcuda.so.1 that logs its calls and runs no kernel. It aborts if the
// caller breaks a rule of the driver API. `FAKE_GPUS` is the number of GPUs.
// It is a cuBLAS too, which does not start with `FAKE_BROKEN_BLAS`.
//
//===----------------------------------------------------------------------===//

#include "../../../lib/Runtime/Gpu/CublasApi.h"
#include "../../../lib/Runtime/Gpu/CudaApi.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

using namespace dfops::runtime::cuda;

namespace {
constexpr size_t kLargestAllocation = 1 << 20;
constexpr unsigned kNoDevice = 100;

thread_local std::vector<CUctx_st *> contexts;
int numAllocations = 0;
char token;

void require(bool condition) {
  if (!condition)
    std::abort();
}

/// For the calls that need a current context.
unsigned log(const char *call) {
  require(!contexts.empty());
  std::puts(call);
  std::fflush(stdout);
  return kSuccess;
}

template <typename T>
unsigned create(T **handle, const char *call) {
  *handle = reinterpret_cast<T *>(&token);
  return log(call);
}

unsigned copy(const char *call, void *target, const void *source, size_t bytes,
              CUstream_st *stream) {
  require(stream && bytes > 0);
  std::memcpy(target, source, bytes);
  return log(call);
}

int countGpus() { return std::atoi(std::getenv("FAKE_GPUS")); }
void *toPointer(Address address) { return reinterpret_cast<void *>(address); }
} // namespace

extern "C" {
unsigned cuInit(unsigned) { return countGpus() ? kSuccess : kNoDevice; }
unsigned cuGetErrorName(unsigned, const char **name) {
  return *name = "CUDA_ERROR_NO_DEVICE", kSuccess;
}
unsigned cuDeviceGetCount(int *count) { return *count = countGpus(), kSuccess; }
unsigned cuDeviceGet(int *device, int ordinal) {
  return *device = ordinal, kSuccess;
}
unsigned cuDeviceGetAttribute(int *value, unsigned, int) {
  return *value = 9, kSuccess;
}
unsigned cuDevicePrimaryCtxRetain(CUctx_st **context, int) {
  return *context = reinterpret_cast<CUctx_st *>(&token), kSuccess;
}
unsigned cuDevicePrimaryCtxRelease_v2(int) {
  return require(contexts.empty() && numAllocations == 0), kSuccess;
}
unsigned cuCtxPushCurrent_v2(CUctx_st *context) {
  return contexts.push_back(context), kSuccess;
}
unsigned cuCtxPopCurrent_v2(CUctx_st **context) {
  return *context = contexts.back(), contexts.pop_back(), kSuccess;
}
unsigned cuStreamCreate(CUstream_st **stream, unsigned) {
  return create(stream, "create stream");
}
unsigned cuStreamSynchronize(CUstream_st *) { return log("wait"); }
unsigned cuStreamDestroy_v2(CUstream_st *) { return log("destroy stream"); }
unsigned cuModuleLoadData(CUmod_st **module, const void *) {
  return create(module, "load");
}
unsigned cuModuleUnload(CUmod_st *) { return log("unload"); }
unsigned cuModuleGetFunction(CUfunc_st **function, CUmod_st *, const char *) {
  return create(function, "look up");
}

unsigned cuMemAlloc_v2(Address *address, size_t bytes) {
  require(bytes > 0);
  if (bytes > kLargestAllocation)
    return kOutOfMemory;
  ++numAllocations;
  *address = reinterpret_cast<Address>(std::calloc(bytes, 1));
  return log("allocate");
}

unsigned cuMemFree_v2(Address address) {
  --numAllocations;
  std::free(toPointer(address));
  return log("free");
}

unsigned cuMemcpyHtoDAsync_v2(Address target, const void *source, size_t bytes,
                              CUstream_st *stream) {
  return copy("upload", toPointer(target), source, bytes, stream);
}
unsigned cuMemcpyDtoHAsync_v2(void *target, Address source, size_t bytes,
                              CUstream_st *stream) {
  return copy("download", target, toPointer(source), bytes, stream);
}
unsigned cuMemcpyDtoDAsync_v2(Address target, Address source, size_t bytes,
                              CUstream_st *stream) {
  return copy("copy", toPointer(target), toPointer(source), bytes, stream);
}

unsigned cuLaunchKernel(CUfunc_st *, unsigned x, unsigned y, unsigned z,
                        unsigned blockX, unsigned blockY, unsigned blockZ,
                        unsigned, CUstream_st *stream, void **parameters,
                        void **extra) {
  require(stream && parameters && !extra && x > 0 && x < 1U << 31 &&
          y * z == 1 && blockX * blockY * blockZ <= 1024);
  return log("launch");
}

unsigned cublasCreate_v2(cublasContext **handle) {
  return std::getenv("FAKE_BROKEN_BLAS") ? 1 : create(handle, "create blas");
}
unsigned cublasDestroy_v2(cublasContext *) { return log("destroy blas"); }
unsigned cublasSetStream_v2(cublasContext *, CUstream_st *stream) {
  return require(stream), log("set stream");
}
unsigned cublasDgemmStridedBatched() { return log("dgemm"); }
unsigned cublasSgemmStridedBatched(cublasContext *, unsigned turnsA,
                                   unsigned turnsB, int m, int n, int k,
                                   const float *alpha, const float *, int lda,
                                   long long, const float *, int ldb, long long,
                                   const float *beta, float *, int ldc,
                                   long long, int count) {
  require(*alpha == 1 && *beta == 1 && lda >= (turnsA ? k : m) &&
          ldb >= (turnsB ? n : k) && ldc >= m);
  std::printf("sgemm %c%c %dx%dx%d, leading %d %d %d, %d", "NT"[turnsA],
              "NT"[turnsB], m, n, k, lda, ldb, ldc, count);
  return log(" of them");
}
}
