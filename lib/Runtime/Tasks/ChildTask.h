//===- ChildTask.h - A task on a thread of the pool -----------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_CHILDTASK_H
#define DFOPS_LIB_RUNTIME_TASKS_CHILDTASK_H

#include "Scheduler.h"

namespace dfops::runtime {

class ChildTask : public Task {
public:
  explicit ChildTask(Call spawner)
      : Task(spawner.task.scheduler, spawner.task.context,
             spawner.task.resources, spawner.site) {}
  virtual ~ChildTask() = default;

  /// Starts `run` in the spawner's innermost scope. If no thread can be had,
  /// the task finishes without running.
  bool start(Task &spawner) {
    scheduler.enter(*this, &spawner);
    auto main = [](void *argument) {
      auto &task = *static_cast<ChildTask *>(argument);
      task.scheduler.begin(task);
      task.scheduler.finish(task, endDetached(task, task.run()));
    };
    if (scheduler.getThreads().start({main, this}))
      return true;
    scheduler.finish(*this, DFOPS_OK, /*hasBegun=*/false);
    return false;
  }

  static DfOpsStatus failToStart(Call call) {
    return call.fail(DFOPS_RESOURCE_EXHAUSTED,
                     "cannot start a thread for another live task");
  }

private:
  virtual DfOpsStatus run() = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_CHILDTASK_H
