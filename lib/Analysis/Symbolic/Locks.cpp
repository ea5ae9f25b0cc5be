//===- Locks.cpp - Which locks are held -----------------------------------===//

#include "DfOps/Analysis/Symbolic/Locks.h"

#include "DfOps/Analysis/Symbolic/Concurrency.h"

using namespace mlir;
using namespace mlir::dfops;
using Kind = Term::Kind;

const HeldLock *LockSet::find(const Term *mutex) const {
  for (const HeldLock &lock : locks)
    if (lock.isCertain && lock.mutex == mutex)
      return &lock;
  return nullptr;
}

const HeldLock *LockSet::findAlias(const Term *mutex) const {
  for (const HeldLock &lock : locks)
    if (mayAlias(lock.mutex, mutex))
      return &lock;
  return nullptr;
}

/// The two terms that a minimum, maximum or select picks from.
static ArrayRef<const Term *> getChoices(const Term *term) {
  bool picks =
      term->is(Kind::Min) || term->is(Kind::Max) || term->is(Kind::Select);
  return picks ? ArrayRef(term->operands).take_back(2)
               : ArrayRef<const Term *>();
}

/// Whether each picks what the other does not.
static bool areComplementary(const Term *lhs, const Term *rhs) {
  if (lhs->is(Kind::Select) && rhs->is(Kind::Select))
    return lhs->operands[0] == rhs->operands[0] &&
           llvm::equal(getChoices(lhs), llvm::reverse(getChoices(rhs)));
  return lhs->is(Kind::Min) && rhs->is(Kind::Max) &&
         lhs->number == rhs->number && lhs->operands == rhs->operands;
}

static bool isAmong(const Term *wanted, ArrayRef<const Term *> terms) {
  for (const Term *term : terms)
    if (term == wanted || (llvm::is_contained(getChoices(term), wanted) &&
                           llvm::any_of(terms, [&](const Term *other) {
                             return areComplementary(term, other);
                           })))
      return true;
  ArrayRef<const Term *> choices = getChoices(wanted);
  return !choices.empty() && isAmong(choices[0], terms) &&
         isAmong(choices[1], terms);
}

Certainty LockSet::holds(const Term *mutex) const {
  SmallVector<const Term *> mutexes, indices;
  for (const HeldLock &lock : locks) {
    if (!lock.isCertain)
      continue;
    mutexes.push_back(lock.mutex);
    if (mutex->getIndex() && lock.mutex->getResource() == mutex->getResource())
      indices.push_back(lock.mutex->getIndex());
  }
  if (isAmong(mutex, mutexes) ||
      (!indices.empty() && isAmong(mutex->getIndex(), indices)))
    return Certainty::Yes;
  return isPartial || findAlias(mutex) ? Certainty::Maybe : Certainty::No;
}

/// Whether the mutex is the same one in every task that has this term for it.
static bool isSameForAll(const Term *term) {
  if (!term->isLeaf())
    return llvm::all_of(term->operands, isSameForAll);
  const Task *task = term->task;
  while (task && !task->isRepeated)
    task = task->getParent();
  return !task;
}

bool dfops::shareLock(const LockSet &lhs, const LockSet &rhs) {
  return llvm::any_of(lhs.locks, [&](const HeldLock &lock) {
    const HeldLock *other = rhs.find(lock.mutex);
    return lock.isCertain && other && !(lock.isShared && other->isShared) &&
           isSameForAll(lock.mutex);
  });
}
