//===- OptimizeGuarded.cpp - Variables that their mutex protects ----------===//

#include "DfOps/Transforms/Optimize/Claims.h"
#include "DfOps/Transforms/Passes.h"
#include "DfOps/Transforms/Placement/Travel.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_OPTIMIZEGUARDEDPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

SetVector<Operation *> dfops::findExclusiveOps(const EventAnalysis &analysis) {
  // A loop may come back with a lock that is shared where the first was not.
  DenseSet<const Resource *> sharedMutexes;
  for (const Event &event : analysis.getEvents())
    if (event.sharesLock())
      for (const Term *mutex : event.subject->getAlternatives())
        sharedMutexes.insert(mutex->getResource());
  DenseSet<const Resource *> protectedVariables;
  for (const Resource &resource : analysis.getResources().getResources())
    if (const Resource *guard = analysis.getResources().getGuard(resource);
        guard && !sharedMutexes.contains(guard) &&
        !sharedMutexes.contains(nullptr) &&
        !analysis.mayBeUsedUnseen(resource) &&
        llvm::all_of(analysis.getEvents(resource), [](const Event *event) {
          return event->guard &&
                 event->held->holds(event->guard) == Certainty::Yes;
        }))
      protectedVariables.insert(&resource);

  SetVector<Operation *> exclusive;
  DenseSet<Operation *> shared;
  for (const Event &event : analysis.getEvents()) {
    if (llvm::all_of(event.subject->getAlternatives(), [&](const Term *term) {
          return protectedVariables.contains(term->getResource());
        }))
      exclusive.insert(event.op);
    else
      shared.insert(event.op);
  }
  exclusive.remove_if([&](Operation *op) { return shared.contains(op); });
  return exclusive;
}

/// Pure ops on tensors can fail, for lack of memory or on a bad shape, and so
/// can those that hide a division.
static bool cannotFail(Operation *op) {
  return isPure(op) && op->getNumRegions() == 0 && !isa<math::IPowIOp>(op) &&
         !isa_and_nonnull<affine::AffineDialect>(op->getDialect()) &&
         llvm::none_of(op->getOperandTypes(), llvm::IsaPred<TensorType>) &&
         llvm::none_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
}

/// The analysis may take two hosts' mutexes of one name for the same.
static bool hasResourcesOfEachHost(ModuleOp module) {
  auto find = [](Operation *op) {
    auto home = op->getAttrOfType<DenseI64ArrayAttr>(kHomeAttr);
    auto on = dyn_cast<OnOp>(op);
    return WalkResult(
        failure((home && home[0] == kOwnHost) || (on && on.getTask())));
  };
  return module.walk(find).wasInterrupted();
}

namespace {

/// Follows what variables hold along one block, for as long as no lock can be
/// released.
class Forwarder {
public:
  explicit Forwarder(const ResourceTable &resources) : resources(resources) {}

  void visit(Operation *op) {
    if (isa<HandleOpInterface>(op) || cannotFail(op))
      return;
    if (!op->hasAttr(kExclusiveAttr)) {
      unseenStore = nullptr;
      if (!isMemoryEffectFree(op))
        known.clear();
      return;
    }
    Value variable = op->getOperand(0);
    if (isa<ReadOp>(op) && known.contains(variable)) {
      op->getResult(0).replaceAllUsesWith(known.lookup(variable));
      return op->erase();
    }
    auto store = dyn_cast<AssignOp>(op);
    bool replacesAll = store && !store.getValidateShape();
    if (replacesAll && unseenStore && unseenStore.getVariable() == variable)
      unseenStore.erase();
    unseenStore = replacesAll ? store : nullptr;
    if (does(op, Access::Writes))
      known.remove_if([&](const auto &entry) {
        return resources.mayBeSame(entry.first, variable);
      });
    if (store || isa<ReadOp>(op))
      known[variable] = store ? store.getValue() : op->getResult(0);
    if (known.size() > kMostKnown)
      known.erase(known.begin());
  }

private:
  static constexpr size_t kMostKnown = 32;

  const ResourceTable &resources;
  llvm::SmallMapVector<Value, Value, 8> known;
  /// The last store, if nothing since could have read it or failed.
  AssignOp unseenStore;
};

struct OptimizeGuardedPass
    : dfops::impl::OptimizeGuardedPassBase<OptimizeGuardedPass> {
  void runOnOperation() override {
    bool hasGuards = false;
    getOperation().walk([&](Operation *op) {
      op->removeDiscardableAttr(kExclusiveAttr);
      auto handle = dyn_cast<HandleOpInterface>(op);
      hasGuards |= handle && handle.getGuard();
    });
    if (!hasGuards || hasResourcesOfEachHost(getOperation()))
      return markAllAnalysesPreserved();
    auto &analysis = getAnalysis<EventAnalysis>();
    SetVector<Block *> blocks;
    for (Operation *op : findExclusiveOps(analysis)) {
      op->setAttr(kExclusiveAttr, UnitAttr::get(&getContext()));
      blocks.insert(op->getBlock());
    }
    for (Block *block : blocks) {
      Forwarder forwarder(analysis.getResources());
      for (Operation &op : llvm::make_early_inc_range(*block))
        forwarder.visit(&op);
    }
  }
};

} // namespace
