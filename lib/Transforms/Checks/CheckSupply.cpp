//===- CheckSupply.cpp - Whatever is taken is first given -----------------===//

#include "EventCheck.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKSUPPLYPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

namespace {

/// Answers whether any of some events may act on a given member of a family.
class Coverage {
public:
  void add(const Event &event, const Resource &resource) {
    for (const Term *term : event.subject->getAlternatives()) {
      if (term->getResource() != &resource)
        continue;
      members.insert(term);
      hasAll |= term->newestLeaf != 0;
    }
  }
  bool empty() const { return members.empty(); }
  bool covers(const Term *member) const {
    return hasAll || (member->newestLeaf ? !empty() : members.contains(member));
  }

private:
  DenseSet<const Term *> members;
  bool hasAll = false;
};

class SupplyChecker {
public:
  SupplyChecker(const EventAnalysis &analysis, const Resource &resource)
      : analysis(analysis), resource(resource),
        events(analysis.getEvents(resource)) {}

  void run() {
    if (analysis.mayBeUsedUnseen(resource))
      return;
    if (isa<VarType>(resource.getType()))
      return checkReads();
    checkTakes();
    if (auto barrier = dyn_cast<BarrierType>(resource.getType()))
      checkComponents(barrier);
  }

private:
  template <typename... Ops>
  Coverage getCoverage() const {
    Coverage coverage;
    for (const Event *event : events)
      if (isa<Ops...>(event->op))
        coverage.add(*event, resource);
    return coverage;
  }

  void checkTakes() {
    Coverage helped = getCoverage<EnqueueOp, EnqueueManyOp, QueueCloseOp,
                                  BarrierInsertManyOp, BarrierCloseOp>();
    for (const Event *event : events) {
      if (!isa<DequeueOp, DequeueManyOp, DequeueUpToOp, BarrierTakeManyOp>(
              event->op) ||
          !event->subject->getResource() || !event->mayWaitForEver() ||
          helped.covers(event->subject) || !isFirst(*event))
        continue;
      InFlightDiagnostic warning = emitWarning(event->op->getLoc())
                                   << "nothing feeds or closes "
                                   << event->subject->describe()
                                   << ", so this waits for ever";
      event->noteCalls(warning);
    }
  }

  void checkComponents(BarrierType type) {
    llvm::SmallBitVector missing(type.getComponentTypes().size(), true);
    const Event *take = nullptr;
    for (const Event *event : events) {
      if (auto insert = dyn_cast<BarrierInsertManyOp>(event->op))
        missing.reset(insert.getComponent());
      else if (!take && isa<BarrierTakeManyOp>(event->op))
        take = event;
    }
    if (missing.all())
      return;
    for (unsigned component : missing.set_bits()) {
      InFlightDiagnostic warning =
          emitWarning(take ? take->op->getLoc()
                           : resource.handles.front()->getLoc())
          << "nothing inserts component " << component << " of "
          << resource.describe() << ", so no key can become ready";
      if (take)
        warning.attachNote(resource.handles.front()->getLoc())
            << "the barrier is declared here";
    }
  }

  static bool needsValue(const Event &event) {
    return !isa<AssignOp, DestroyOp, IsInitializedOp>(event.op) &&
           event.subject->getResource() && !event.isTried;
  }

  /// The first use of the variable, if it must come before every assignment.
  const Event *findEarlyUse() const {
    const Event *first = events.front();
    if (resource.indexed || !needsValue(*first) || first->conditions ||
        first->frame->isConditional)
      return nullptr;
    bool mayFollow = llvm::any_of(events, [&](const Event *event) {
      return isa<AssignOp>(event->op) &&
             (event->frame->entryPoint != first->frame->entryPoint ||
              mayRunAtOnce(event->moment, first->moment));
    });
    return mayFollow ? nullptr : first;
  }

  void checkReads() {
    // A program that asks may know better.
    if (events.empty() || !getCoverage<IsInitializedOp>().empty())
      return;
    Coverage assigned = getCoverage<AssignOp>();
    auto unassigned = llvm::find_if(events, [&](const Event *event) {
      return needsValue(*event) && !assigned.covers(event->subject);
    });
    const Event *use =
        unassigned == events.end() ? findEarlyUse() : *unassigned;
    if (!use)
      return;
    InFlightDiagnostic warning =
        emitWarning(use->op->getLoc())
        << use->subject->describe()
        << " has no value here: no assignment can come first";
    use->noteCalls(warning);
    if (unassigned != events.end())
      return;
    auto late = llvm::find_if(
        events, [](const Event *event) { return isa<AssignOp>(event->op); });
    warning.attachNote((*late)->op->getLoc()) << "this assignment comes later";
  }

  const EventAnalysis &analysis;
  const Resource &resource;
  ArrayRef<const Event *> events;
  FirstReport isFirst;
};

struct CheckSupplyPass : dfops::impl::CheckSupplyPassBase<CheckSupplyPass> {
  void runOnOperation() override {
    auto &analysis = getAnalysis<EventAnalysis>();
    for (const Resource &resource : analysis.getResources().getResources())
      SupplyChecker(analysis, resource).run();
    markAllAnalysesPreserved();
  }
};

} // namespace
