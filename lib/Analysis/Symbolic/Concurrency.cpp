//===- Concurrency.cpp - What may run at once -----------------------------===//

#include "DfOps/Analysis/Symbolic/Concurrency.h"

using namespace mlir;
using namespace mlir::dfops;

/// Only a task's last promises are searched, to keep a query short.
static constexpr size_t kMaxPromises = 64;

bool Moment::isAlone() const {
  return !task->getParent() && !task->isRepeated && running.isEmpty();
}

const Loop *dfops::getCommonLoop(const Loop *lhs, const Loop *rhs) {
  while (lhs && rhs && lhs != rhs) {
    const Loop *&deeper = lhs->depth > rhs->depth ? lhs : rhs;
    deeper = deeper->outer;
  }
  return lhs == rhs ? lhs : nullptr;
}

bool dfops::isWithin(const Task *task, const Task *ancestor) {
  while (task && task != ancestor)
    task = task->getParent();
  return task;
}

/// Whether `later` has joined the task of `earlier`, or awaited a promise that
/// that fulfills afterwards.
static bool isSignalledBefore(const Moment &earlier, const Moment &later) {
  if (later.passed.isEmpty())
    return false;
  for (const Moment *at = &earlier; at->task; at = &at->task->start) {
    if (later.passed.contains(at->task->term->id))
      return true;
    if (at != &earlier)
      continue;
    for (const Term *promise :
         ArrayRef(at->task->promises).take_back(kMaxPromises))
      if (later.passed.contains(promise->id) &&
          !earlier.passed.contains(promise->id))
        return true;
  }
  return false;
}

/// Whether `task`, or one between it and the task of `at`, is running there.
static bool isRunningAt(const Task *task, const Moment &at) {
  for (; task != at.task; task = task->getParent())
    if (at.running.contains(task->term->id))
      return true;
  return false;
}

bool dfops::mayRunAtOnce(const Moment &lhs, const Moment &rhs,
                         const Task *shared) {
  if (lhs.isAlone() || rhs.isAlone())
    return false;
  // Climb to the two moments of the closest common ancestor.
  const Moment *left = &lhs, *right = &rhs;
  while (left->task != right->task) {
    const Moment *&deeper =
        left->task->depth > right->task->depth ? left : right;
    if (!deeper->task->getParent())
      return !left->task->op || !right->task->op || deeper->task->isRepeated;
    deeper = &deeper->task->start;
  }
  for (const Task *task = left->task; task && task != shared;
       task = task->getParent())
    if (task->isRepeated)
      return true;
  return (isRunningAt(lhs.task, *right) || isRunningAt(rhs.task, *left)) &&
         !isSignalledBefore(lhs, rhs) && !isSignalledBefore(rhs, lhs);
}
