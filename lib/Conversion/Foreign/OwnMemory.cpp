//===- OwnMemory.cpp - The program's own memrefs --------------------------===//

#include "../Support/Foreign.h"
#include "../Support/PassDetail.h"

#include "mlir/Interfaces/ViewLikeInterface.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_SEPARATEMEMORYPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

namespace {

/// What a function does with a buffer and its views.
struct Uses {
  SmallVector<Operation *> users;
  /// Whether it goes where this cannot follow, or where it may be freed.
  bool escapes = false;
  /// Whether C code sees it, and whether a task that may outlive a call does.
  bool reachesC = false, reachesTask = false;
};

/// Whether the op is in a member of a group that does not end within `home`.
bool outlivesHome(Operation *op, Region *home) {
  for (; home->isAncestor(op->getParentRegion()); op = op->getParentOp()) {
    auto spawn = dyn_cast<SpawnOp>(op);
    if (!spawn || !spawn.getGroup())
      continue;
    Region *group = spawn.getGroup().getParentRegion();
    if (!isa<BlockArgument>(spawn.getGroup()) ||
        !isa<TaskGroupOp>(group->getParentOp()) ||
        !home->isProperAncestor(group))
      return true;
  }
  return false;
}

class UseFinder {
public:
  explicit UseFinder(ModuleOp module) : symbols(module) {}

  Uses find(Value buffer) {
    Uses uses;
    follow(buffer, buffer.getParentRegion(), uses);
    return uses;
  }

private:
  void follow(Value view, Region *home, Uses &uses) {
    for (OpOperand &use : view.getUses()) {
      Operation *op = uses.users.emplace_back(use.getOwner());
      auto spawn = op->getParentOfType<SpawnOp>();
      uses.reachesTask |= spawn && home->isAncestor(spawn->getParentRegion());
      uses.escapes |= outlivesHome(op, home);
      if (isa<ViewLikeOpInterface>(op))
        follow(op->getResult(0), home, uses);
      else if (auto call = dyn_cast<func::CallOp>(op))
        followCall(call, use, uses);
      else if (isa<memref::ExtractAlignedPointerAsIndexOp>(op))
        uses.reachesC = true;
      else if (isa<memref::StoreOp>(op))
        uses.escapes |= use.getOperandNumber() == 0;
      else
        uses.escapes |=
            !isa<memref::MemRefDialect, vector::VectorDialect,
                 linalg::LinalgDialect, bufferization::BufferizationDialect>(
                op->getDialect()) ||
            op->hasTrait<OpTrait::IsTerminator>();
    }
  }

  void followCall(func::CallOp call, OpOperand &use, Uses &uses) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (callee.isExternal()) {
      uses.reachesC = true;
      // What DfOps makes a tensor of is copied at once.
      uses.escapes |= llvm::any_of(call.getResults(), [](Value result) {
        return isa<BaseMemRefType>(result.getType()) &&
               !llvm::all_of(result.getUsers(),
                             llvm::IsaPred<bufferization::ToTensorOp>);
      });
      return;
    }
    Value argument = callee.getArgument(use.getOperandNumber());
    // A recursive call finds this placeholder.
    if (ofArguments.try_emplace(argument, Uses{{}, true}).second) {
      Uses inner = find(argument);
      inner.escapes |= llvm::any_of(std::exchange(inner.users, {}),
                                    llvm::IsaPred<memref::DeallocOp>);
      ofArguments[argument] = inner;
    }
    const Uses &inner = ofArguments[argument];
    uses.escapes |= inner.escapes;
    uses.reachesC |= inner.reachesC;
    uses.reachesTask |= inner.reachesTask;
  }

  SymbolTable symbols;
  DenseMap<Value, Uses> ofArguments;
};

} // namespace

/// Looks through a cast that forgets the rank.
template <typename Cast>
static FailureOr<Value> getRankedSource(Operation *op) {
  Value source = op->getOperand(0);
  while (!cast<ShapedType>(source.getType()).hasRank()) {
    auto forgets = source.getDefiningOp<Cast>();
    if (!forgets)
      return emitError(op->getLoc())
             << "cannot copy between a tensor and a memref of unknown rank; "
                "cast it from a ranked one in this function";
    source = forgets.getSource();
  }
  return source;
}

static memref::AllocOp allocateLike(ImplicitLocOpBuilder &builder, Value value,
                                    Attribute space) {
  return memref::AllocOp::create(
      builder,
      isa<TensorType>(value.getType())
          ? tensor::getMixedSizes(builder, builder.getLoc(), value)
          : memref::getMixedSizes(builder, builder.getLoc(), value),
      getElementTypeOrSelf(value), space);
}

static void eraseWithCasts(Operation *op) {
  Operation *source = op->getOperand(0).getDefiningOp();
  op->erase();
  if (isa_and_nonnull<tensor::CastOp>(source) && source->use_empty() &&
      !cast<tensor::CastOp>(source).getType().hasRank())
    eraseWithCasts(source);
}

