//===- Line.h - Waiting for others to do an operation ---------------------===//
//
// Whoever changes a resource does the work of the tasks that wait on it. So the
// line does not stand still until a sleeping task gets a core, and no later
// change overtakes a wait that could have ended.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_LINE_H
#define DFOPS_LIB_RUNTIME_RESOURCES_LINE_H

#include "../Tasks/Selection.h"
#include "../Tasks/WaitList.h"

#include <exception>

namespace dfops::runtime {

struct Operation {
  /// `attempt` does what it can, under the resource's lock, and says whether
  /// that was all.
  template <typename Attempt>
  static Operation of(Attempt &attempt, int64_t count = 0) {
    return {count,
            [](void *erased) { return (*static_cast<Attempt *>(erased))(); },
            &attempt};
  }

  /// How many elements it wants, for a resource that needs to know.
  int64_t count;
  bool (*attempt)(void *);
  void *closure;
};

struct PendingOperation : Operation {
  Case choice;
  bool isDone = false;
  std::exception_ptr error = nullptr;
};

using Line = WaitList<PendingOperation>;

/// What an interrupted task took would be lost. Needs the lock of its case.
inline bool isWanted(Line::Entry &entry) {
  return entry.choice.isOpen() && !entry.task.isInterrupted();
}

/// Needs that lock too. Returns whether the operation is done.
inline bool attempt(Line::Entry &entry) {
  try {
    if (!entry.attempt(entry.closure))
      return false;
  } catch (...) {
    entry.error = std::current_exception();
  }
  entry.choice.take();
  return entry.isDone = true;
}

/// Attempts the operation for its task. Returns whether that has left the line.
inline bool serve(Line::Entry &entry) {
  if (std::lock_guard guard(entry.choice); isWanted(entry) && !attempt(entry))
    return false;
  entry.leaveAndWake();
  return true;
}

/// Serving follows pointers through the frames around the entry, each a miss of
/// the cache if the task has waited long.
inline void prefetchFirst(const Line &line) {
  const auto *entry = reinterpret_cast<const char *>(line.front());
  for (int offset = -384; entry && offset <= 512; offset += 64)
    __builtin_prefetch(entry + offset);
}

/// Serves the line in order of arrival, as far as it can.
inline void serveInOrder(Line &line) {
  while (!line.empty() && serve(*line.front())) {
  }
}

/// Joins the line, calls `serveAll`, and waits until the operation is done.
/// Throws what that threw.
template <typename ServeAll>
DfOpsStatus waitInLine(Call call, Line &line, Operation operation,
                       const Wait &wait, std::unique_lock<SpinLock> &guard,
                       ServeAll serveAll) {
  call.task.forgetAbort();
  Line::Entry entry(call.task, {operation, Case::of(call.task)});
  line.pushBack(entry);
  serveAll();
  DfOpsStatus status = DFOPS_OK;
  while (!entry.isDone && status == DFOPS_OK)
    status = call.task.scheduler.wait(call, wait, guard);
  if (entry.error)
    std::rethrow_exception(entry.error);
  return entry.isDone ? DFOPS_OK : status;
}

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_LINE_H
