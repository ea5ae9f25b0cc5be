//===- CheckColocation.cpp - Ops run on their resource's device -----------===//

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Transforms/Passes.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKCOLOCATIONPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static void explain(InFlightDiagnostic diagnostic, const PlacedUse &use,
                    const DeviceSet::value_type &stray, bool isCertain) {
  Value value = use.operand.get();
  std::string here = use.codeDevices.begin()->first.str(),
              there = stray.first.str();
  bool isLock = isLockType(value.getType());
  diagnostic << "'" << use.operand.getOwner()->getName() << "' runs on " << here
             << ", but its " << getKindName(value.getType())
             << (isLock ? (isCertain ? " was taken on "
                                     : " may have been taken on ")
                        : (isCertain ? " is on " : " may be on "))
             << there;
  if (isLock && value.getDefiningOp<LinearUseOpInterface>() &&
      does(value.getDefiningOp(), Access::Acquires))
    diagnostic.attachNote(value.getLoc()) << "lock taken here";
  diagnostic.attachNote(stray.second->getLoc())
      << "the " << getKindName(stray.second->getResult(0).getType())
      << " is on " << there;
  for (Operation *call : use.getCalls())
    diagnostic.attachNote(call->getLoc()) << "called from here";
  diagnostic.attachNote(use.codeDevices.begin()->second->getLoc())
      << "this region runs on " << here
      << "; move the op out of it, or into a 'dfops.colocate_with'";
}

namespace {

struct CheckColocationPass
    : dfops::impl::CheckColocationPassBase<CheckColocationPass> {
  using Base::Base;

  /// The uses that are wrong with that default device.
  DenseSet<OpOperand *> findConflicts(Device device) {
    DenseSet<OpOperand *> conflicts;
    Placement(getOperation(), device)
        .forEachPlacedUse([&](const PlacedUse &use) {
          for (Device there : llvm::make_first_range(use.resourceDevices))
            if (!use.codeDevices.contains(there))
              conflicts.insert(&use.operand);
        });
    return conflicts;
  }

  void runOnOperation() override {
    std::optional<Device> device =
        parseDefaultDevice(defaultDevice, getOperation());
    if (!device)
      return signalPassFailure();
    DenseSet<OpOperand *> refused, warned, conflicts;
    if (device->isGpu())
      conflicts = findConflicts(*device);
    getAnalysis<Placement>().forEachPlacedUse([&](const PlacedUse &use) {
      if (device->isGpu() && !conflicts.contains(&use.operand))
        return;
      auto isElsewhere = [&](const auto &entry) {
        return !use.codeDevices.contains(entry.first);
      };
      auto stray = llvm::find_if(use.resourceDevices, isElsewhere);
      bool isCertain = llvm::all_of(use.resourceDevices, isElsewhere);
      if (stray == use.resourceDevices.end() ||
          !(isCertain ? refused : warned).insert(&use.operand).second)
        return;
      Location loc = use.operand.getOwner()->getLoc();
      explain(isCertain ? emitError(loc) : emitWarning(loc), use, *stray,
              isCertain);
    });
    if (!refused.empty())
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};

} // namespace
