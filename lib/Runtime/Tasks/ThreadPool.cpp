//===- ThreadPool.cpp - A thread for every job ----------------------------===//

#include "ThreadPool.h"

#include "../Support/SpinLock.h"

#include <memory>
#include <utility>

using namespace dfops::runtime;

static constexpr size_t kStackBytes = size_t(1) << 20;
static constexpr int kIdleSpins = 400;

struct ThreadPool::Worker {
  /// Gives the worker its next job, or none to end it. Needs the pool's lock.
  void assign(Job next) {
    job = next;
    assigned.store(true, std::memory_order_relaxed);
    changed.notify_one();
  }

  Job job;
  Worker *next = nullptr;
  std::atomic<bool> assigned = false;
  std::condition_variable changed;
};

int dfops::runtime::countCores() {
  static const int count = [] {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores)
                                                            : CPU_SETSIZE;
  }();
  return count;
}

static void join(std::optional<pthread_t> thread) {
  if (thread)
    pthread_join(*thread, nullptr);
}

ThreadPool::~ThreadPool() {
  std::unique_lock guard(lock);
  closing = true;
  for (Worker *worker = firstIdle; worker; worker = worker->next)
    worker->assign({});
  allEnded.wait(guard, [&] { return numThreads == 0; });
  guard.unlock();
  join(lastEnded);
}

void ThreadPool::work(Job first) {
  Worker worker;
  worker.job = first;
  std::unique_lock guard(lock, std::defer_lock);
  while (true) {
    worker.job.run(worker.job.argument);
    guard.lock();
    if (closing || numIdle == 2 * countCores())
      break;
    worker.assigned = false;
    worker.next = std::exchange(firstIdle, &worker);
    ++numIdle;
    guard.unlock();
    // A loop of kernels is back sooner than a sleeping thread wakes.
    for (int i = countCores() > 1 ? 0 : kIdleSpins;
         i < kIdleSpins && !worker.assigned.load(std::memory_order_relaxed);
         ++i)
      relax();
    guard.lock();
    worker.changed.wait(guard, [&] { return worker.assigned.load(); });
    if (!worker.job.run)
      break;
    guard.unlock();
  }
  std::optional<pthread_t> previous = std::exchange(lastEnded, pthread_self());
  if (--numThreads == 0)
    allEnded.notify_one();
  guard.unlock();
  join(previous);
}

bool ThreadPool::start(Job job) {
  struct Start {
    ThreadPool *pool;
    Job job;
  };
  std::unique_lock guard(lock);
  if (closing)
    return false;
  if (firstIdle) {
    std::exchange(firstIdle, firstIdle->next)->assign(job);
    --numIdle;
    return true;
  }
  std::unique_ptr<Start> start(new (std::nothrow) Start{this, job});
  if (!start || numThreads == kMaxThreads)
    return false;
  ++numThreads;
  guard.unlock();

  // `std::thread` cannot choose the size of the stack.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  auto main = [](void *argument) -> void * {
    std::unique_ptr<Start> start(static_cast<Start *>(argument));
    start->pool->work(start->job);
    return nullptr;
  };
  pthread_t thread;
  Start *argument = start.release();
  int error = pthread_create(&thread, &attributes, main, argument);
  pthread_attr_destroy(&attributes);
  if (error == 0)
    return true;
  start.reset(argument);
  guard.lock();
  --numThreads;
  return false;
}
