//===- Scope.cpp - The tree of tasks and cancellation scopes --------------===//

#include "ChildTask.h"

using namespace dfops::runtime;

static void link(Scope &scope, Scope &parent) {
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

static void attachScope(Scope &scope, Scope &parent) {
  std::lock_guard guard(parent.lock);
  link(scope, parent);
  scope.cancelled = parent.cancelled;
}

/// A walk without recursion: tasks may nest a million deep.
Scope *Scheduler::getNext(Scope &scope, Scope &root, bool descends) {
  if (descends && scope.firstChild)
    return scope.firstChild;
  Scope *at = &scope;
  while (at != &root && !at->next)
    at = at->parent;
  return at == &root ? nullptr : at->next;
}

/// Tasks that were yielded out of the scope go on in its parent.
void Scheduler::removeScope(ShardGuard &guard, Scope &scope) {
  Scope &parent = *scope.parent;
  while (Scope *child = scope.firstChild) {
    unlink(*child);
    link(*child, parent);
  }
  std::lock_guard locked(parent.lock);
  unlink(scope);
  if (parent.awaiter && !parent.firstChild && parent.awaiter == parent.task)
    unpark(guard, *parent.awaiter);
}

/// Runs `close(guard)` under as few shards as it needs.
template <typename NeedsAll, typename Close>
void Scheduler::closeScope(Scope &scope, NeedsAll needsAll, Close close) {
  {
    ShardGuard guard(*this);
    scope.lock.lock();
    bool hasChildren = scope.firstChild;
    scope.lock.unlock();
    if (!hasChildren && !needsAll())
      return close(guard);
  }
  ShardGuard guard(*this, ShardGuard::All);
  close(guard);
}

void Scheduler::cancel(ShardGuard &guard, Scope &root) {
  if (pacer)
    pacer->note(Observer::Deed::Changes, nullptr);
  for (Scope *scope = &root; scope;) {
    bool isNew = !std::exchange(scope->cancelled, true);
    if (isNew) {
      signal(*scope->task, true);
      unpark(guard, *scope->task);
    }
    scope = getNext(*scope, root, /*descends=*/isNew);
  }
}

void Scheduler::cancel(Task &task) {
  if (task.isFinished())
    return;
  ShardGuard guard(*this, ShardGuard::All);
  if (!task.finished)
    cancel(guard, task.body);
}

void Scheduler::cancelScope(Task &task) {
  ShardGuard guard(*this, ShardGuard::All);
  cancel(guard, *task.innermost);
}

void Scheduler::cancelAll() {
  ShardGuard guard(*this, ShardGuard::All);
  cancelAll(guard);
}

void Scheduler::cancelAll(ShardGuard &guard) {
  ++numCancellations;
  for (Scope *call = host.firstChild; call; call = call->next)
    cancel(guard, *call);
}

void Scheduler::addTask(ShardGuard &guard, Task &task, Scope &parent) {
  attachScope(task.body, parent);
  signal(task, task.body.cancelled);
  guard.shard.numActive.add(1);
  guard.shard.numRunning.add(1);
}

bool Scheduler::findStack(Shard &shard, Task &task, int64_t traits) {
  // So that two threads seldom want the same one.
  constexpr size_t kSharedStacksPerCore = 16;
  // An observer's callback may be C code of any depth.
  Stack::Size size =
      traits & DFOPS_SHALLOW && !hasListeners ? Stack::Small : Stack::Large;
  std::vector<SharedStack> &shared = shard.sharedStacks;
  if (!(traits & DFOPS_MOVABLE) || size != Stack::Small || pacer ||
      !shard.stacks.isShort(size))
    return (task.stack = shard.stacks.take(size)).lowest;
  if (shared.empty())
    shared = std::vector<SharedStack>(kSharedStacksPerCore * numCores);
  return shared[shard.numTenantsStarted++ % shared.size()].addTenant(
      task, shard.stacks);
}

bool Scheduler::start(ChildTask &task, Scope &scope, int64_t traits) {
  // Past so many, shards take numbers in blocks, and so share no counter.
  constexpr int64_t kNumberedInOrder = 4096, kBlock = 256;
  if (!pacer && !startThreads())
    return false;
  ShardGuard guard(*this);
  Shard &shard = guard.shard;
  if (!findStack(shard, task, traits))
    return false;
  task.isPrompt = traits & DFOPS_PROMPT;
  if (shard.nextNumber == shard.endOfNumbers) {
    int64_t count = shard.endOfNumbers < kNumberedInOrder ? 1 : kBlock;
    shard.nextNumber = numStarted.fetch_add(count) + 1;
    shard.endOfNumbers = shard.nextNumber + count;
  }
  task.number = shard.nextNumber++;
  if (pacer) {
    task.home = Carrier::get();
    try {
      pacer->taskEntered(task);
    } catch (...) {
      shard.stacks.give(task.stack);
      throw;
    }
  }
  addTask(guard, task, scope);
  if (!pacer)
    makeReady(guard, task);
  return true;
}

void Scheduler::enter(HostTask &task) {
  static std::atomic<unsigned> numThreads = 0;
  thread_local const unsigned thread = numThreads++;
  Carrier &carrier = task.carrier;
  task.home = &carrier;
  task.stackLimit = findStackLimit();
  task.number = -numHostCalls++;
  for (int64_t cancellations = numCancellations;;) {
    carrier.shard = &shards[numCores + (pacer ? 0 : thread % numCores)];
    Phase seen = Running;
    if (ShardGuard guard(carrier); (seen = phase) == Running) {
      if (pacer)
        pacer->taskEntered(task);
      attach(carrier);
      carrier.current = &task;
      addTask(guard, task, host);
      // It was cancelled while it waited for a checkpoint.
      if (cancellations != numCancellations)
        signal(task, task.body.cancelled = true);
      if (pacer && !turn)
        passTurn(guard);
      break;
    }
    phase.wait(seen);
  }
  ++numBusyHosts;
  if (pacer)
    takeTurn(task);
  notify(DFOPS_EVENT_TASK_BEGIN, task.number, task.startedAt, "",
         task.getHostName());
}

void Scheduler::leave(HostTask &task, DfOpsStatus status) {
  finish(task, status);
  --numBusyHosts;
  bool wasLast = false;
  {
    ShardGuard guard(task.carrier);
    detach(task.carrier);
    // What it has woken was to run next on this thread.
    if (guard.shard.hasWork())
      requestSearcher(guard, /*isUrgent=*/true);
    std::lock_guard locked(host.lock);
    wasLast = !host.firstChild;
  }
  if (wasLast)
    trimStacks(/*onlyUnused=*/false);
  // Other calls may have waited for this one.
  else if (!pacer && sum(&Shard::numActive) == 0)
    noteIdle();
}

/// Hands an error to the scope that started the task. Another thread may free
/// the task before this returns.
void Scheduler::finish(Task &task, DfOpsStatus status) {
  notify(DFOPS_EVENT_TASK_END, task.number, task.startedAt);
  Scope &scope = task.body;
  auto mayCancel = [&] {
    return scope.parent != &host &&
           (scope.error || (status != DFOPS_OK && !scope.cancelled));
  };
  closeScope(scope, mayCancel, [&](ShardGuard &guard) {
    Scope *parent = scope.parent;
    if (scope.error) {
      task.error = std::move(*scope.error);
      status = task.error.code;
    } else if (scope.cancelled && (status != DFOPS_OK || parent != &host)) {
      // Whatever went wrong after the cancellation is its effect, not a cause.
      // A host still gets the results of a call that was complete.
      status = DFOPS_UNWINDING;
    }
    if (status != DFOPS_OK && status != DFOPS_UNWINDING && parent != &host &&
        !parent->cancelled) {
      while (parent->forwardsErrors)
        parent = parent->parent;
      parent->error = std::move(task.error);
      cancel(guard, *parent);
    }
    removeScope(guard, scope);
    task.outcome = status;
    Carrier::get()->current = nullptr;
    guard.shard.numActive.add(-1);
    guard.shard.numRunning.add(-1);
    if (pacer)
      pacer->taskLeaving(task, *scope.parent);
    {
      std::lock_guard locked(scope.lock);
      task.finished = true;
      if (scope.awaiter)
        unpark(guard, *scope.awaiter);
    }
    if (pacer) {
      inspect(guard, {});
      passTurn(guard);
    }
  });
}

void Scheduler::addHosts(int64_t count) {
  ShardGuard guard(*this, ShardGuard::All);
  if (numHosts + count < 0)
    return;
  numHosts += count;
  if (isStalled())
    findDeadlocks(guard);
}

void Scheduler::enterScope(Task &task, Scope &scope) {
  scope.task = &task;
  ShardGuard guard(*this);
  attachScope(scope, *std::exchange(task.innermost, &scope));
}

void Scheduler::popScope(ShardGuard &guard, Task &task) {
  Scope &scope = *std::exchange(task.innermost, task.innermost->parent);
  removeScope(guard, scope);
  signal(task, task.innermost->cancelled);
}

DfOpsStatus Scheduler::leaveScope(Task &task) {
  bool isCancelled = false;
  closeScope(*task.innermost, std::false_type(), [&](ShardGuard &guard) {
    isCancelled = task.innermost->cancelled;
    if (!isCancelled)
      popScope(guard, task);
  });
  return isCancelled ? DFOPS_UNWINDING : DFOPS_OK;
}

DfOpsStatus Scheduler::unwindScope(Task &task, DfOpsStatus status) {
  closeScope(*task.innermost, std::false_type(), [&](ShardGuard &guard) {
    if (std::optional<Error> &error = task.innermost->error) {
      task.error = std::move(*error);
      status = task.error.code;
    }
    popScope(guard, task);
    if (task.innermost->cancelled)
      status = DFOPS_UNWINDING;
  });
  return status;
}

DfOpsStatus dfopsScopeEnter(DfOpsTask *task, const DfOpsSite *site) {
  return guarded(task, site, [](Call call) {
    call.task.scheduler.enterScope(call.task, *new Scope);
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsScopeLeave(DfOpsTask *leaving) {
  Task &task = Task::from(leaving);
  Scope *scope = &Scheduler::getInnermostScope(task);
  DfOpsStatus status = task.scheduler.leaveScope(task);
  if (status == DFOPS_OK)
    delete scope;
  return status;
}

int32_t dfopsScopeUnwind(DfOpsTask *unwinding, int64_t status) {
  Task &task = Task::from(unwinding);
  std::unique_ptr<Scope> scope(&Scheduler::getInnermostScope(task));
  return task.scheduler.unwindScope(task, DfOpsStatus(status));
}

int64_t dfopsGroupOfScope(DfOpsTask *task) {
  return reinterpret_cast<intptr_t>(
      &Scheduler::getInnermostScope(Task::from(task)));
}

void dfopsGroupJoin(DfOpsTask *owner, const DfOpsSite *site, int64_t cancels) {
  Task &task = Task::from(owner);
  if (cancels)
    task.scheduler.cancelScope(task);
  while (task.scheduler.awaitMembers({task, site}, "its group")) {
  }
}
