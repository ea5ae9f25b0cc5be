//===- Deadlock.cpp - Finding waits that can never end --------------------===//

#include "Deadlock.h"

#include <algorithm>

using namespace dfops::runtime;

static constexpr size_t kMostTasksReported = 20;
static const std::string kBareReport = "deadlock";

std::string DeadlockDetector::describe(const Task &task) {
  if (task.startedAt)
    return "task " + std::to_string(task.number);
  return task.hasSiblings()
             ? "call " + std::to_string(1 - task.number) + " of the host"
             : "the main task";
}

std::string DeadlockDetector::describeWait(const Task &task) {
  const Wait &wait = *task.getWait();
  std::string text = describe(task);
  if (task.startedAt)
    append(text, " (started at ", toString(task.startedAt), ")");
  append(text, " waits at ", toString(wait.site), " ", wait.action,
         wait.object);
  if (wait.tasks.size() == 1)
    append(text, " (", describe(*wait.tasks.front()), ")");
  if (Task *holder = wait.lock ? wait.lock->getHolder() : nullptr) {
    append(text, ", held by ", holder == &task ? "itself" : describe(*holder));
    if (const DfOpsSite *site = std::atomic_ref(wait.lock->lockedAt)
                                    .load(std::memory_order_relaxed))
      append(text, " since ", toString(site));
  }
  return text;
}

std::vector<Task *> DeadlockDetector::findCycle(Task &start) {
  uint64_t search = ++numSearches;
  // Tasks reached so far, each with the position of the one that waits for it.
  std::vector<std::pair<Task *, size_t>> reached;
  std::optional<size_t> closer;
  auto reach = [&](Task *task, size_t from) {
    if (task == &start)
      closer = from;
    else if (task && task->getWait() &&
             task->getWait()->deadline == DFOPS_NO_DEADLINE &&
             std::exchange(task->lastSearch, search) != search)
      reached.emplace_back(task, from);
  };
  reached.emplace_back(&start, 0);
  for (size_t i = 0; i < reached.size() && !closer; ++i) {
    Task &task = *reached[i].first;
    const Wait &wait = *task.getWait();
    // A signalled task is about to run, perhaps with the mutex handed to it.
    Task *holder = wait.lock ? wait.lock->getHolder() : nullptr;
    if (task.isSignalled())
      continue;
    reach(holder, i);
    for (Task *child : wait.tasks)
      reach(child, i);
  }
  if (!closer)
    return {};
  std::vector<Task *> cycle = {&start};
  for (size_t i = *closer; i != 0; i = reached[i].second)
    cycle.push_back(reached[i].first);
  return cycle;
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
void DeadlockDetector::abort(ForEach forEachTask) noexcept {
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
  forEachTask([&](Task &task) {
    const Wait &wait = *task.getWait();
    if (hasCause ? !wait.followsOthers : wait.tasks.empty())
      scheduler.abortWait(task, text);
  });
}

void DeadlockDetector::taskParked(Task &task) noexcept {
  if (scheduler.isStalled())
    return tasksChanged();
  const Wait &wait = *task.getWait();
  if (wait.deadline != DFOPS_NO_DEADLINE || (!wait.lock && wait.tasks.empty()))
    return;
  try {
    std::vector<Task *> cycle = findCycle(task);
    if (!cycle.empty())
      abort([&](auto visit) {
        for (Task *member : cycle)
          visit(*member);
      });
  } catch (const std::bad_alloc &) {
    // It parks again, and so repeats the search.
    scheduler.unpark(task);
  }
}

void DeadlockDetector::tasksChanged() noexcept {
  if (scheduler.isStalled())
    abort([&](auto visit) { scheduler.forEachParked(visit); });
}
