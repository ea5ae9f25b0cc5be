//===- ThreadPool.cpp - A thread for every live task ----------------------===//

#include "ThreadPool.h"

#include "../Support/SpinLock.h"

#include <memory>
#include <pthread.h>

using namespace dfops::runtime;

static constexpr size_t kMaxIdleThreads = 128;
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
  std::atomic<bool> assigned = false;
  std::condition_variable changed;
};

ThreadPool::ThreadPool() { idle.reserve(kMaxIdleThreads); }

ThreadPool::~ThreadPool() {
  std::unique_lock guard(lock);
  closing = true;
  for (Worker *worker : idle)
    worker->assign({});
  allEnded.wait(guard, [&] { return numThreads == 0; });
}

void ThreadPool::work(Job first) {
  Worker worker;
  worker.job = first;
  std::unique_lock guard(lock, std::defer_lock);
  while (true) {
    worker.job.run(worker.job.argument);
    guard.lock();
    if (closing || idle.size() == kMaxIdleThreads)
      break;
    worker.assigned = false;
    idle.push_back(&worker);
    guard.unlock();
    // A loop that spawns and joins is back sooner than a sleeping thread wakes.
    for (int i = 0;
         i < kIdleSpins && !worker.assigned.load(std::memory_order_relaxed);
         ++i)
      relax();
    guard.lock();
    worker.changed.wait(guard, [&] { return worker.assigned.load(); });
    if (!worker.job.run)
      break;
    guard.unlock();
  }
  if (--numThreads == 0)
    allEnded.notify_one();
}

bool ThreadPool::start(Job job) {
  struct Start {
    ThreadPool *pool;
    Job job;
  };
  std::unique_lock guard(lock);
  if (!idle.empty()) {
    idle.back()->assign(job);
    idle.pop_back();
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
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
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
