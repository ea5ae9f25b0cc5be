//===- InsertCleanups.cpp - Release what an error leaves behind -----------===//
//
// Each linear value has a stack slot that holds it from its definition to its
// consumer, and null otherwise. Handlers release what is in the slots. LLVM
// turns the slots into registers, so the path without errors pays nothing.
//
//===----------------------------------------------------------------------===//

#include "../Support/Foreign.h"
#include "../Support/GpuKernels.h"

#include "DfOps/Analysis/Facts/Ownership.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_INSERTCLEANUPSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// In registers, every slot needs a phi with an operand for every fallible op.
static constexpr size_t kMostSlotsInRegisters = 16;

/// Gives each conditional edge that carries a linear value a block of its own,
/// since the value moves only if that edge is taken.
static void splitLinearEdges(BranchOpInterface branch) {
  if (branch->getNumSuccessors() < 2)
    return;
  for (unsigned i = 0; i < branch->getNumSuccessors(); ++i) {
    SuccessorOperands operands = branch.getSuccessorOperands(i);
    SmallVector<Value> forwarded = operands.getForwardedOperands();
    if (llvm::none_of(ValueRange(forwarded).getTypes(), isLinearType))
      continue;
    RuntimeBuilder builder(branch);
    Block *edge = builder.createBlock(branch->getSuccessor(i));
    cf::BranchOp::create(builder, branch->getSuccessor(i), forwarded);
    operands.erase(0, forwarded.size());
    branch->setSuccessor(edge, i);
  }
}

namespace {

class CleanupInserter {
public:
  CleanupInserter(func::FuncOp function, const Ownership &ownership,
                  bool mayDetach)
      : function(function), ownership(ownership), mayDetach(mayDetach) {}

  void run() {
    SmallVector<Value> owned = getOwnedValues(function.getBody());
    if (!owned.empty() || mayDetach)
      trackAndRelease(owned);
    llvm::erase_if(owned,
                   [](Value value) { return !isLockType(value.getType()); });
    function.walk([&](rt::HoldsLockOp query) { answer(query, owned); });
  }

private:
  void trackAndRelease(ArrayRef<Value> owned) {
    SmallVector<OpOperand *> consumers;
    SmallVector<std::pair<rt::TryOp, SmallVector<Value>>> handlers;
    function.walk([&](Operation *op) {
      for (OpOperand &use : op->getOpOperands())
        if (isLinearType(use.get().getType()) && ownership.consumes(use))
          consumers.push_back(&use);
      if (auto tryOp = dyn_cast<rt::TryOp>(op))
        handlers.emplace_back(tryOp, getValuesLostIn(tryOp.getBody()));
    });

    RuntimeBuilder builder(&function.front().front());
    Value one = builder.constant(1);
    null = builder.null(builder.getPointerType());
    for (Value value : owned) {
      slots[value] = LLVM::AllocaOp::create(builder, builder.getPointerType(),
                                            builder.getPointerType(), one);
      LLVM::StoreOp::create(builder, null, slots[value]);
    }
    Value mark = markDetached(builder);
    auto onUnwind = rt::OnUnwindOp::create(builder);
    builder.createBlock(&onUnwind.getBody());
    releaseAll(builder, owned, mark);
    rt::YieldOp::create(builder, ValueRange());

    for (Value value : owned) {
      if (isa<BlockArgument>(value) &&
          value.getParentBlock() == &function.front())
        builder.setInsertionPointAfter(onUnwind);
      else
        builder.setInsertionPointAfterValue(value);
      LLVM::StoreOp::create(builder,
                            builder.retype(value, builder.getPointerType()),
                            slots[value]);
    }
    for (OpOperand *use : consumers) {
      builder.setInsertionPoint(use->getOwner());
      forEachSlot(builder, use->get(), [&](Value slot) {
        LLVM::StoreOp::create(builder, null, slot);
      });
      if (isa<rt::MoveOp>(use->getOwner()))
        use->getOwner()->erase();
    }
    for (auto &[tryOp, lost] : handlers) {
      builder.setInsertionPoint(tryOp);
      mark = markDetached(builder);
      builder.setInsertionPointToStart(&tryOp.getHandler().front());
      releaseAll(builder, lost, mark);
    }
  }

  Value markDetached(RuntimeBuilder &builder) const {
    if (!mayDetach)
      return nullptr;
    return builder.call(DFOPS_RUNTIME(dfopsCountDetached), {}).getReturned();
  }

