//===- ChildTask.h - A task with a stack of its own -----------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_CHILDTASK_H
#define DFOPS_LIB_RUNTIME_TASKS_CHILDTASK_H

#include "Scheduler.h"

namespace dfops::runtime {

class ChildTask : public Task {
public:
  /// A member of a group is freed when it ends, and any other by its joiner.
  ChildTask(Call spawner, bool isMember)
      : Task(spawner.task.scheduler, spawner.task.context,
             spawner.task.resources, spawner.site),
        isMember(isMember) {}
  ChildTask(Scheduler &scheduler, Context context, void *const *resources,
            const DfOpsSite *startedAt, bool isMember)
      : Task(scheduler, context, resources, startedAt), isMember(isMember) {}
  virtual ~ChildTask() = default;

  /// So many values follow the task, in the same allocation.
  struct NumValues {
    size_t count;
  };
  static void *operator new(size_t bytes, NumValues values) {
    return ::operator new(bytes + values.count * sizeof(DfOpsValue));
  }
  static void operator delete(void *memory) { ::operator delete(memory); }

  static DfOpsStatus failToStart(Call call) {
    return call.fail(DFOPS_RESOURCE_EXHAUSTED,
                     "there is no room for another live task");
  }

  virtual DfOpsStatus run() = 0;

  const bool isMember;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_CHILDTASK_H
