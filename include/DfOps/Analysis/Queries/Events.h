//===- Events.h - What a whole program may do -----------------------------===//

#ifndef DFOPS_ANALYSIS_QUERIES_EVENTS_H
#define DFOPS_ANALYSIS_QUERIES_EVENTS_H

#include "DfOps/Analysis/Interpreter/Run.h"

#include "llvm/ADT/MapVector.h"

namespace mlir::dfops {

/// A resource, or else the term.
inline const void *getKey(const Term *term) {
  return term->getResource() ? term->subject : term;
}

/// Whether the program says that races on the variable are intended.
bool allowsLostUpdates(const Term *variable);

class EventAnalysis {
public:
  using Events = SmallVector<const Event *, 0>;

  /// The module must pass the single-consumer check.
  explicit EventAnalysis(Operation *module) : EventAnalysis(module, false) {}
  EventAnalysis(Operation *module, bool callsOverlap);

  const AbstractRun &getRun() const { return run; }

  const ResourceTable &getResources() const { return run.resources; }
  const std::deque<Event> &getEvents() const { return run.events; }
  const std::deque<Event> &getMemoryEvents() const { return run.memoryEvents; }
  const std::deque<Task> &getTasks() const { return run.tasks; }
  /// The events that may act on it, other than through an unknown handle.
  ArrayRef<const Event *> getEvents(const Resource &resource) const {
    return lookup(&resource);
  }
  /// Whether some op acts on an unknown handle that may be this resource.
  bool mayBeUsedUnseen(const Resource &resource) const;
  /// That, or whether a checkpoint may fill it.
  bool mayBeFilledUnseen(const Resource &resource) const;

  /// The events of each resource, and of each thing that an op has made.
  const llvm::MapVector<const void *, Events> &getUses() const { return uses; }
  ArrayRef<const Event *> getUses(const Term *subject) const {
    return lookup(getKey(subject));
  }

  /// A lock that may wait for the mutex and so hold this reader back, or null.
  const Event *findWriter(const Event &reader) const;

  /// Drops the events that run alone, and groups the rest so that none runs at
  /// once with one of another group.
  SmallVector<Events> groupByPhase(ArrayRef<const Event *> selection) const;

  /// The match that is closest to `event` in the run, or null. In a very large
  /// program it looks only so far, which keeps a search from every event
  /// linear.
  const Event *findNear(const Event &event, ArrayRef<const Event *> sorted,
                        function_ref<bool(const Event &)> matches) const;

private:
  ArrayRef<const Event *> lookup(const void *key) const;

  AbstractRun run;
  llvm::MapVector<const void *, Events> uses;
  Events exclusiveLocks;
  DenseSet<std::pair<TypeID, unsigned>> unknownKinds;
};

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_QUERIES_EVENTS_H
