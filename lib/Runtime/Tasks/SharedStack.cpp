//===- SharedStack.cpp - One stack for many tasks, in turn ----------------===//

#include "SharedStack.h"

#include <algorithm>
#include <cstdlib>
#include <sanitizer/asan_interface.h>

using namespace dfops::runtime;

/// So that few spawns take the lock of the process.
static constexpr int64_t kCountedAtOnce = 64;

bool SharedStack::addTenant(Task &task, StackCache &stacks) {
  std::lock_guard guard(lock);
  if (numTenants % kCountedAtOnce == 0 && !countStacklessTasks(kCountedAtOnce))
    return false;
  if (numTenants == 0 &&
      !(stack = stacks.take(Stack::Small, /*batch=*/1)).lowest) {
    countStacklessTasks(-kCountedAtOnce);
    return false;
  }
  ++numTenants;
  task.stack = stack;
  task.sharedStack = this;
  return true;
}

void SharedStack::removeTenant(StackCache &stacks) {
  std::lock_guard guard(lock);
  if (--numTenants % kCountedAtOnce == 0)
    countStacklessTasks(-kCountedAtOnce);
  if (numTenants == 0)
    stacks.give(stack);
}

bool SharedStack::claim(Task &task) {
  std::lock_guard guard(lock);
  if (!occupant)
    occupant = &task;
  if (occupant == &task)
    return true;
  task.nextReady = nullptr;
  if (isWanted())
    last->nextReady = &task;
  else
    first.store(&task, std::memory_order_relaxed);
  last = &task;
  return false;
}

Task *SharedStack::vacate() {
  std::lock_guard guard(lock);
  occupant = first.load(std::memory_order_relaxed);
  if (occupant)
    first.store(occupant->nextReady, std::memory_order_relaxed);
  return occupant;
}

/// glibc grows a thread's heap by a page at a time, with a system call that
/// stops the page faults of all threads. This takes one step for many tasks.
static void growHeapAhead(const Task &task) {
  constexpr size_t kTasksInStep = 32, kStepBytes = 60 << 10;
  if (task.number % kTasksInStep == 0) {
    void *volatile room = std::malloc(kStepBytes);
    std::free(room);
  }
}

bool SharedStack::saveFrames(Task &task) noexcept {
  if (task.savedFrames.capacity() == 0)
    growHeapAhead(task);
  char *lowest = task.fiber.getLowestFrame(), *top = task.stack.getTop();
  ASAN_UNPOISON_MEMORY_REGION(lowest, top - lowest);
  try {
    task.savedFrames.assign(lowest, top);
  } catch (const std::bad_alloc &) {
    return false;
  }
  // Wakers and the search for deadlocks read it.
  if (size_t offset = reinterpret_cast<uintptr_t>(task.wait) -
                      reinterpret_cast<uintptr_t>(lowest);
      offset < task.savedFrames.size())
    task.wait = reinterpret_cast<Wait *>(task.savedFrames.data() + offset);
  return true;
}

void SharedStack::restoreFrames(Task &task) {
  std::ranges::copy(task.savedFrames, task.fiber.getLowestFrame());
  task.savedFrames.clear();
}
