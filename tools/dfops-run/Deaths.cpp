//===- Deaths.cpp - Naming the host that has died -------------------------===//

#include "Deaths.h"

#include "../Common/Tool.h"

#include "DfOps/Runtime/Cluster.h"

#include <csignal>
#include <mutex>
#include <semaphore.h>
#include <thread>

using namespace mlir::dfops;

static constexpr int64_t kAnswerMs = 400;

static sem_t terminated;
static std::mutex lock;
static DfOpsSession *watched = nullptr;

static void report() {
  while (sem_wait(&terminated) != 0) {
  }
  // So that the session does not end meanwhile.
  lock.lock();
  auto end =
      std::chrono::steady_clock::now() + std::chrono::milliseconds(kAnswerMs);
  if (DfOpsError *error =
          watched ? dfopsSessionCheckHosts(watched, kAnswerMs) : nullptr) {
    std::fprintf(stderr, "error: unavailable: %s\n", dfopsErrorMessage(error));
    std::_Exit(kFailedAtRunTime);
  }
  // The others may still ask, and `mpirun` is quick to kill once one has ended.
  std::this_thread::sleep_until(end +
                                std::chrono::milliseconds(kAnswerMs * 5 / 4));
  std::signal(SIGTERM, SIG_DFL);
  std::raise(SIGTERM);
}

void mlir::dfops::watchForDeaths(DfOpsSession *session) {
  std::lock_guard guard(lock);
  watched = session;
  if (!session)
    return;
  sem_init(&terminated, 0, 0);
  std::thread(report).detach();
  std::signal(SIGTERM, [](int) { sem_post(&terminated); });
}
