//===- Session.h - What a session and an instance are ---------------------===//

#ifndef DFOPS_LIB_RUNTIME_HOST_SESSION_H
#define DFOPS_LIB_RUNTIME_HOST_SESSION_H

#include "../Checkpoint/Checkpoints.h"
#include "../Cluster/Process.h"
#include "../Debug/Deadlock.h"
#include "../Debug/Events.h"
#include "../Gpu/Gpu.h"
#include "../Resources/Registry.h"
#include "../Support/Fork.h"
#include "Errors.h"

#include <list>

struct DfOpsInstance {
  DfOpsSession &session;
  const DfOpsModule &module;
  std::vector<void *> handles;
  /// Of its calls, if it is the module of a cluster.
  const dfops::runtime::Host *host = nullptr;
  /// In the list of all instances of the process.
  DfOpsInstance *previous = nullptr, *next = nullptr;
};

struct DfOpsSession {
  DfOpsSession() { scheduler.addObserver(deadlocks); }

  /// Runs `body(task)` on this thread, as a task that the host started.
  template <typename Body>
  DfOpsError *runTask(const DfOpsInstance *instance, Body body) {
    dfops::runtime::HostTask task(
        scheduler,
        {instance ? &instance->module : nullptr, &gpus, &printer,
         instance ? instance->host : nullptr},
        instance ? instance->handles.data() : nullptr);
    scheduler.callOnKnownStack([&] {
      scheduler.enter(task);
      scheduler.leave(task, endDetached(task, body(&task)));
    });
    return report(task);
  }

  void setPacer(std::unique_ptr<dfops::runtime::Observer> next) {
    std::lock_guard guard(lock);
    scheduler.addObserver(*next);
    pacer = std::move(next);
  }

  static DfOpsError *report(const dfops::runtime::Task &finished);

  bool isInherited() const {
    return generation != dfops::runtime::getForkGeneration();
  }

  const uint64_t generation = dfops::runtime::getForkGeneration();
  /// Before the resources, which hold its memory.
  dfops::runtime::Gpus gpus;
  /// As the host has given them, until a module is loaded.
  std::optional<dfops::runtime::Jobs> jobs;
  /// Before the resources, which may hold proxies.
  std::unique_ptr<dfops::runtime::Cluster> cluster;
  /// Null unless the hosts are processes.
  std::unique_ptr<dfops::runtime::Process> process;
  dfops::runtime::Registry registry;
  dfops::runtime::Checkpoints checkpoints{scheduler, registry};
  std::mutex lock;
  std::list<DfOpsInstance> instances;
  dfops::runtime::Printer printer;
  dfops::runtime::DeadlockDetector deadlocks{scheduler};
  dfops::runtime::EventForwarder events;
  std::unique_ptr<dfops::runtime::Observer> pacer;
  /// Last, so that its threads end first.
  dfops::runtime::Scheduler scheduler;
};

namespace dfops::runtime {

/// Tell callbacks on foreign threads which sessions have their module.
void publishInstance(DfOpsInstance &instance);
void withdrawInstances(DfOpsSession &session);

/// Resolves the handles of the module of a cluster, and starts its hosts.
void joinCluster(DfOpsInstance &instance);

/// As `hostCall`, for a function that uses the session.
template <typename Body>
DfOpsError *sessionCall(const DfOpsSession *session, Body body) noexcept {
  // Not thrown: the unwinder has a lock too.
  if (session && session->isInherited())
    return dfopsErrorCreate(
        DFOPS_FAILED_PRECONDITION, "",
        "a session does not survive a fork; create a new one");
  return hostCall(body);
}

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_HOST_SESSION_H
