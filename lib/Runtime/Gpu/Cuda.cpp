//===- Cuda.cpp - A real GPU, through the CUDA driver ---------------------===//

#include "../Support/Failure.h"
#include "../Support/Fork.h"
#include "Cublas.h"
#include "CudaApi.h"
#include "Driver.h"

#include <atomic>
#include <dlfcn.h>
#include <optional>
#include <unordered_map>
#include <vector>

using namespace dfops::runtime;
using namespace dfops::runtime::cuda;

namespace {
using Code = unsigned;
using Attribute = unsigned;

template <typename... Parts>
[[noreturn]] void raiseUnavailable(const Parts &...parts) {
  raise(DFOPS_UNAVAILABLE, "the program needs a GPU, but ", parts...,
        "; compile it with --gpu=emulated to run its kernels on the CPU");
}

/// The driver stays loaded, since it has threads of its own.
struct Api {
  Api() {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
      raiseUnavailable("there is no CUDA driver (", dlerror(), ")");
#define DFOPS_LOAD(symbol, ...)                                                \
  if (!(symbol = reinterpret_cast<decltype(symbol)>(dlsym(library, #symbol)))) \
    raiseUnavailable("the CUDA driver lacks " #symbol);
    DFOPS_CUDA_FUNCTIONS(DFOPS_LOAD)
#undef DFOPS_LOAD
  }

  const char *getName(Code code) const {
    const char *name = nullptr;
    return cuGetErrorName(code, &name) == kSuccess ? name : "an unknown error";
  }

#define DFOPS_DECLARE(symbol, ...) Code (*symbol)(__VA_ARGS__) = nullptr;
  DFOPS_CUDA_FUNCTIONS(DFOPS_DECLARE)
#undef DFOPS_DECLARE
};

Address toAddress(const void *pointer) {
  return reinterpret_cast<Address>(pointer);
}

class CudaDriver final : public Driver {
public:
  ~CudaDriver() override {
    if (!context)
      return;
    // Nothing can be done about a failure here.
    if (api.cuCtxPushCurrent_v2(context) == kSuccess) {
      if (stream) {
        api.cuStreamSynchronize(stream);
        blas.reset();
        api.cuStreamDestroy_v2(stream);
      }
      for (auto [module, code] : modules)
        if (code)
          api.cuModuleUnload(code);
      api.cuCtxPopCurrent_v2(&context);
    }
    api.cuDevicePrimaryCtxRelease_v2(device);
  }

  void open(int64_t ordinal) {
    if (Code code = api.cuInit(0))
      raiseUnavailable("the CUDA driver reports ", api.getName(code));
    int count = 0, major = 0;
    check(api.cuDeviceGetCount(&count), "count the GPUs");
    if (ordinal >= count)
      raiseUnavailable("there is no gpu:", ordinal, " among the ", count,
                       " here");
    check(api.cuDeviceGet(&device, int(ordinal)), "open the GPU");
    check(api.cuDeviceGetAttribute(&major, kComputeCapabilityMajor, device),
          "query the GPU");
    if (major < 8)
      raiseUnavailable("gpu:", ordinal, " is older than sm_80");
    check(api.cuDevicePrimaryCtxRetain(&context, device), "open a context");
    Current current(*this);
    check(api.cuStreamCreate(&stream, kStreamNonBlocking), "create a stream");
  }

  void *allocate(size_t bytes) override {
    Current current(*this);
    Address address = 0;
    Code code = api.cuMemAlloc_v2(&address, bytes);
    if (code == kOutOfMemory)
      return nullptr;
    check(code, "allocate");
    return reinterpret_cast<void *>(address);
  }

  void free(void *memory) noexcept override {
    CUctx_st *popped = nullptr;
    if (api.cuCtxPushCurrent_v2(context) != kSuccess)
      return;
    // Work in the stream may still use it.
    api.cuStreamSynchronize(stream);
    api.cuMemFree_v2(toAddress(memory));
    api.cuCtxPopCurrent_v2(&popped);
  }

  // The source is pageable, so the driver has staged it when this returns.
  void upload(void *target, const void *source, size_t bytes) override {
    Current current(*this);
    check(api.cuMemcpyHtoDAsync_v2(toAddress(target), source, bytes, stream),
          "copy to the GPU");
  }

  void download(void *target, const void *source, size_t bytes) override {
    Current current(*this);
    check(api.cuMemcpyDtoHAsync_v2(target, toAddress(source), bytes, stream),
          "copy from the GPU");
    check(api.cuStreamSynchronize(stream), "finish the GPU's work");
  }

  void copy(void *target, const void *source, size_t bytes) override {
    Current current(*this);
    check(api.cuMemcpyDtoDAsync_v2(toAddress(target), toAddress(source), bytes,
                                   stream),
          "copy on the GPU");
  }

  void launch(const DfOpsModule &module, const DfOpsKernel &kernel,
              std::span<DfOpsValue> parameters) override {
    Current current(*this);
    CUfunc_st *&function = functions[&kernel];
    if (!function)
      check(api.cuModuleGetFunction(&function, load(module), kernel.name),
            "find a kernel");
    addresses.clear();
    for (DfOpsValue &parameter : parameters)
      addresses.push_back(&parameter);
    auto blocks = unsigned((parameters[0].bits - 1) / kThreadsPerBlock + 1);
    check(api.cuLaunchKernel(function, blocks, 1, 1, kThreadsPerBlock, 1, 1, 0,
                             stream, addresses.data(), nullptr),
          "launch a kernel");
  }

  bool canMultiply() override {
    if (!blas) {
      Current current(*this);
      blas = Cublas::open(stream);
    }
    return bool(*blas);
  }

  void multiply(const Gemm &gemm) override {
    Current current(*this);
    (*blas)->multiply(gemm);
  }

private:
  /// A context is current for one thread, and tasks move between threads.
  /// Pushing it keeps the host's own.
  struct Current {
    explicit Current(CudaDriver &driver) : api(driver.api) {
      driver.check(api.cuCtxPushCurrent_v2(driver.context),
                   "enter the context");
    }
    ~Current() {
      CUctx_st *popped = nullptr;
      api.cuCtxPopCurrent_v2(&popped);
    }
    const Api &api;
  };

  void check(Code code, std::string_view action) const {
    if (code != kSuccess)
      raise(code == kOutOfMemory ? DFOPS_RESOURCE_EXHAUSTED : DFOPS_INTERNAL,
            "CUDA could not ", action, ": ", api.getName(code));
  }

  /// The first image that suits the GPU and the driver.
  CUmod_st *load(const DfOpsModule &module) {
    CUmod_st *&loaded = modules[&module];
    Code code = loaded ? kSuccess : kNoBinaryForGpu;
    for (int64_t i = 0;
         i < module.numImages && code != kSuccess && code != kOutOfMemory;
         ++i) {
      // A copy is aligned, as a cubin must be, and ends in null, as PTX must.
      std::string image(module.images[i].bytes, module.images[i].size);
      CUmod_st *candidate = nullptr;
      if ((code = api.cuModuleLoadData(&candidate, image.c_str())) == kSuccess)
        loaded = candidate;
    }
    check(code, "load the kernels");
    return loaded;
  }

  const Api api;
  int device = 0;
  CUctx_st *context = nullptr;
  CUstream_st *stream = nullptr;
  /// Opened by the first product.
  std::optional<std::unique_ptr<Cublas>> blas;
  std::unordered_map<const DfOpsModule *, CUmod_st *> modules;
  std::unordered_map<const DfOpsKernel *, CUfunc_st *> functions;
  std::vector<void *> addresses;
};
} // namespace

std::unique_ptr<Driver> dfops::runtime::openCudaDriver(int64_t ordinal) {
  // The driver's locks and threads do not survive a fork either.
  constexpr uint64_t kNever = UINT64_MAX;
  static std::atomic<uint64_t> openedIn = kNever;
  if (uint64_t seen = openedIn; seen != kNever && seen != getForkGeneration())
    raiseUnavailable(
        "CUDA cannot be used after a fork of a process that has used it");
  auto driver = std::make_unique<CudaDriver>();
  openedIn = getForkGeneration();
  driver->open(ordinal);
  return driver;
}
