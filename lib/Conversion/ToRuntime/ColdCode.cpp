//===- ColdCode.cpp - Code that is not worth optimising -------------------===//

#include "ColdCode.h"

#include "../Support/RuntimeBuilder.h"

#include "DfOps/Analysis/Facts/Ownership.h"

#include "../Support/GpuKernels.h"
#include "DfOps/Analysis/Facts/Placement.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_OUTLINEKERNELSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static constexpr size_t kLargeProgramOps = 2000;
static constexpr size_t kOpsPerPiece = 250;
/// A kernel with this many iterations takes longer to optimise than to run
/// often.
static constexpr int64_t kTinyKernelIterations = 1024;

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

/// Values that are cheaper to make again than to pass.
static bool isRemade(Value value) {
  Operation *op = value.getDefiningOp();
  return op && op->getNumOperands() == 0 && op->getNumRegions() == 0 &&
         isPure(op) && !isa<linalg::IndexOp>(op);
}

/// Moves consecutive ops into a new function, which is in no module yet, and
/// puts a call without a callee in their place.
static std::pair<func::FuncOp, func::CallOp>
outline(ArrayRef<Operation *> ops, function_ref<bool(Value)> remake) {
  RuntimeBuilder outside(ops.back()->getNextNode());
  outside.setLoc(ops.front()->getLoc());
  auto function = func::FuncOp::create(outside.getLoc(), "",
                                       outside.getFunctionType({}, {}));
  function.setPrivate();
  Block *body = function.addEntryBlock();
  for (Operation *op : ops)
    op->moveBefore(body, body->end());
  auto isOutside = [&](OpOperand &use) {
    return !function->isAncestor(use.getOwner());
  };

  auto inside = OpBuilder::atBlockBegin(body);
  SmallVector<Value> arguments, results;
  IRMapping captured;
  for (Operation *op : ops) {
    op->walk([&](Operation *user) {
      for (OpOperand &use : user->getOpOperands()) {
        Value value = use.get();
        if (function.getBody().isAncestor(value.getParentRegion()))
          continue;
        if (!captured.contains(value) && remake(value))
          inside.clone(*value.getDefiningOp(), captured);
        else if (!captured.contains(value))
          captured.map(arguments.emplace_back(value),
                       body->addArgument(value.getType(), value.getLoc()));
        use.set(captured.lookup(value));
      }
    });
    for (Value result : op->getResults()) {
      if (llvm::none_of(result.getUses(), isOutside))
        continue;
      if (remake(result))
        result.replaceUsesWithIf(outside.clone(*op)->getResult(0), isOutside);
      else
        results.push_back(result);
    }
  }
  inside.setInsertionPointToEnd(body);
  func::ReturnOp::create(inside, ops.back()->getLoc(), results);
  function.setType(inside.getFunctionType(body->getArgumentTypes(),
                                          ValueRange(results).getTypes()));
  auto call = func::CallOp::create(outside, function, arguments);
  for (auto [result, returned] : llvm::zip_equal(results, call.getResults()))
    result.replaceUsesWithIf(returned, isOutside);
  return {function, call};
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
    auto [function, call] = outline(ops, isRemade);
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

bool dfops::splitLargeProgram(ModuleOp module) {
  if (countOps(module) < kLargeProgramOps)
    return false;
  Splitter splitter(module);
  for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>()))
    splitter.split(function);
  return true;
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
    if (!isCold(cast<func::FuncOp>(hot[i])))
      for (const SymbolTable::SymbolUse &use :
           SymbolTable::getSymbolUses(hot[i]).value_or(
               SymbolTable::UseRange({})))
        hot.insert(symbols.lookup(use.getSymbolRef().getLeafReference()));
  for (auto function : module.getOps<func::FuncOp>())
    if (!hot.contains(function) && !isKernel(function))
      markCold(function);
}

namespace {

struct OutlineKernelsPass
    : dfops::impl::OutlineKernelsPassBase<OutlineKernelsPass> {
  void runOnOperation() override {
    SmallVector<linalg::LinalgOp> ops;
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (isCold(function))
        function.walk([&](linalg::LinalgOp op) { ops.push_back(op); });

    DenseMap<llvm::hash_code, SmallVector<func::FuncOp, 1>> kernels;
    for (auto [number, op] : llvm::enumerate(ops)) {
      bool isTiny =
          !op.hasDynamicShape() &&
          llvm::product_of(op.getStaticLoopRanges()) <= kTinyKernelIterations;
      // Passing floats lets more ops share a kernel, and hides nothing from
      // LLVM.
      auto [kernel, call] = outline(op.getOperation(), [](Value value) {
        return isRemade(value) && !isa<FloatType>(value.getType());
      });
      SmallVector<func::FuncOp, 1> &alike = kernels[hash(kernel)];
      auto *same =
          llvm::find_if(alike, [&, &kernel = kernel](func::FuncOp other) {
            return OperationEquivalence::isRegionEquivalentTo(
                &kernel.getBody(), &other.getBody(),
                OperationEquivalence::IgnoreLocations);
          });
      if (same != alike.end()) {
        call.setCallee(same->getName());
        kernel.erase();
        continue;
      }
      kernel.setName("kernel." + std::to_string(number));
      if (isTiny)
        markCold(kernel);
      call.setCallee(kernel.getName());
      getOperation().push_back(alike.emplace_back(kernel));
    }
  }

  static llvm::hash_code hash(func::FuncOp kernel) {
    llvm::hash_code code(0);
    kernel.walk([&](Operation *op) {
      auto hashType = [](Value value) { return hash_value(value.getType()); };
      code =
          llvm::hash_combine(code, OperationEquivalence::computeHash(
                                       op, hashType, hashType,
                                       OperationEquivalence::IgnoreLocations));
    });
    return code;
  }
};

} // namespace
