//===- Detach.cpp - Tasks that nobody joins by name -----------------------===//

#include "Task.h"

using namespace dfops::runtime;

DfOpsStatus dfopsDetach(DfOpsTask *owner, const DfOpsSite *site,
                        DfOpsTask *child) {
  Task &task = Task::from(owner);
  auto &detached = task.detached;
  DfOpsStatus status = guarded(owner, site, [&](Call) {
    // Only when the list is full, so that each costs a constant time.
    if (detached.size() == detached.capacity()) {
      std::erase_if(detached, [&](auto entry) {
        bool hasEnded = Task::from(entry.second).isFinished();
        if (hasEnded)
          dfopsTaskDrop(owner, entry.second);
        return hasEnded;
      });
      detached.reserve(2 * detached.size());
    }
    detached.emplace_back(task.numDetached++, child);
    return DFOPS_OK;
  });
  if (status != DFOPS_OK)
    dfopsTaskDrop(owner, child);
  return status;
}

int64_t dfopsCountDetached(DfOpsTask *task) {
  return Task::from(task).numDetached;
}

void dfopsDropDetached(DfOpsTask *task, int64_t count) {
  auto &detached = Task::from(task).detached;
  for (; !detached.empty() && detached.back().first >= count;
       detached.pop_back())
    dfopsTaskDrop(task, detached.back().second);
}

DfOpsStatus dfops::runtime::endDetached(Task &task, DfOpsStatus status) {
  for (; status == DFOPS_OK && !task.detached.empty();
       task.detached.pop_back()) {
    DfOpsTask *child = task.detached.back().second;
    status = dfopsJoin(&task, Task::from(child).startedAt, child,
                       DFOPS_NO_DEADLINE, nullptr);
  }
  dfopsDropDetached(&task, 0);
  return status;
}
