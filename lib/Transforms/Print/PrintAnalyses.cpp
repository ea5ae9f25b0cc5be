//===- PrintAnalyses.cpp - Each analysis, as remarks ----------------------===//

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Analysis/Queries/Events.h"
#include "DfOps/Transforms/Passes.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_PRINTCONCURRENCYPASS
#define GEN_PASS_DEF_PRINTHELDLOCKSPASS
#define GEN_PASS_DEF_PRINTPLACEMENTPASS
#define GEN_PASS_DEF_PRINTRESOURCESPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// As opposed to a task or a promise.
static bool actsOnResource(const Event &event) {
  return hasDevice(event.op->getOperand(0).getType());
}

/// One remark for each distinct answer at an op. An empty answer is none.
static void remarkOnEvents(const EventAnalysis &analysis,
                           function_ref<std::string(const Event &)> answer) {
  DenseSet<std::pair<Operation *, StringAttr>> given;
  for (const Event &event : analysis.getEvents()) {
    std::string text = answer(event);
    if (!text.empty() &&
        given.insert({event.op, StringAttr::get(event.op->getContext(), text)})
            .second)
      emitRemark(event.op->getLoc(), text);
  }
}

namespace {

struct PrintResourcesPass
    : dfops::impl::PrintResourcesPassBase<PrintResourcesPass> {
  void runOnOperation() override {
    remarkOnEvents(getAnalysis<EventAnalysis>(), [](const Event &event) {
      return actsOnResource(event) ? "acts on " + event.subject->describe()
                                   : "";
    });
    markAllAnalysesPreserved();
  }
};

struct PrintHeldLocksPass
    : dfops::impl::PrintHeldLocksPassBase<PrintHeldLocksPass> {
  void runOnOperation() override {
    remarkOnEvents(getAnalysis<EventAnalysis>(), [](const Event &event) {
      SmallVector<std::string> held;
      for (const HeldLock &lock : event.held->locks)
        held.push_back((lock.isCertain ? "" : "perhaps ") +
                       lock.mutex->describe());
      if (event.held->isPartial)
        held.push_back("perhaps others");
      return "holds " + (held.empty() ? "nothing" : llvm::join(held, ", "));
    });
    markAllAnalysesPreserved();
  }
};

struct PrintConcurrencyPass
    : dfops::impl::PrintConcurrencyPassBase<PrintConcurrencyPass> {
  void runOnOperation() override {
    auto &analysis = getAnalysis<EventAnalysis>();
    llvm::MapVector<Operation *, SetVector<Operation *>> beside;
    EventAnalysis::Events accesses;
    for (const Event &event : analysis.getEvents()) {
      if (!actsOnResource(event))
        continue;
      beside.try_emplace(event.op);
      accesses.push_back(&event);
    }
    for (ArrayRef<const Event *> phase : analysis.groupByPhase(accesses))
      for (const Event *event : phase)
        analysis.findNear(*event, phase, [&](const Event &other) {
          if (mayRunAtOnce(event->moment, other.moment))
            beside[event->op].insert(other.op);
          return false;
        });
    for (auto &[op, others] : beside) {
      InFlightDiagnostic remark = emitRemark(op->getLoc());
      remark << (others.empty() ? "runs alone"
                                : "may run at once with other ops");
      for (Operation *other : others)
        remark.attachNote(other->getLoc())
            << "beside '" << other->getName() << "'";
    }
    markAllAnalysesPreserved();
  }
};

struct PrintPlacementPass
    : dfops::impl::PrintPlacementPassBase<PrintPlacementPass> {
  void runOnOperation() override {
    auto &placement = getAnalysis<Placement>();
    for (const Resource &resource : placement.getResources().getResources()) {
      auto [device, reason] = placement.getDevice(resource);
      emitRemark(reason->getLoc())
          << resource.describe() << " is on " << device.str();
    }
    markAllAnalysesPreserved();
  }
};

} // namespace
