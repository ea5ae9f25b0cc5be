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
    if (analysis.mayBeFilledUnseen(resource))
      return;
    checkReads();
    checkTakes();
    checkComponents();
  }

private:
  Coverage getCoverage(Access ways) const {
    Coverage coverage;
    for (const Event *event : events)
      if (event->does(ways))
        coverage.add(*event, resource);
    return coverage;
  }

  void checkTakes() {
    Coverage helped = getCoverage(Access::Supplies | Access::Closes);
    for (const Event *event : events) {
      if (!event->does(Access::Takes) || !event->subject->getResource() ||
          !event->mayWaitForEver() || helped.covers(event->subject) ||
          !isFirst(*event))
        continue;
      InFlightDiagnostic warning = emitWarning(event->op->getLoc())
                                   << "nothing feeds or closes "
                                   << event->subject->describe()
                                   << ", so this waits for ever";
      event->noteCalls(warning);
    }
  }

  void checkComponents() {
    llvm::SmallBitVector missing;
    const Event *take = nullptr;
    for (const Event *event : events) {
      if (auto supplied =
              cast<ResourceOpInterface>(event->op).getSuppliedComponent()) {
        missing.resize(supplied->second, true);
        missing.reset(supplied->first);
      } else if (!take && event->does(Access::Takes)) {
        take = event;
      }
    }
    for (unsigned component : missing.set_bits()) {
      InFlightDiagnostic warning =
          emitWarning(take ? take->op->getLoc()
                           : resource.handles.front()->getLoc())
          << "nothing inserts component " << component << " of "
          << resource.describe() << ", so no key can become ready";
      if (take)
        warning.attachNote(resource.handles.front()->getLoc())
            << "the " << getKindName(resource.getType()) << " is declared here";
    }
  }

  static bool needsValue(const Event &event) {
    return event.does(Access::NeedsValue) && event.subject->getResource() &&
           !event.isTried;
  }

  /// The first use of the variable, if it must come before every assignment.
  const Event *findEarlyUse() const {
    const Event *first = events.front();
    if (resource.indexed || !needsValue(*first) || first->conditions ||
        first->frame->isConditional)
      return nullptr;
    bool mayFollow = llvm::any_of(events, [&](const Event *event) {
      return event->does(Access::Supplies) &&
             (event->frame->entryPoint != first->frame->entryPoint ||
              mayRunAtOnce(event->moment, first->moment));
    });
    return mayFollow ? nullptr : first;
  }

  void checkReads() {
    // A program that asks may know better.
    if (events.empty() ||
        llvm::any_of(events, std::mem_fn(&Event::asksForValue)))
      return;
    Coverage assigned = getCoverage(Access::Supplies);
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
    auto late = llvm::find_if(events, [](const Event *event) {
      return event->does(Access::Supplies);
    });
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
