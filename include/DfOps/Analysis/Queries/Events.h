//===- Events.h - What a whole program may do -----------------------------===//

#ifndef DFOPS_ANALYSIS_QUERIES_EVENTS_H
#define DFOPS_ANALYSIS_QUERIES_EVENTS_H

#include "DfOps/Analysis/Interpreter/Run.h"

#include "llvm/ADT/MapVector.h"

namespace mlir::dfops {

class EventAnalysis {
public:
  using Events = SmallVector<const Event *, 0>;

  /// The module must pass the single-consumer check.
  explicit EventAnalysis(Operation *module);

  const ResourceTable &getResources() const { return run.resources; }
  const std::deque<Event> &getEvents() const { return run.events; }
  const std::deque<Event> &getMemoryEvents() const { return run.memoryEvents; }
  const std::deque<Task> &getTasks() const { return run.tasks; }
  /// The events that may act on it, other than through an unknown handle.
  ArrayRef<const Event *> getEvents(const Resource &resource) const {
    return byResource[resource.number];
  }
  /// Whether some op acts on an unknown handle that may be this resource.
  bool mayBeUsedUnseen(const Resource &resource) const;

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
  AbstractRun run;
  std::vector<Events> byResource;
  Events exclusiveLocks;
  DenseSet<std::pair<TypeID, unsigned>> unknownKinds;
};

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_QUERIES_EVENTS_H
