//===- Scope.cpp - The tree of cancellation scopes ------------------------===//

#include "Scheduler.h"

using namespace dfops::runtime;

static void attach(Scope &scope, Scope &parent) {
  scope.parent = &parent;
  scope.previous = nullptr;
  scope.next = std::exchange(parent.firstChild, &scope);
  if (scope.next)
    scope.next->previous = &scope;
}

static void unlink(Scope &scope) {
  (scope.previous ? scope.previous->next : scope.parent->firstChild) =
      scope.next;
  if (scope.next)
    scope.next->previous = scope.previous;
}

/// Tasks that were yielded out of the scope go on in its parent.
static void detach(Scope &scope) {
  unlink(scope);
  while (Scope *child = scope.firstChild) {
    unlink(*child);
    attach(*child, *scope.parent);
  }
}

void Scheduler::cancel(Scope &root) {
  // A walk without recursion: tasks may nest thousands deep.
  Scope *scope = &root;
  while (true) {
    if (!std::exchange(scope->cancelled, true)) {
      signal(*scope->task, true);
      unpark(*scope->task);
      if (scope->firstChild) {
        scope = scope->firstChild;
        continue;
      }
    }
    while (scope != &root && !scope->next)
      scope = scope->parent;
    if (scope == &root)
      return;
    scope = scope->next;
  }
}

void Scheduler::cancel(Task &task) {
  std::lock_guard guard(lock);
  cancel(task.body);
}

void Scheduler::cancelAll() {
  std::lock_guard guard(lock);
  ++numCancellations;
  for (Scope *call = host.firstChild; call; call = call->next)
    cancel(*call);
  tellObservers(&Observer::tasksChanged);
}

void Scheduler::enter(Task &task, Task *spawner) {
  std::unique_lock guard(lock);
  tellObservers(&Observer::taskEntered, task);
  ++numActive;
  ++numRunning;
  signal(task, /*isCancelled=*/false);
  if (!spawner) {
    task.number = -numHostCalls++;
    attach(task.body, host);
    if (phase != Phase::Running)
      awaitResume(task, guard);
    return;
  }
  task.number = ++numStarted;
  attach(task.body, *spawner->innermost);
  if (spawner->innermost->cancelled)
    cancel(task.body);
}

void Scheduler::finish(Task &task, DfOpsStatus status, bool hasBegun) {
  if (hasBegun)
    notify(DFOPS_EVENT_TASK_END, task.number, task.startedAt);
  std::lock_guard guard(lock);
  tellObservers(&Observer::taskLeaving, task);
  Scope &scope = task.body, &parent = *scope.parent;
  if (scope.error) {
    task.error = std::move(*scope.error);
    status = task.error.code;
  } else if (scope.cancelled && (status != DFOPS_OK || &parent != &host)) {
    // Whatever went wrong after the cancellation is its effect, not a cause. A
    // host still gets the results of a call that was complete.
    status = DFOPS_UNWINDING;
  }
  detach(scope);
  if (status != DFOPS_OK && status != DFOPS_UNWINDING && &parent != &host &&
      !parent.cancelled) {
    parent.error = std::move(task.error);
    cancel(parent);
  }
  task.outcome = status;
  // The flag comes first, or a joiner that spins could use up the signal, find
  // the task unfinished and park for ever. The task may be freed once it is
  // set.
  Task *joiner = task.joiner;
  task.finished.store(true, std::memory_order_release);
  if (joiner) {
    joiner->permit = Task::Permit::Signalled;
    unpark(*joiner);
  }
  --numActive;
  noteStopped();
  tellObservers(&Observer::tasksChanged);
}

void Scheduler::addHosts(int64_t count) {
  std::lock_guard guard(lock);
  if (numHosts + count < 0)
    return;
  numHosts += count;
  numActive += count;
  tellObservers(&Observer::tasksChanged);
}

void Scheduler::enterScope(Task &task) {
  auto *scope = new Scope;
  std::lock_guard guard(lock);
  scope->task = &task;
  scope->cancelled = task.innermost->cancelled;
  attach(*scope, *std::exchange(task.innermost, scope));
}

void Scheduler::popScope(Task &task) {
  std::unique_ptr<Scope> scope(task.innermost);
  task.innermost = scope->parent;
  detach(*scope);
  signal(task, task.innermost->cancelled);
}

DfOpsStatus Scheduler::leaveScope(Task &task) {
  std::lock_guard guard(lock);
  if (task.innermost->cancelled)
    return DFOPS_UNWINDING;
  popScope(task);
  return DFOPS_OK;
}

DfOpsStatus Scheduler::unwindScope(Task &task, DfOpsStatus status) {
  std::lock_guard guard(lock);
  if (std::optional<Error> &error = task.innermost->error) {
    task.error = std::move(*error);
    status = task.error.code;
  }
  popScope(task);
  return task.innermost->cancelled ? DFOPS_UNWINDING : status;
}

DfOpsStatus dfopsScopeEnter(DfOpsTask *task, const DfOpsSite *site) {
  return guarded(task, site, [](Call call) {
    call.task.scheduler.enterScope(call.task);
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsScopeLeave(DfOpsTask *task) {
  return Task::from(task).scheduler.leaveScope(Task::from(task));
}

int32_t dfopsScopeUnwind(DfOpsTask *task, int64_t status) {
  return Task::from(task).scheduler.unwindScope(Task::from(task),
                                                DfOpsStatus(status));
}
