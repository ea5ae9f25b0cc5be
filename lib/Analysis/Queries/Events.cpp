//===- Events.cpp - What a whole program may do ---------------------------===//

#include "DfOps/Analysis/Queries/Events.h"

#include "../Interpreter/State.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dfops;

static constexpr unsigned kMaxCallsNoted = 16;
static constexpr size_t kSearchBudget = 2'000'000, kMinReach = 8;

bool dfops::writesVariable(Operation *op) {
  return isa<AssignOp, AssignAddOp, AssignSubOp, FetchAddOp, CountUpToOp,
             ScatterOp, DestroyOp>(op);
}

bool dfops::takesLock(Operation *op) {
  return isa<MutexLockOp, CriticalSectionOp>(op);
}

bool Event::mayWaitForEver() const {
  auto wait = dyn_cast<WaitOpInterface>(op);
  if (!wait)
    return isa<ParallelOp>(op);
  IntegerAttr timeout = wait.getTimeoutMsAttr();
  if (wait.getTimeout() &&
      !matchPattern(wait.getTimeout(), m_Constant(&timeout)))
    return false;
  return !timeout || timeout.getInt() == -1;
}

void Event::noteCalls(InFlightDiagnostic &diagnostic) const {
  const Frame *callee = frame;
  for (unsigned i = 0; i < kMaxCallsNoted && callee->caller;
       ++i, callee = callee->caller)
    diagnostic.attachNote(callee->call->getLoc()) << "called from here";
}

EventAnalysis::EventAnalysis(Operation *module)
    : resources(module), byResource(resources.getResources().size()) {
  Interpreter(*this, module).run();
  phases.grow(terms.getNextId());
  phases.compress();
  for (const Event &event : events) {
    for (const Term *term : event.subject->getAlternatives()) {
      if (term->is(Term::Kind::Opaque))
        unknownKinds.insert(event.op->getOperand(0).getType().getTypeID());
      if (const Resource *resource = term->getResource())
        if (Events &list = byResource[resource->number];
            list.empty() || list.back() != &event)
          list.push_back(&event);
    }
  }
}

bool EventAnalysis::mayBeUsedUnseen(const Resource &resource) const {
  return unknownKinds.contains(resource.getType().getTypeID());
}

SmallVector<EventAnalysis::Events>
EventAnalysis::groupByPhase(ArrayRef<const Event *> selection) const {
  llvm::MapVector<unsigned, Events> groups;
  for (const Event *event : selection) {
    const Moment &moment = event->moment;
    if (moment.isAlone())
      continue;
    groups[hasMergedTasks ? 0 : phases[getPhaseMember(moment)]].push_back(
        event);
  }
  SmallVector<Events> result;
  for (Events &group : llvm::make_second_range(groups))
    result.push_back(std::move(group));
  return result;
}

const Event *
EventAnalysis::findNear(const Event &event, ArrayRef<const Event *> sorted,
                        function_ref<bool(const Event &)> matches) const {
  size_t middle = llvm::partition_point(sorted,
                                        [&](const Event *other) {
                                          return other->number < event.number;
                                        }) -
                  sorted.begin();
  size_t reach = std::min(sorted.size(),
                          std::max(kMinReach, kSearchBudget / events.size()));
  for (size_t distance = 0; distance < reach; ++distance) {
    if (middle + distance < sorted.size() &&
        matches(*sorted[middle + distance]))
      return sorted[middle + distance];
    if (distance < middle && matches(*sorted[middle - distance - 1]))
      return sorted[middle - distance - 1];
  }
  return nullptr;
}
