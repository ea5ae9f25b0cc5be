// The workloads of workloads.mlir in CUDA. Usage: baseline WORKLOAD SIZE
// ROUNDS. Prints what runner.c does.

#include <chrono>
#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>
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
  float *x = allocate<float>(size), *y = allocate<float>(size);
  long *rows = allocate<long>(height / 4);
  Count *next = allocate<Count>(1);
  auto run = [&](long n) {
    Count limit = size * n - size / 2;
    fill<<<blocksFor(size), kBlock>>>(x, size);
    fill<<<blocksFor(size), kBlock>>>(y, size);
    spread<<<blocksFor(height / 4), kBlock>>>(rows, height / 4, height);
    check(cudaMemset(next, 0, sizeof(Count)));
    for (long round = 0; round < n; ++round) {
      if (name == "dense_update")
        update<<<blocksFor(size / 4), kBlock>>>(reinterpret_cast<float4 *>(x),
                                                reinterpret_cast<float4 *>(y),
                                                size / 4);
      else if (name == "scatter_add")
        scatter<<<blocksFor(size / 4), kBlock>>>(x, rows, y, size / 4);
      else
        count<<<blocksFor(size), kBlock>>>(next, limit, size);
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
