//===- Events.cpp - What a whole program may do ---------------------------===//

#include "DfOps/Analysis/Queries/Events.h"

#include "DfOps/Analysis/Interpreter/Calls.h"
#include "DfOps/Dialect/DfOps/Attributes.h"

using namespace mlir;
using namespace mlir::dfops;

static constexpr size_t kSearchBudget = 2'000'000, kMinReach = 8;

/// What all handles of one resource have in common.
static std::pair<TypeID, unsigned> getKind(Type handle) {
  llvm::hash_code contents(0);
  handle.walkImmediateSubElements(
      [](Attribute) {},
      [&](Type part) {
        contents = llvm::hash_combine(
            contents, isValueType(part) ? asTensorType(part) : part);
      });
  return {handle.getTypeID(), unsigned(contents)};
}

bool dfops::allowsLostUpdates(const Term *variable) {
  return llvm::any_of(variable->getAlternatives(), [](const Term *term) {
    if (const Resource *resource = term->getResource())
      return llvm::any_of(resource->handles, [](HandleOpInterface handle) {
        return handle.getAllowLostUpdates();
      });
    auto maker = term->is(Term::Kind::Instance)
                     ? dyn_cast_or_null<InstanceOpInterface>(term->getOp())
                     : nullptr;
    return maker && maker.getAllowLostUpdates();
  });
}

EventAnalysis::EventAnalysis(Operation *module, bool callsOverlap)
    : run(module) {
  run.callsOverlap = run.hasMergedTasks = callsOverlap;
  interpret(module, run);
  for (const Event &event : run.events) {
    if (event.does(Access::Acquires) && !event.sharesLock())
      exclusiveLocks.push_back(&event);
    for (const Term *term : event.subject->getAlternatives()) {
      if (term->is(Term::Kind::Opaque) && !event.joins())
        unknownKinds.insert(getKind(event.op->getOperand(0).getType()));
      if (!term->is(Term::Kind::Opaque) && !event.joins())
        if (Events &list = uses[getKey(term)];
            list.empty() || list.back() != &event)
          list.push_back(&event);
    }
  }
}

ArrayRef<const Event *> EventAnalysis::lookup(const void *key) const {
  const auto *found = uses.find(key);
  return found == uses.end() ? ArrayRef<const Event *>() : found->second;
}

bool EventAnalysis::mayBeUsedUnseen(const Resource &resource) const {
  return unknownKinds.contains(getKind(resource.getType()));
}

bool EventAnalysis::mayBeFilledUnseen(const Resource &resource) const {
  return mayBeUsedUnseen(resource) ||
         llvm::any_of(resource.handles, [](Operation *handle) {
           return handle->hasAttr(kCheckpointKeyAttr);
         });
}

const Event *EventAnalysis::findWriter(const Event &reader) const {
  return findNear(reader, exclusiveLocks, [&](const Event &writer) {
    return mayAlias(writer.subject, reader.subject) &&
           mayRunAtOnce(writer.moment, reader.moment);
  });
}

SmallVector<EventAnalysis::Events>
EventAnalysis::groupByPhase(ArrayRef<const Event *> selection) const {
  llvm::MapVector<unsigned, Events> groups;
  for (const Event *event : selection) {
    const Moment &moment = event->moment;
    if (moment.isAlone())
      continue;
    groups[run.hasMergedTasks ? 0 : run.phases[getPhaseMember(moment)]]
        .push_back(event);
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
  size_t reach =
      std::min(sorted.size(),
               std::max(kMinReach, kSearchBudget / (run.events.size() +
                                                    run.memoryEvents.size())));
  for (size_t distance = 0; distance < reach; ++distance) {
    if (middle + distance < sorted.size() &&
        matches(*sorted[middle + distance]))
      return sorted[middle + distance];
    if (distance < middle && matches(*sorted[middle - distance - 1]))
      return sorted[middle - distance - 1];
  }
  return nullptr;
}
