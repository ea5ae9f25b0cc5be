//===- PromoteTemporaries.cpp - Temporaries as SSA values -----------------===//
//
// Upstream's mem2reg does not look into regions.
//
//===----------------------------------------------------------------------===//

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_PROMOTETEMPORARIESPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// Whether a value can be passed through the op by adding it to every yield.
static bool canCarryValue(Operation *op) {
  return isa<scf::ForOp, scf::WhileOp, scf::IfOp, scf::IndexSwitchOp,
             CriticalSectionOp>(op);
}

/// A copy of the op with one more result, which takes over its regions.
static Operation *addResult(Operation *op, Type type) {
  OperationState state(op->getLoc(), op->getName(), op->getOperands(),
                       op->getResultTypes(),
                       op->getAttrDictionary().getValue());
  state.addTypes(type);
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  Operation *wider = OpBuilder(op).create(state);
  op->replaceAllUsesWith(wider->getResults().drop_back());
  op->erase();
  return wider;
}

namespace {

class Promoter {
public:
  explicit Promoter(TemporaryVariableOp temporary)
      : temporary(temporary), type(temporary.getType().getValueType()) {}

  void run() {
    if (!survey())
      return;
    ImplicitLocOpBuilder builder(temporary.getLoc(), temporary);
    auto first = dyn_cast<AssignOp>(getUsers(temporary->getBlock()).front());
    rewrite(temporary->getBlock(), first ? nullptr : createZeros(builder));
    temporary.erase();
  }

private:
  /// With a static shape, none of the ops that it replaces can fail.
  bool survey() {
    if (!asTensorType(type).hasStaticShape() ||
        !getElementTypeOrSelf(type).isSignlessIntOrFloat())
      return false;
    Block *home = temporary->getBlock();
    for (Operation *user : temporary->getUsers()) {
      bool writes = isa<AssignOp, AssignAddOp, AssignSubOp>(user);
      if (!writes && !isa<ReadOp>(user) &&
          !(isa<DestroyTemporaryVariableOp>(user) && user->getBlock() == home))
        return false;
      for (Operation *op = user;; op = op->getParentOp()) {
        users[op->getBlock()].insert(op);
        if (op->getBlock() == home)
          break;
        Operation *parent = op->getParentOp();
        if (op->getParentRegion() == home->getParent() ||
            !op->getParentRegion()->hasOneBlock() || isa<SpawnOp>(parent) ||
            (writes && !canCarryValue(parent)))
          return false;
        if (writes)
          writers.insert(parent);
      }
    }
    return true;
  }

  SmallVector<Operation *> getUsers(Block *block) {
    auto sorted = llvm::to_vector(users[block]);
    llvm::sort(sorted, std::mem_fn(&Operation::isBeforeInBlock));
    return sorted;
  }

  Value createZeros(ImplicitLocOpBuilder &builder) const {
    Type element = getElementTypeOrSelf(type);
    Value zero =
        arith::ConstantOp::create(builder, builder.getZeroAttr(element));
    if (element == type)
      return zero;
    Value empty = tensor::EmptyOp::create(builder, type, ValueRange());
    return linalg::FillOp::create(builder, zero, empty).getResult(0);
  }

  template <typename FloatOp, typename IntegerOp>
  Value combine(Operation *update, Value current) const {
    ImplicitLocOpBuilder builder(update->getLoc(), update);
    if (isa<FloatType>(getElementTypeOrSelf(type)))
      return FloatOp::create(builder, current, update->getOperand(1));
    return IntegerOp::create(builder, current, update->getOperand(1));
  }

  /// Returns what the temporary holds at the end of the block.
  Value rewrite(Block *block, Value current) {
    for (Operation *op : getUsers(block)) {
      if (op->getNumRegions()) {
        current = rewriteRegions(op, current);
        continue;
      }
      if (isa<AssignOp>(op))
        current = op->getOperand(1);
      else if (isa<AssignAddOp>(op))
        current = combine<arith::AddFOp, arith::AddIOp>(op, current);
      else if (isa<AssignSubOp>(op))
        current = combine<arith::SubFOp, arith::SubIOp>(op, current);
      else
        op->getResult(0).replaceAllUsesWith(current);
      op->erase();
    }
    return current;
  }

  Value rewriteRegions(Operation *op, Value before) {
    bool writes = writers.contains(op), isLoop = isa<LoopLikeOpInterface>(op);
    for (Region &region : op->getRegions()) {
      if (region.empty() && writes) {
        OpBuilder builder(op);
        scf::IfOp::ensureTerminator(region, builder, op->getLoc());
      }
      for (Block &block : region) {
        Value after = rewrite(
            &block,
            writes && isLoop ? block.addArgument(type, op->getLoc()) : before);
        if (writes)
          block.back().insertOperands(block.back().getNumOperands(), after);
      }
    }
    if (!writes)
      return before;
    if (isLoop)
      op->insertOperands(op->getNumOperands(), before);
    writers.erase(op);
    return addResult(op, type)->getResults().back();
  }

  TemporaryVariableOp temporary;
  Type type;
  /// The ops of each block that use the temporary or contain a use.
  DenseMap<Block *, llvm::SmallSetVector<Operation *, 4>> users;
  /// The ops that contain a write.
  DenseSet<Operation *> writers;
};

struct PromoteTemporariesPass
    : dfops::impl::PromoteTemporariesPassBase<PromoteTemporariesPass> {
  void runOnOperation() override {
    SmallVector<TemporaryVariableOp> temporaries;
    getOperation().walk([&](TemporaryVariableOp op) {
      if (!op->use_empty())
        temporaries.push_back(op);
    });
    for (TemporaryVariableOp temporary : temporaries)
      Promoter(temporary).run();
  }
};

} // namespace
