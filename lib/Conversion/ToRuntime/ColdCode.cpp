//===- ColdCode.cpp - Code that is not worth optimising -------------------===//

#include "ColdCode.h"

#include "../Support/RuntimeBuilder.h"

#include "DfOps/Analysis/Facts/Ownership.h"
#include "DfOps/Transforms/Calls/OutlineOps.h"

#include "../Support/GpuKernels.h"
#include "DfOps/Analysis/Facts/Placement.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::dfops;

static constexpr size_t kLargeProgramOps = 2000;
static constexpr size_t kOpsPerPiece = 250;

static size_t countOps(Operation *root) {
  size_t count = 0;
  root->walk([&](Operation *) { ++count; });
  return count;
}

static bool isLoop(Operation *op) {
  return isa<LoopLikeOpInterface, ParallelOp>(op);
}

static bool isInKernel(Block *block) {
  auto parallel = block->front().getParentOfType<ParallelOp>();
  return parallel && getGpu(parallel);
}

/// Whether it makes or frees memory that lasts as long as its function runs.
static bool isTiedToFrame(Operation *root) {
  auto find = [](Operation *op) {
    auto move = dyn_cast<rt::MoveOp>(op);
    return WalkResult(
        failure(isa<memref::AllocaOp, LLVM::AllocaOp, LLVM::StackSaveOp,
                    LLVM::StackRestoreOp, rt::AllocationOp, DetachOp>(op) ||
                (isa<SpawnOp>(op) &&
                 llvm::any_of(op->getUsers(), llvm::IsaPred<DetachOp>)) ||
                (move && isa<rt::AllocationType>(move.getValue().getType()))));
  };
  return root->walk(find).wasInterrupted();
}

namespace {

class Splitter {
public:
  explicit Splitter(ModuleOp module) : symbols(module), ownership(module) {}

  void split(func::FuncOp function) {
    SmallVector<Operation *> loops;
    function.walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isLoop(op) && mayMove(op))
        loops.push_back(op);
      return isLoop(op) || isElementOp(op) ? WalkResult::skip()
                                           : WalkResult::advance();
    });
    SmallVector<Block *> blocks;
    function.walk([&](Block *block) { blocks.push_back(block); });
    for (Operation *loop : loops)
      moveToFunction(loop);
    for (Block *block : blocks)
      if (!isElementOp(block->getParentOp()) && !isInKernel(block))
        split(*block);
  }

private:
  /// Whether a call in the op's place would own its linear values as it does.
  bool mayMove(Operation *op) const {
    if (isTiedToFrame(op))
      return false;
    auto isSelected = [](Value value) {
      return isLinearType(value.getType()) &&
             value.getDefiningOp<arith::SelectOp>();
    };
    if (llvm::any_of(op->getOperands(), isSelected) ||
        llvm::any_of(op->getResults(), isSelected))
      return false;
    for (Region &region : op->getRegions())
      for (Value value : getCapturedLinearValues(region))
        if (isSelected(value) ||
            (!isa<SpawnOp>(op) && (!isa<TempType>(value.getType()) ||
                                   ownership.isConsumedIn(value, region))))
          return false;
    return !op->walk([&](RethrowOp rethrow) {
                return WalkResult(
                    success(op->isAncestor(rethrow.getCatcher())));
              }).wasInterrupted();
  }

  func::FuncOp moveToFunction(ArrayRef<Operation *> ops) {
    auto [function, call] = outlineOps(ops, isRemade);
    function.setName("piece_" + std::to_string(numPieces++));
    call.setCallee(symbols.insert(function));
    return function;
  }

  void split(Block &block) {
    SmallVector<SmallVector<Operation *>> pieces(1);
    size_t size = 0, total = 0;
    for (Operation &op : block.without_terminator()) {
      bool stays = isLoop(&op) || !mayMove(&op);
      if (stays || size >= kOpsPerPiece) {
        pieces.emplace_back();
        size = 0;
      }
      if (stays)
        continue;
      pieces.back().push_back(&op);
      size += countOps(&op);
      total += countOps(&op);
    }
    if (total < 2 * kOpsPerPiece)
      return;
    for (ArrayRef<Operation *> piece : pieces)
      if (!piece.empty())
        markCold(moveToFunction(piece));
  }

  SymbolTable symbols;
  Ownership ownership;
  size_t numPieces = 0;
};

} // namespace

bool dfops::isLargeProgram(ModuleOp module) {
  return countOps(module) >= kLargeProgramOps;
}

void dfops::splitLargeProgram(ModuleOp module) {
  Splitter splitter(module);
  for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>()))
    splitter.split(function);
}

void dfops::markColdFunctions(ModuleOp module) {
  SymbolTable symbols(module);
  SetVector<Operation *> hot;
  module.walk([&](Operation *op) {
    auto call = dyn_cast<rt::CallOp>(op);
    if (isLoop(op) || op->getNumSuccessors() > 0 ||
        (call && call.getCallee() == DFOPS_RUNTIME(dfopsParallel).name))
      hot.insert(op->getParentOfType<func::FuncOp>());
  });
  for (size_t i = 0; i < hot.size(); ++i)
    if (auto function = dyn_cast_or_null<func::FuncOp>(hot[i]);
        function && !isCold(function))
      for (const SymbolTable::SymbolUse &use :
           SymbolTable::getSymbolUses(hot[i]).value_or(
               SymbolTable::UseRange({})))
        hot.insert(symbols.lookup(use.getSymbolRef().getLeafReference()));
  for (auto function : module.getOps<func::FuncOp>())
    if (!hot.contains(function) && !isKernel(function) &&
        !function.isExternal())
      markCold(function);
}
