//===- Spawn.cpp - Spawn and join -----------------------------------------===//

#include "../Support/Object.h"
#include "ChildTask.h"
#include "Linear.h"

#include <algorithm>

using namespace dfops::runtime;

namespace {

/// Values together with what each owns.
struct Slots {
  template <typename Function>
  void forEach(DfOpsOwnership ownership, Function function) const {
    for (size_t i = 0; i < kinds.size(); ++i)
      if (kinds[i] == char(ownership))
        function(values[i].pointer);
  }

  void retainReferences() const {
    forEach(DFOPS_OWNS_REFERENCE,
            [](void *object) { retain(static_cast<DfOpsObject *>(object)); });
  }
  void releaseReferences() const {
    forEach(DFOPS_OWNS_REFERENCE,
            [](void *object) { release(static_cast<DfOpsObject *>(object)); });
  }
  /// A null task marks the locks as on their way between two tasks.
  void moveLocks(Task *from, Task *to) const {
    forEach(DFOPS_OWNS_LOCK,
            [&](void *lock) { Lock::inSlot(lock).move(from, to); });
  }
  /// Consumes the linear values that nobody will receive.
  void dropLinear(Task &task) const {
    forEach(DFOPS_OWNS_TASK, [&](void *child) {
      dfopsTaskDrop(&task, static_cast<DfOpsTask *>(child));
    });
    forEach(DFOPS_OWNS_LOCK, [](void *lock) { Lock::inSlot(lock).unlock(); });
    forEach(DFOPS_OWNS_TEMPORARY,
            [](void *temporary) { Temporary::inSlot(temporary).drop(); });
    forEach(DFOPS_OWNS_OBJECT,
            [](void *object) { release(static_cast<DfOpsObject *>(object)); });
  }

  std::string_view kinds;
  const DfOpsValue *values;
};

class SpawnedTask final : public ChildTask {
public:
  SpawnedTask(Call spawner, bool isMember, DfOpsBody function, Slots captured,
              std::string_view yieldKinds) noexcept
      : ChildTask(spawner, isMember), function(function),
        captures{captured.kinds, getFrame()},
        yields{yieldKinds, getFrame() + captured.kinds.size()} {
    std::copy_n(captured.values, captured.kinds.size(), getFrame());
  }

  static SpawnedTask *from(DfOpsTask *task) {
    return static_cast<SpawnedTask *>(task);
  }

  DfOpsStatus awaitEnd(Call joiner, int64_t deadline, bool cancellable) {
    return scheduler.join(joiner, {.action = "to join",
                                   .object = "",
                                   .deadline = deadline,
                                   .task = this,
                                   .cancellable = cancellable});
  }

  void moveResultsTo(Task &joiner, DfOpsValue *results) const {
    yields.moveLocks(nullptr, &joiner);
    std::copy_n(yields.values, yields.kinds.size(), results);
  }

  void dropResults(Task &joiner) const {
    if (!hasYielded)
      return;
    yields.dropLinear(joiner);
    yields.releaseReferences();
  }

private:
  DfOpsValue *getFrame() { return reinterpret_cast<DfOpsValue *>(this + 1); }

  DfOpsStatus run() override {
    captures.moveLocks(nullptr, this);
    DfOpsStatus status =
        function(this, captures.values, getFrame() + captures.kinds.size());
    captures.releaseReferences();
    hasYielded = status == DFOPS_OK;
    if (hasYielded)
      yields.moveLocks(this, nullptr);
    return status;
  }

  DfOpsBody function;
  Slots captures, yields;
  bool hasYielded = false;
};

} // namespace

/// Without `results`, it starts a member.
static DfOpsStatus spawn(Call spawner, Scope &scope, DfOpsBody body,
                         int64_t traits, Slots captured,
                         std::string_view yields, DfOpsValue *results) {
  captured.retainReferences();
  captured.moveLocks(&spawner.task, nullptr);
  DfOpsStatus status = guarded(&spawner.task, spawner.site, [&](Call call) {
    std::unique_ptr<SpawnedTask> child(
        new (ChildTask::NumValues{captured.kinds.size() + yields.size()})
            SpawnedTask(call, !results, body, captured, yields));
    if (!call.task.scheduler.start(*child, scope, traits))
      return ChildTask::failToStart(call);
    DfOpsTask *started = child.release();
    if (results)
      results[0].pointer = started;
    return DFOPS_OK;
  });
  if (status != DFOPS_OK) {
    captured.dropLinear(spawner.task);
    captured.releaseReferences();
  }
  return status;
}

DfOpsStatus dfopsSpawn(DfOpsTask *task, const DfOpsSite *site, DfOpsBody body,
                       int64_t traits, const char *captures, const char *yields,
                       const DfOpsValue *values, DfOpsValue *results) {
  Task &spawner = Task::from(task);
  return spawn({spawner, site}, Scheduler::getInnermostScope(spawner), body,
               traits, {captures, values}, yields, results);
}

DfOpsStatus dfopsSpawnIn(DfOpsTask *task, const DfOpsSite *site, DfOpsBody body,
                         int64_t traits, const char *captures, void *group,
                         const DfOpsValue *values) {
  return spawn({Task::from(task), site}, *static_cast<Scope *>(group), body,
               traits, {captures, values}, "", nullptr);
}

DfOpsStatus dfopsJoin(DfOpsTask *task, const DfOpsSite *site, DfOpsTask *child,
                      int64_t deadline, DfOpsValue *results) {
  Task &joiner = Task::from(task);
  SpawnedTask *spawned = SpawnedTask::from(child);
  DfOpsStatus status =
      spawned->awaitEnd({joiner, site}, deadline, /*cancellable=*/true);
  // A task that failed has cancelled a scope that contains its joiner.
  if (status == DFOPS_OK &&
      (spawned->outcome != DFOPS_OK || joiner.isCancelled()))
    status = DFOPS_UNWINDING;
  if (status != DFOPS_OK) {
    dfopsTaskDrop(task, child);
    return status;
  }
  spawned->moveResultsTo(joiner, results);
  delete spawned;
  return DFOPS_OK;
}

void dfopsTaskDrop(DfOpsTask *task, DfOpsTask *child) {
  if (!child)
    return;
  Task &joiner = Task::from(task);
  std::unique_ptr<SpawnedTask> spawned(SpawnedTask::from(child));
  joiner.scheduler.cancel(*spawned);
  spawned->awaitEnd({joiner, spawned->startedAt}, DFOPS_NO_DEADLINE,
                    /*cancellable=*/false);
  spawned->dropResults(joiner);
}