  /// Right before its user, by when a call has taken the locks that it moves.
  void answer(rt::HoldsLockOp query, ArrayRef<Value> locks) {
    RuntimeBuilder builder(*query->user_begin());
    Value holds = query.getCallersHold();
    for (Value lock : locks) {
      Value held =
          LLVM::LoadOp::create(builder, builder.getPointerType(), slots[lock]);
      holds = arith::OrIOp::create(
          builder, holds,
          LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::ne, held, null));
    }
    query.replaceAllUsesWith(holds);
    query.erase();
  }

  SmallVector<Value> getOwnedValues(Region &region) const {
    SmallVector<Value> owned;
    auto add = [&](ValueRange values) {
      for (Value value : values)
        if (isLinearType(value.getType()) &&
            !value.getDefiningOp<arith::SelectOp>() &&
            !ownership.isBorrowedArgument(value))
          owned.push_back(value);
    };
    region.walk<WalkOrder::PreOrder>([&](Block *block) {
      add(block->getArguments());
      for (Operation &op : *block)
        add(op.getResults());
    });
    return owned;
  }

  SmallVector<Value> getValuesLostIn(Region &body) const {
    SmallVector<Value> lost = getCapturedLinearValues(body);
    llvm::erase_if(lost, [&](Value value) {
      return !ownership.isConsumedIn(value, body);
    });
    lost.append(getOwnedValues(body));
    return lost;
  }

  /// Builds `body` for the slot of the value, or of each that a select may
  /// pick, under the condition that it does.
  void forEachSlot(RuntimeBuilder &builder, Value value,
                   function_ref<void(Value slot)> body) {
    auto select = value.getDefiningOp<arith::SelectOp>();
    if (!select) {
      if (Value slot = slots.lookup(value))
        body(slot);
      return;
    }
    auto branch = scf::IfOp::create(builder, select.getCondition(),
                                    /*withElseRegion=*/true);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(branch.thenYield());
    forEachSlot(builder, select.getTrueValue(), body);
    builder.setInsertionPoint(branch.elseYield());
    forEachSlot(builder, select.getFalseValue(), body);
  }

  /// `mark` tells the detached tasks that the error leaves behind.
  void releaseAll(RuntimeBuilder &builder, ArrayRef<Value> values, Value mark) {
    auto release = [&](bool (*isKind)(Type), const RuntimeFunction &function) {
      releaseKind(builder, values, isKind, function);
    };
    // Tasks stop first: they may use the memory or await the mutexes.
    if (mark)
      builder.call(DFOPS_RUNTIME(dfopsDropDetached), mark);
    release([](Type type) { return isa<TaskType>(type); },
            DFOPS_RUNTIME(dfopsTaskDrop));
    release(isLockType, DFOPS_RUNTIME(dfopsMutexUnlock));
    release([](Type type) { return isa<TempType>(type); },
            DFOPS_RUNTIME(dfopsTemporaryDrop));
    release(
        [](Type type) {
          return !isLockType(type) &&
                 !isa<TaskType, TempType, rt::AllocationType>(type);
        },
        DFOPS_RUNTIME(dfopsRelease));
    release([](Type type) { return isa<rt::AllocationType>(type); },
            {.name = "free", .numParameters = 1});
  }

  void releaseKind(RuntimeBuilder &builder, ArrayRef<Value> values,
                   bool (*isKind)(Type), const RuntimeFunction &release) {
    for (Value value : llvm::reverse(values)) {
      if (!isKind(value.getType()))
        continue;
      forEachSlot(builder, value, [&](Value slot) {
        auto held =
            LLVM::LoadOp::create(builder, builder.getPointerType(), slot);
        held.setVolatile_(slots.size() > kMostSlotsInRegisters);
        LLVM::StoreOp::create(builder, null, slot);
        builder.call(release, held.getResult());
      });
    }
  }

  func::FuncOp function;
  const Ownership &ownership;
  bool mayDetach;
  DenseMap<Value, Value> slots;
  Value null;
};

struct InsertCleanupsPass
    : dfops::impl::InsertCleanupsPassBase<InsertCleanupsPass> {
  void runOnOperation() override {
    getOperation().walk(splitLinearEdges);
    Ownership ownership(getOperation());
    bool detaches = false;
    getOperation().walk([&](rt::CallOp call) {
      detaches |= call.getCallee() == DFOPS_RUNTIME(dfopsDetach).name;
    });
    for (auto function : getOperation().getOps<func::FuncOp>())
      CleanupInserter(function, ownership,
                      detaches && !function.isExternal() &&
                          !isKernel(function) && !function->hasAttr(kThunkAttr))
          .run();
  }
};

} // namespace
