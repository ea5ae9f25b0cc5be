//===- Deadlock.cpp - Finding waits that can never end --------------------===//

#include "Deadlock.h"

#include <algorithm>

using namespace dfops::runtime;

static constexpr size_t kMostTasksReported = 20;
static const std::string kBareReport = "deadlock";

std::string DeadlockDetector::describe(const Task &task) {
  if (task.isGuest)
    return "a region from another host";
  if (task.startedAt)
    return "task " + std::to_string(task.number);
  return task.hasSiblings()
             ? "call " + std::to_string(1 - task.number) + " of the host"
             : "the main task";
}

std::string DeadlockDetector::describe(const Task &task, const Wait &wait) {
  std::string text;
  append(text, "at ", toString(wait.site), " ", wait.action, wait.object);
  const Scope *member = wait.group ? wait.group->firstChild : nullptr;
  if (const Task *other = member && !member->next ? member->task : wait.task)
    append(text, " (", describe(*other), ")");
  if (Task *holder = wait.lock ? wait.lock->getHolder() : nullptr) {
    append(text, ", held by ", holder == &task ? "itself" : describe(*holder));
    if (const DfOpsSite *site = std::atomic_ref(wait.lock->lockedAt)
                                    .load(std::memory_order_relaxed))
      append(text, " since ", toString(site));
  } else if (wait.lock && wait.lock->isShared()) {
    append(text, ", held by readers");
  }
  return text;
}

std::string DeadlockDetector::describeWait(const Task &task) {
  const Wait &wait = *task.getWait();
  std::string text = describe(task);
  if (task.context.host)
    append(text, " on ", task.getHostName());
  if (task.startedAt && *toString(task.startedAt))
    append(text, " (started at ", toString(task.startedAt), ")");
  append(text, " waits ", describe(task, wait));
  // They were entered in a random order.
  std::vector<const Wait *> cases;
  for (const Wait *each = wait.alternative; each; each = each->alternative)
    cases.push_back(each);
  std::ranges::sort(cases, {}, &Wait::caseNumber);
  for (const Wait *each : cases)
    append(text, "\n    ", describe(task, *each));
  return text;
}

std::vector<Task *> DeadlockDetector::getBlockers(const Wait &wait) {
  std::vector<Task *> blockers = {wait.lock ? wait.lock->getHolder()
                                            : wait.task};
  for (const Scope *member = wait.group ? wait.group->firstChild : nullptr;
       member; member = member->next)
    blockers.push_back(member->task);
  if (!wait.lock || wait.shares || !wait.lock->isShared())
    return blockers;
  if (!readers) {
    readers.emplace();
    scheduler.forEachTask([&](Task &task) {
      if (task.getWait())
        for (Lock *lock : task.sharedLocks)
          readers->emplace(lock, &task);
    });
  }
  for (auto [reader, end] = readers->equal_range(wait.lock); reader != end;
       ++reader)
    blockers.push_back(reader->second);
  return blockers;
}

std::vector<Task *> DeadlockDetector::findCycle(Task &start) {
  std::vector<Task *> path;
  std::vector<std::vector<Task *>> pending = {{&start}};
  while (!pending.empty()) {
    if (pending.back().empty()) {
      pending.pop_back();
      if (!path.empty()) {
        path.back()->lastSearch = search;
        path.pop_back();
      }
      continue;
    }
    Task *task = pending.back().back();
    pending.back().pop_back();
    const Wait *wait = task ? task->getWait() : nullptr;
    if (!wait || wait->deadline != DFOPS_NO_DEADLINE ||
        task->lastSearch == search)
      continue;
    if (std::exchange(task->lastSearch, search - 1) == search - 1) {
      for (Task *member : path)
        member->lastSearch = search;
      return {std::ranges::find(path, task), path.end()};
    }
    path.push_back(task);
    pending.push_back(getBlockers(*wait));
  }
  return {};
}

std::shared_ptr<const std::string>
DeadlockDetector::report(std::vector<Task *> tasks) {
  std::ranges::sort(tasks, {}, &Task::number);
  std::string text = kBareReport;
  for (Task *task :
       std::span(tasks).first(std::min(tasks.size(), kMostTasksReported)))
    append(text, "\n  ", describeWait(*task));
  if (tasks.size() > kMostTasksReported)
    append(text, "\n  and ", int64_t(tasks.size() - kMostTasksReported),
           " more tasks");
  return std::make_shared<const std::string>(std::move(text));
}

template <typename ForEach>
void DeadlockDetector::abort(ShardGuard &guard, ForEach forEachTask) noexcept {
  // It owns nothing, and so needs no memory.
  std::shared_ptr<const std::string> text(std::shared_ptr<void>(),
                                          &kBareReport);
  try {
    std::vector<Task *> tasks;
    forEachTask([&](Task &task) { tasks.push_back(&task); });
    text = report(std::move(tasks));
  } catch (const std::bad_alloc &) {
    // The waits end all the same, without the details.
  }
  // Every stuck wait fails, so that the outcome does not depend on a choice of
  // victim. Those that follow other tasks get the error from them.
  bool hasCause = false;
  forEachTask([&](Task &task) { hasCause |= !task.getWait()->followsOthers; });
  abortWaits(guard, forEachTask, text, hasCause);
}

template <typename ForEach>
void DeadlockDetector::abortWaits(
    ShardGuard &guard, ForEach forEachTask,
    const std::shared_ptr<const std::string> &text, bool hasCause) {
  forEachTask([&](Task &task) {
    const Wait &wait = *task.getWait();
    if (hasCause ? !wait.followsOthers : !wait.task && !wait.group)
      scheduler.abortWait(guard, task, text);
  });
}

void DeadlockDetector::inspect(ShardGuard &guard,
                               std::span<Task *const> lockers) noexcept {
  search += 2;
  try {
    for (Task *locker : lockers)
      if (std::vector<Task *> cycle = findCycle(*locker); !cycle.empty())
        abort(guard, [&](auto visit) {
          for (Task *member : cycle)
            visit(*member);
        });
  } catch (const std::bad_alloc &) {
    // A later search, or the stall, finds it.
  }
  readers.reset();
  if (scheduler.isStalled())
    abort(guard, [&](auto visit) { scheduler.forEachTask(visit); });
}

std::pair<std::string, bool> DeadlockDetector::describeStall() {
  std::vector<Task *> tasks;
  bool hasCause = false;
  scheduler.forEachTask([&](Task &task) {
    hasCause |= !tasks.emplace_back(&task)->getWait()->followsOthers;
  });
  return {report(std::move(tasks))->substr(kBareReport.size()), hasCause};
}

void DeadlockDetector::abortStall(ShardGuard &guard, std::string lines,
                                  bool hasCause) {
  abortWaits(
      guard, [&](auto visit) { scheduler.forEachTask(visit); },
      std::make_shared<const std::string>(kBareReport + lines), hasCause);
}