/// Replaces the op with a new buffer, which it returns.
static FailureOr<Value> copyToBuffer(bufferization::ToBufferOp op) {
  FailureOr<Value> source = getRankedSource<tensor::CastOp>(op);
  if (failed(source))
    return failure();
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto type = cast<BaseMemRefType>(op.getType());
  Value buffer = allocateLike(builder, *source, type.getMemorySpace());
  if (!memref::CastOp::areCastCompatible(buffer.getType(), type))
    return op.emitOpError("needs a layout that a dense buffer can have");
  bufferization::MaterializeInDestinationOp::create(builder, *source, buffer)
      .setWritable(true);
  op.replaceAllUsesWith(builder.createOrFold<memref::CastOp>(type, buffer));
  eraseWithCasts(op);
  return buffer;
}

/// Frees it where its uses are certainly over, if there is such a place.
static void freeAfterUse(Value buffer, const Uses &uses) {
  if (uses.escapes || uses.reachesTask ||
      llvm::any_of(uses.users, llvm::IsaPred<memref::DeallocOp>))
    return;
  Block *block = buffer.getParentBlock();
  auto freeBefore = [&](Operation *op) {
    OpBuilder builder(op);
    memref::DeallocOp::create(builder, buffer.getLoc(), buffer);
  };
  Operation *last = buffer.getDefiningOp();
  for (Operation *user : uses.users) {
    Operation *outer = block->findAncestorOpInBlock(*user);
    // An address is a number, which any later op may use.
    if (outer && isa<memref::ExtractAlignedPointerAsIndexOp>(user))
      outer = block->hasNoSuccessors() ? block->back().getPrevNode() : nullptr;
    if (!outer || outer == &block->back()) {
      last = nullptr;
      break;
    }
    last = last->isBeforeInBlock(outer) ? outer : last;
  }
  // A result of the last user may be a view, which is copied next.
  while (last && isa<bufferization::ToTensorOp>(last->getNextNode()))
    last = last->getNextNode();
  if (last)
    return freeBefore(last->getNextNode());
  if (block->isEntryBlock())
    for (Block &other : *block->getParent())
      if (isa<func::ReturnOp, scf::YieldOp>(other.back()))
        freeBefore(&other.back());
}

static LogicalResult copyToTensor(bufferization::ToTensorOp op) {
  FailureOr<Value> source = getRankedSource<memref::CastOp>(op);
  if (failed(source))
    return failure();
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value counted = allocateLike(builder, *source, {});
  memref::CopyOp::create(builder, *source, counted);
  Value tensor = bufferization::ToTensorOp::create(
      builder, memref::getTensorTypeFromMemRefType(counted.getType()), counted,
      /*restrict=*/true, /*writable=*/true);
  op.replaceAllUsesWith(
      builder.createOrFold<tensor::CastOp>(op.getType(), tensor));
  op.erase();
  return success();
}

/// The region that an error leaves first.
static Region *getErrorScope(Operation *op) {
  while (!isa<TryOp, SpawnOp, ParallelOp, func::FuncOp>(op->getParentOp()) &&
         !isElementOp(op->getParentOp()))
    op = op->getParentOp();
  return op->getParentRegion();
}

/// Lets an error free the buffer, if it is known when the program has.
static void freeOnError(memref::AllocOp alloc, const Uses &uses) {
  auto deallocs =
      llvm::filter_to_vector(uses.users, llvm::IsaPred<memref::DeallocOp>);
  Region *scope = getErrorScope(alloc);
  auto isOwn = [&](Operation *op) { return getErrorScope(op) == scope; };
  // Then C cannot have freed it on any path.
  auto isCertain = [&](Operation *op) {
    return op->getBlock() == alloc->getBlock();
  };
  if (uses.escapes || deallocs.empty() || isElementOp(scope->getParentOp()) ||
      !llvm::all_of(deallocs, isOwn) ||
      (uses.reachesC && llvm::none_of(deallocs, isCertain)))
    return;
  ImplicitLocOpBuilder builder(alloc.getLoc(), alloc->getNextNode());
  Value allocation = rt::AllocationOp::create(
      builder, builder.getType<rt::AllocationType>(), alloc);
  for (Operation *dealloc : deallocs) {
    builder.setInsertionPoint(dealloc);
    rt::MoveOp::create(builder, allocation);
  }
}

template <typename Op>
static SmallVector<Op> collect(ModuleOp module) {
  SmallVector<Op> ops;
  module.walk([&](Op op) { ops.push_back(op); });
  return ops;
}

namespace {

struct SeparateMemoryPass
    : dfops::impl::SeparateMemoryPassBase<SeparateMemoryPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!module->hasAttr(kOpenAttr))
      return markAllAnalysesPreserved();
    SmallVector<Value> copies;
    for (auto op : collect<bufferization::ToBufferOp>(module)) {
      FailureOr<Value> buffer = copyToBuffer(op);
      if (failed(buffer))
        return signalPassFailure();
      copies.push_back(*buffer);
    }
    UseFinder finder(module);
    for (Value buffer : copies)
      freeAfterUse(buffer, finder.find(buffer));
    addOwnSpace(module);
    for (auto alloc : collect<memref::AllocOp>(module))
      if (canFailAt(alloc))
        freeOnError(alloc, finder.find(alloc));
    for (auto op : collect<bufferization::ToTensorOp>(module))
      if (failed(copyToTensor(op)))
        return signalPassFailure();
  }
};

} // namespace
