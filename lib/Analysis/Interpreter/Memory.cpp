//===- Memory.cpp - Loads and stores of the abstract run ------------------===//

#include "Memory.h"

#include "DfOps/Analysis/Symbolic/Memory.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/CastInterfaces.h"

using namespace mlir;
using namespace mlir::dfops;

/// Keeps their numbers apart from those of the other events.
static constexpr unsigned kFirstMemoryEvent = 1U << 31;

/// The one memory that the op reads or writes, and how.
static std::pair<OpOperand *, Access> getAccess(Operation *op) {
  auto user = dyn_cast<MemoryEffectOpInterface>(op);
  if (!user || llvm::none_of(op->getOperandTypes(), isMemoryType))
    return {};
  SmallVector<MemoryEffects::EffectInstance> effects;
  user.getEffects(effects);
  OpOperand *memory = nullptr;
  Access access = Access::None;
  for (const MemoryEffects::EffectInstance &effect : effects) {
    auto *operand = effect.getEffectValue<OpOperand *>();
    if (!operand ||
        !isa<MemoryEffects::Read, MemoryEffects::Write>(effect.getEffect()))
      continue;
    if (memory && memory != operand)
      return {};
    memory = operand;
    access |= isa<MemoryEffects::Read>(effect.getEffect())
                  ? Access::Reads | Access::NeedsValue
                  : Access::Writes;
  }
  return {memory, access};
}

bool MemoryInterpreter::visitMemoryOp(Operation *op) {
  if (isa<memref::GetGlobalOp, LLVM::AddressOfOp>(op)) {
    define(op->getResult(0),
           {terms.global(op->getAttrDictionary().begin()->getValue())});
  } else if (auto view = dyn_cast<ViewLikeOpInterface>(op);
             view && isMemoryType(view.getViewDest().getType())) {
    visitView(view);
  } else if (auto [memory, access] = getAccess(op); memory) {
    visitAccess(*memory, access);
  } else if (isa<tensor::ExtractOp>(op) &&
             op->getResult(0).getType().isIntOrIndex()) {
    visitOtherRegions(op);
    lookup(op->getResult(0)).term = terms.leaf({Term::Kind::Opaque, 1});
  } else {
    return false;
  }
  return true;
}

const Term *MemoryInterpreter::getPlace(OpOperand &memory, size_t way) {
  const Term *place = getTerm(memory.get());
  if (way)
    place = terms.part(place, terms.constant(0), way);
  bool isPointer = !isa<BaseMemRefType>(memory.get().getType());
  Operation *op = memory.getOwner();
  for (Value index :
       op->getOperands().drop_front(memory.getOperandNumber() + 1))
    if (isPointer ? isa<ViewLikeOpInterface>(op) : index.getType().isIndex())
      place = terms.part(place, getTerm(index), 0);
  return place;
}

void MemoryInterpreter::visitView(ViewLikeOpInterface view) {
  defineUnknown(view->getResults());
  OpOperand &source =
      *llvm::find_if(view->getOpOperands(), [&](OpOperand &use) {
        return use.get() == view.getViewSource();
      });
  bool isSame = isa<CastOpInterface, memref::AssumeAlignmentOp>(*view);
  lookup(view.getViewDest()).term =
      getPlace(source, isSame ? 0
                              : size_t(llvm::hash_combine(
                                    view->getName(), view->hashProperties())));
}

void MemoryInterpreter::visitAccess(OpOperand &memory, Access access) {
  Operation *op = memory.getOwner();
  visitOtherRegions(op);
  if (state.moment.isAlone())
    return;
  auto map = op->getAttrOfType<AffineMapAttr>("map");
  size_t way =
      map && !map.getValue().isIdentity() ? size_t(hash_value(map)) : 0;
  Event &event = result.memoryEvents.emplace_back(
      Event{op, access, frame, getPlace(memory, way), getLockSet(), getMoment(),
            state.conditions, isTried,
            kFirstMemoryEvent + unsigned(result.memoryEvents.size())});
  // One that does both is atomic, or a kernel.
  if (!event.does(Access::Reads)) {
    Readings &kept = stored[event.subject] = {};
    for (Value operand : op->getOperands())
      addReadings(kept, lookup(operand).readings);
    return findBasis(event, op->getOperands());
  }
  if (event.does(Access::Writes))
    return;
  Reading reading{&event, event.held, ++clock};
  for (Value loaded : op->getResults()) {
    addReadings(lookup(loaded).readings, reading);
    addReadings(lookup(loaded).readings, stored.lookup(event.subject));
    if (loaded.getType().isIntOrIndex())
      lookup(loaded).term = terms.leaf({Term::Kind::Opaque, 1});
  }
}
