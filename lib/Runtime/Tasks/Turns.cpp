//===- Turns.cpp - One task at a time, as an observer decides -------------===//
//
// Each task then runs on the thread of the call that it belongs to, and all
// threads use one shard, whose lock therefore stops every task.
//
//===----------------------------------------------------------------------===//

#include "Scheduler.h"

using namespace dfops::runtime;

void Scheduler::passTurn(ShardGuard &guard) {
  turn = pacer->choose(guard);
  if (!turn || turn->home == Carrier::get())
    return;
  turn->home->signal = 1;
  turn->home->signal.notify_one();
}

/// The next task of this thread to get the turn.
Task *Scheduler::awaitTurn(Carrier &carrier) {
  while (true) {
    {
      ShardGuard guard(carrier);
      carrier.signal.store(0, std::memory_order_relaxed);
      if (turn && turn->home == &carrier)
        return carrier.current = turn;
    }
    carrier.signal.wait(0);
  }
}

void Scheduler::takeTurn(Task &task) {
  Carrier &carrier = *task.home;
  if (Task *next = awaitTurn(carrier); next != &task) {
    ++task.numSuspensions;
    transfer(carrier, getFiber(carrier, &task), next);
  }
}

void Scheduler::step(Task &task, const void *subject, DfOpsStepKind kind) {
  if (!pacer)
    return;
  {
    ShardGuard guard(*task.home);
    pacer->step(subject, kind);
    passTurn(guard);
    if (turn == &task)
      return;
  }
  takeTurn(task);
}
