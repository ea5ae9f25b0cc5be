//===- Callbacks.cpp - Calls from code that knows no task -----------------===//
//
// C code calls a function value, and a host compiler's code any function, with
// neither a task to give nor a status to take.
//
//===----------------------------------------------------------------------===//

#include "Session.h"

#include <cstdio>
#include <cstdlib>
#include <pthread.h>

using namespace dfops::runtime;

namespace {
/// The task of a callback that is in no foreign call of its module.
struct RootTask : HostTask {
  explicit RootTask(DfOpsInstance &instance)
      : HostTask(instance.session.scheduler,
                 {&instance.module, &instance.session.gpus,
                  &instance.session.printer},
                 instance.handles.data()),
        session(instance.session) {}

  DfOpsSession &session;
};
} // namespace

static std::mutex instancesLock;
static DfOpsInstance *firstInstance = nullptr;

/// For the modules that no host has loaded. It lives as long as the process.
static std::mutex ownSessionLock;
static std::atomic<DfOpsSession *> ownSession = nullptr;

[[gnu::constructor]] static void forgetInstancesAtFork() {
  pthread_atfork([] { instancesLock.lock(); }, [] { instancesLock.unlock(); },
                 [] {
                   firstInstance = nullptr;
                   ownSession = nullptr;
                   instancesLock.unlock();
                 });
}

void dfops::runtime::publishInstance(DfOpsInstance &instance) {
  std::lock_guard guard(instancesLock);
  instance.next = std::exchange(firstInstance, &instance);
  if (instance.next)
    instance.next->previous = &instance;
}

void dfops::runtime::withdrawInstances(DfOpsSession &session) {
  std::lock_guard guard(instancesLock);
  for (DfOpsInstance &instance : session.instances) {
    (instance.previous ? instance.previous->next : firstInstance) =
        instance.next;
    if (instance.next)
      instance.next->previous = instance.previous;
  }
}

static void print(DfOpsError *error) {
  const char *location = dfopsErrorLocation(error);
  std::fprintf(stderr, "%s%serror: %s\n", location, *location ? ": " : "",
               dfopsErrorMessage(error));
  dfopsErrorDestroy(error);
}

/// For an error that nobody can be given. Other tasks may still run, so no
/// destructor does.
[[noreturn]] static void exitWith(DfOpsError *error) {
  std::fflush(nullptr);
  print(error);
  std::_Exit(1);
}

static DfOpsInstance *findInstance(const DfOpsModule &module) {
  std::lock_guard guard(instancesLock);
  DfOpsInstance *found = nullptr;
  for (DfOpsInstance *each = firstInstance; each; each = each->next) {
    if (&each->module != &module)
      continue;
    if (found && &found->session != &each->session && module.numResources > 0)
      exitWith(dfopsErrorCreate(
          DFOPS_FAILED_PRECONDITION, "",
          "a thread of foreign code has called into a program that is in "
          "several sessions; compile it once for each"));
    found = each;
  }
  return found;
}

static DfOpsInstance &findOrLoad(const DfOpsModule &module) {
  if (DfOpsInstance *found = findInstance(module))
    return *found;
  std::lock_guard guard(ownSessionLock);
  DfOpsSession *session = ownSession;
  DfOpsInstance *instance = findInstance(module);
  DfOpsError *error = session ? nullptr : dfopsSessionCreate(&session);
  ownSession = session;
  if (error ||
      (!instance && (error = dfopsSessionLoad(session, &module, &instance))))
    exitWith(error);
  return *instance;
}

// C code may keep the address of a thread's variable, or hold its lock.
int64_t dfopsBeginForeignCall(DfOpsTask *calling) {
  Task &task = Task::from(calling);
  ++task.numForeignCalls;
  bool wasFree = !task.home;
  if (wasFree)
    task.home = Carrier::get();
  return wasFree;
}

DfOpsStatus dfopsEndForeignCall(DfOpsTask *ending, int64_t word) {
  Task &task = Task::from(ending);
  --task.numForeignCalls;
  if (word)
    task.home = nullptr;
  if (!task.callbackError)
    return DFOPS_OK;
  task.error = *std::exchange(task.callbackError, std::nullopt);
  return task.error.code;
}

int64_t dfopsBeginCallback(const DfOpsModule *module) {
  Task *task = Carrier::get() ? Carrier::get()->current : nullptr;
  if (task && task->numForeignCalls > 0 && task->context.module == module) {
    ++task->numCallbacks;
  } else if (DfOpsError *error = hostCall([&] {
               auto *root = new RootTask(findOrLoad(*module));
               root->scheduler.enter(*root);
               task = root;
               return nullptr;
             })) {
    exitWith(error);
  }
  return reinterpret_cast<intptr_t>(static_cast<DfOpsTask *>(task));
}

void dfopsEndCallback(DfOpsTask *ending, int64_t outcome) {
  Task &task = Task::from(ending);
  auto status = DfOpsStatus(outcome);
  if (task.numCallbacks > 0) {
    --task.numCallbacks;
    if (status != DFOPS_OK && !task.callbackError)
      task.callbackError = {status, task.error.site,
                            std::move(task.error.message)};
    return;
  }
  std::unique_ptr<RootTask> root(static_cast<RootTask *>(&task));
  task.scheduler.leave(*root, endDetached(task, status));
  DfOpsError *error = DfOpsSession::report(task);
  if (!error)
    return;
  if (&root->session == ownSession)
    exitWith(error);
  // The calls that wait for this thread would go on with no result.
  task.scheduler.cancelAll();
  print(error);
}
