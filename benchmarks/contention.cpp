//===- contention.cpp - The peers of contention.mlir ----------------------===//
//
// Usage: contention PEER TASKS N. Prints the checksum, the turns of the least
// lucky task, and the seconds taken.
//
//===----------------------------------------------------------------------===//

#include <absl/synchronization/mutex.h>
#include <oneapi/tbb/concurrent_queue.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace {

struct Result {
  int64_t checksum = 0, fewestTurns = 0;
};

template <typename Body>
void parallel(int tasks, Body body) {
  std::vector<std::jthread> threads;
  for (int task = 0; task < tasks; ++task)
    threads.emplace_back(body, task);
}

struct AbslMutex {
  void lock() { mutex.Lock(); }
  void unlock() { mutex.Unlock(); }
  absl::Mutex mutex;
};

template <typename Mutex>
Result contend(int tasks, int64_t n) {
  Mutex mutex;
  Result result{0, n};
  parallel(tasks, [&](int) {
    for (int64_t turns = 0;; ++turns) {
      std::lock_guard lock(mutex);
      if (result.checksum == n) {
        result.fewestTurns = std::min(result.fewestTurns, turns);
        return;
      }
      ++result.checksum;
    }
  });
  return result;
}

Result passThroughQueue(int tasks, int64_t n) {
  tbb::concurrent_bounded_queue<int64_t> queue;
  queue.set_capacity(256);
  std::atomic<int64_t> total = 0;
  parallel(tasks, [&](int task) {
    int64_t sum = 0, item = 0;
    for (int64_t i = 0; i < n / (tasks / 2); ++i) {
      task % 2 ? void(queue.pop(item)) : queue.push(i);
      sum += item;
    }
    total += sum;
  });
  return {total};
}

Result startThreads(int, int64_t n) {
  Result result;
  for (int64_t i = 0; i < n; ++i)
    std::thread([&] { result.checksum += i; }).join();
  return result;
}

} // namespace

int main(int argc, char **argv) {
  const std::map<std::string, Result (*)(int, int64_t)> peers = {
      {"std::mutex", contend<std::mutex>},
      {"absl::Mutex", contend<AbslMutex>},
      {"oneTBB", passThroughQueue},
      {"std::thread", startThreads}};
  if (argc != 4 || !peers.contains(argv[1]))
    return std::fputs("usage: contention PEER TASKS N\n", stderr), 2;
  // Debian's build tracks lock order, which a release program would not.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  const auto start = std::chrono::steady_clock::now();
  Result result = peers.at(argv[1])(std::stoi(argv[2]), std::stoll(argv[3]));
  const std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;
  std::printf("%ld %ld %.9f\n", result.checksum, result.fewestTurns,
              elapsed.count());
}
