// The workloads of workloads.mlir in CUDA. Usage: baseline WORKLOAD SIZE
// ROUNDS. Prints what runner.c does.

#include <chrono>
#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>
#include <string>

using Count = unsigned long long;
constexpr int kBlock = 256;

static void check(cudaError_t error) {
  if (error == cudaSuccess)
    return;
  std::fprintf(stderr, "error: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

static unsigned blocksFor(long threads) {
  return (threads + kBlock - 1) / kBlock;
}
__device__ static long threadIndex() {
  return long(blockIdx.x) * blockDim.x + threadIdx.x;
}

__global__ void fill(float *x, long n) {
  if (threadIndex() < n)
    x[threadIndex()] = 1;
}

__global__ void spread(long *rows, long n, long height) {
  if (threadIndex() < n)
    rows[threadIndex()] = threadIndex() * 7919 % height;
}

__global__ void update(float4 *weights, const float4 *gradient, long n) {
  if (long i = threadIndex(); i < n) {
    float4 w = weights[i], g = gradient[i];
    weights[i] = {w.x + g.x * 0.5f, w.y + g.y * 0.5f, w.z + g.z * 0.5f,
                  w.w + g.w * 0.5f};
  }
}

__global__ void scatter(float *table, const long *rows, const float *updates,
                        long n) {
  if (long i = threadIndex(); i < n)
    atomicAdd(&table[rows[i / 64] * 64 + i % 64], updates[i]);
}

__global__ void count(Count *next, Count limit, long n) {
  if (threadIndex() >= n)
    return;
  auto warp = cooperative_groups::coalesced_threads();
  if (warp.thread_rank() == 0 &&
      atomicAdd(next, Count(warp.size())) + warp.size() > limit)
    atomicMin(next, limit);
}

// A warp for each row of 1,024.
__global__ void sumRows(float *sums, const float4 *rows, long n) {
  long row = threadIndex() / 32, lane = threadIndex() % 32;
  if (row >= n)
    return;
  float sum = 0;
  for (long i = lane; i < 256; i += 32) {
    float4 x = rows[row * 256 + i];
    sum += x.x + x.y + x.z + x.w;
  }
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_xor_sync(~0U, sum, distance);
  if (lane == 0)
    sums[row] = sum;
}

// A row for each 3 by 3 window of images of 34 by 34 by 64.
__global__ void listWindows(float4 *windows, const float4 *images, long n) {
  long i = threadIndex(), window = i / 144, tap = i % 144 / 16;
  if (i < n)
    windows[i] =
        images[((window / 1024 * 34 + window / 32 % 32 + tap / 3) * 34 +
                window % 32 + tap % 3) *
                   16 +
               i % 16];
}

static void multiply(float *c, const float *a, const float *b, int rows,
                     int depth, int columns) {
  static cublasHandle_t handle = nullptr;
  const float one = 1, zero = 0;
  if ((!handle && cublasCreate(&handle)) ||
      cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, columns, rows, depth, &one,
                  b, columns, a, depth, &zero, c, columns))
    check(cudaErrorUnknown);
}

template <typename T>
static T *allocate(long n) {
  T *memory = nullptr;
  check(cudaMalloc(&memory, n * sizeof(T)));
  return memory;
}

template <typename T>
static T readFirst(const T *memory) {
  T value;
  check(cudaMemcpy(&value, memory, sizeof(T), cudaMemcpyDeviceToHost));
  return value;
}

int main(int argc, char **argv) {
  if (argc != 4)
    return std::fputs("usage: baseline WORKLOAD SIZE ROUNDS\n", stderr), 2;
  std::string name = argv[1];
  long size = std::atol(argv[2]), rounds = std::atol(argv[3]),
       height = size / 64;
  float *x = allocate<float>(size), *y = allocate<float>(2 * size),
        *windows = name == "convolution" ? allocate<float>(9 * size) : nullptr;
  long *rows = allocate<long>(height / 4);
  Count *next = allocate<Count>(1);
  auto run = [&](long n) {
    Count limit = size * n - size / 2;
    fill<<<blocksFor(size), kBlock>>>(x, size);
    fill<<<blocksFor(2 * size), kBlock>>>(y, 2 * size);
    spread<<<blocksFor(height / 4), kBlock>>>(rows, height / 4, height);
    check(cudaMemset(next, 0, sizeof(Count)));
    for (long round = 0; round < n; ++round) {
      if (name == "dense_update")
        update<<<blocksFor(size / 4), kBlock>>>(reinterpret_cast<float4 *>(x),
                                                reinterpret_cast<float4 *>(y),
                                                size / 4);
      else if (name == "scatter_add")
        scatter<<<blocksFor(size / 4), kBlock>>>(x, rows, y, size / 4);
      else if (name == "count_up_to")
        count<<<blocksFor(size), kBlock>>>(next, limit, size);
      else if (name == "row_sums")
        sumRows<<<blocksFor(size / 32), kBlock>>>(
            x, reinterpret_cast<float4 *>(y), size / 1024);
      else if (name == "product")
        multiply(x, y, y, size / 1024, 1024, 1024);
      else {
        listWindows<<<blocksFor(9 * size / 4), kBlock>>>(
            reinterpret_cast<float4 *>(windows), reinterpret_cast<float4 *>(y),
            9 * size / 4);
        multiply(x, windows, y, size / 64, 576, 64);
      }
    }
    check(cudaGetLastError());
    return name == "count_up_to" ? float(readFirst(next) == limit)
                                 : readFirst(x);
  };
  float checksum = 0;
  auto seconds = [&](long n) {
    auto start = std::chrono::steady_clock::now();
    checksum = run(n);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         start)
        .count();
  };
  seconds(1);
  double shorter = seconds(rounds), longer = seconds(2 * rounds);
  std::printf("%g %g\n", checksum, (longer - shorter) / rounds * 1e6);
}
