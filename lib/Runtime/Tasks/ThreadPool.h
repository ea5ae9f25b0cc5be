//===- ThreadPool.h - A thread for every job ------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_THREADPOOL_H
#define DFOPS_LIB_RUNTIME_TASKS_THREADPOOL_H

#include <condition_variable>
#include <mutex>
#include <optional>
#include <pthread.h>

namespace dfops::runtime {

/// Those that this process may use.
int countCores();

/// Starts each job at once on a thread of its own, and reuses idle threads. A
/// job never queues, so one that blocks cannot hold up another.
class ThreadPool {
public:
  static constexpr size_t kMaxThreads = 10'000;

  struct Job {
    void (*run)(void *) = nullptr;
    void *argument = nullptr;
  };

  /// Waits for the jobs that still run, and until every thread is gone.
  ~ThreadPool();

  /// Returns false if no thread can be had.
  bool start(Job job);

private:
  struct Worker;

  void work(Job first);

  std::mutex lock;
  Worker *firstIdle = nullptr;
  int numIdle = 0;
  size_t numThreads = 0;
  /// Each thread joins the one that ended before it.
  std::optional<pthread_t> lastEnded;
  bool closing = false;
  std::condition_variable allEnded;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_THREADPOOL_H
