//===- CountReferences.cpp - Release each buffer after its last use -------===//
//
// An *owner* is a value that holds one reference: the result of a call or
// select, or the argument of a block other than the entry. A view keeps its
// owner alive. All else (function arguments, constants, stack buffers) is
// borrowed.
//
//===----------------------------------------------------------------------===//

#include "../Support/Foreign.h"
#include "../Support/RuntimeBuilder.h"

#include "mlir/Interfaces/ViewLikeInterface.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_COUNTREFERENCESPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static bool isCounted(Value value) {
  return isa<MemRefType, rt::ObjectType>(value.getType()) &&
         !isOwnMemory(value.getType());
}

/// The owner that keeps a value alive, or null if it is borrowed.
static Value getOwner(Value value) {
  Operation *op = value.getDefiningOp();
  // Inline code reaches into a resource by its address.
  if (isa<LLVM::LLVMPointerType>(value.getType()) &&
      isa_and_nonnull<LLVM::GEPOp, UnrealizedConversionCastOp>(op) &&
      op->getNumOperands() > 0)
    return getOwner(op->getOperand(0));
  if (!isCounted(value))
    return nullptr;
  if (isa_and_nonnull<rt::ViewOp, ViewLikeOpInterface>(op))
    return getOwner(op->getOperand(0));
  bool owns = op ? isa<rt::CallOp, func::CallOp, arith::SelectOp>(op)
                 : !value.getParentBlock()->isEntryBlock();
  return owns ? value : nullptr;
}

namespace {

class ReferenceCounter {
public:
  explicit ReferenceCounter(func::FuncOp function) : function(function) {}

  void run() {
    computeLiveness();
    for (Block *block :
         llvm::to_vector(llvm::make_pointer_range(function.getBody())))
      visit(block);
  }

private:
  using Owners = llvm::SmallSetVector<Value, 8>;

  void computeLiveness() {
    llvm::MapVector<Value, SmallVector<Block *, 4>> users;
    function.walk([&](Operation *op) {
      for (Value operand : op->getOperands())
        if (Value owner = getOwner(operand))
          users[owner].push_back(
              function.getBody().findAncestorBlockInRegion(*op->getBlock()));
    });
    for (auto &[owner, worklist] : users) {
      while (!worklist.empty()) {
        Block *block = worklist.pop_back_val();
        SmallVector<Value, 4> &live = liveIn[block];
        if (block == owner.getParentBlock() ||
            (!live.empty() && live.back() == owner))
          continue;
        live.push_back(owner);
        llvm::append_range(worklist, block->getPredecessors());
      }
    }
  }

  /// Hands a reference to each counted value to somebody else: the owner's own
  /// if it is `dying`, from which it is then removed, or else a new one.
  static void giveAway(RuntimeBuilder &builder, ValueRange values,
                       Owners &dying) {
    for (Value value : llvm::make_filter_range(values, isCounted))
      if (Value owner = getOwner(value); !owner || !dying.remove(owner))
        rt::RetainOp::create(builder, value);
  }

  static void release(RuntimeBuilder &builder, const Owners &dying) {
    for (Value owner : dying)
      rt::ReleaseOp::create(builder, owner);
  }

  /// Adds the owners among `values` to `live`, and returns those that are new.
  static Owners addUses(ValueRange values, Owners &live) {
    Owners lastUses;
    for (Value value : values)
      if (Value owner = getOwner(value); owner && live.insert(owner))
        lastUses.insert(owner);
    return lastUses;
  }

  void visit(Block *block) {
    Operation *terminator = block->getTerminator();
    SmallVector<Operation *> ops =
        llvm::to_vector(llvm::make_pointer_range(block->without_terminator()));
    Owners live;
    for (Block *successor : block->getSuccessors())
      live.insert_range(liveIn[successor]);
    addUses(terminator->getOperands(), live);
    if (auto branch = dyn_cast<BranchOpInterface>(terminator)) {
      for (unsigned i = 0; i < branch->getNumSuccessors(); ++i)
        visitEdge(branch, i, live);
    } else {
      RuntimeBuilder builder(terminator);
      Owners dying = live;
      giveAway(builder, terminator->getOperands(), dying);
      // The mutex of a returned lock, which being held keeps alive.
      release(builder, dying);
    }

    auto getUnused = [&](ValueRange defined) {
      Owners unused;
      for (Value value : defined)
        if (getOwner(value) == value && !live.contains(value))
          unused.insert(value);
      return unused;
    };
    for (Operation *op : llvm::reverse(ops)) {
      RuntimeBuilder builder(op);
      Owners unused = getUnused(op->getResults());
      Owners dying = addUses(op->getOperands(), live);
      // Only an op that is lowered to LLVM as a whole still has a region.
      visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
        dying.insert_range(addUses(use->get(), live));
      });
      if (auto call = dyn_cast<rt::CallOp>(op);
          call && call.getConsumesTensor())
        giveAway(builder, call.getArguments().back(), dying);
      builder.setInsertionPointAfter(op);
      if (isa<arith::SelectOp>(op) && isCounted(op->getResult(0)))
        rt::RetainOp::create(builder, op->getResult(0));
      release(builder, dying);
      release(builder, unused);
    }
    RuntimeBuilder builder(&block->front());
    release(builder, getUnused(block->getArguments()));
  }

  void visitEdge(BranchOpInterface branch, unsigned index, const Owners &live) {
    Block *successor = branch->getSuccessor(index);
    SuccessorOperands operands = branch.getSuccessorOperands(index);
    SmallVector<Value> forwarded = operands.getForwardedOperands();
    Owners dying = live;
    const auto &survivors = liveIn[successor];
    llvm::SmallDenseSet<Value, 8> surviving(survivors.begin(), survivors.end());
    dying.remove_if([&](Value owner) { return surviving.contains(owner); });

    if (llvm::none_of(forwarded, isCounted))
      return branch->setSuccessor(getReleaseChain(branch, dying, successor),
                                  index);
    RuntimeBuilder builder(branch);
    Block *edge = builder.createBlock(successor);
    giveAway(builder, forwarded, dying);
    release(builder, dying);
    cf::BranchOp::create(builder, successor, forwarded);
    operands.erase(0, forwarded.size());
    branch->setSuccessor(edge, index);
  }

  /// Blocks that each release one owner on the way to `successor`. Edges share
  /// them, or a run of fallible ops would need a quadratic amount of code.
  Block *getReleaseChain(Operation *branch, const Owners &dying,
                         Block *successor) {
    Block *next = successor;
    for (Value owner : dying) {
      Block *&link = chains[{next, owner}];
      if (!link) {
        RuntimeBuilder builder(branch);
        link = builder.createBlock(
            next, next->getArgumentTypes(),
            SmallVector<Location>(next->getNumArguments(), branch->getLoc()));
        rt::ReleaseOp::create(builder, owner);
        cf::BranchOp::create(builder, next, link->getArguments());
      }
      next = link;
    }
    return next;
  }

  func::FuncOp function;
  DenseMap<Block *, SmallVector<Value, 4>> liveIn;
  DenseMap<std::pair<Block *, Value>, Block *> chains;
};

struct CountReferencesPass
    : dfops::impl::CountReferencesPassBase<CountReferencesPass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      ReferenceCounter(function).run();
  }
};

} // namespace
