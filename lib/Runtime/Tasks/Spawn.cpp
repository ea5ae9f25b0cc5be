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
  /// A null holder marks the locks as on their way between two tasks.
  void moveLocksTo(Task *holder) const {
    forEach(DFOPS_OWNS_LOCK,
            [&](void *lock) { Lock::inSlot(lock).setHolder(holder); });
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
  SpawnedTask(Call spawner, DfOpsBody function, Slots captured,
              std::string_view yieldKinds)
      : ChildTask(spawner), function(function),
        frame(captured.kinds.size() + yieldKinds.size()),
        captures{captured.kinds, frame.data()},
        yields{yieldKinds, frame.data() + captured.kinds.size()} {
    std::copy_n(captured.values, captured.kinds.size(), frame.begin());
  }

  static SpawnedTask *from(DfOpsTask *task) {
    return static_cast<SpawnedTask *>(task);
  }

  DfOpsStatus awaitEnd(Call joiner, int64_t deadline, bool cancellable) {
    Task *self = this;
    return scheduler.join(joiner, {.action = "to join",
                                   .object = "",
                                   .deadline = deadline,
                                   .tasks = {&self, 1},
                                   .cancellable = cancellable});
  }

  void moveResultsTo(Task &joiner, DfOpsValue *results) const {
    yields.moveLocksTo(&joiner);
    std::copy_n(yields.values, yields.kinds.size(), results);
  }

  void dropResults(Task &joiner) const {
    if (!hasYielded)
      return;
    yields.dropLinear(joiner);
    yields.releaseReferences();
  }

private:
  DfOpsStatus run() override {
    captures.moveLocksTo(this);
    DfOpsStatus status =
        function(this, captures.values, frame.data() + captures.kinds.size());
    captures.releaseReferences();
    hasYielded = status == DFOPS_OK;
    if (hasYielded)
      yields.moveLocksTo(nullptr);
    return status;
  }

  DfOpsBody function;
  std::vector<DfOpsValue> frame;
  Slots captures, yields;
  bool hasYielded = false;
};

} // namespace

DfOpsStatus dfopsSpawn(DfOpsTask *task, const DfOpsSite *site, DfOpsBody body,
                       const char *captures, const char *yields,
                       const DfOpsValue *values, DfOpsValue *results) {
  Slots captured{captures, values};
  captured.retainReferences();
  captured.moveLocksTo(nullptr);
  DfOpsStatus status = guarded(task, site, [&](Call call) {
    auto child = std::make_unique<SpawnedTask>(call, body, captured, yields);
    if (!child->start(call.task))
      return ChildTask::failToStart(call);
    results[0].pointer = static_cast<DfOpsTask *>(child.release());
    return DFOPS_OK;
  });
  if (status != DFOPS_OK) {
    captured.dropLinear(Task::from(task));
    captured.releaseReferences();
  }
  return status;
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
