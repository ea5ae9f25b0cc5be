//===- Polls.cpp - Seeing cancellation and a full stack -------------------===//

#include "Lowering.h"

#include "../Support/GpuKernels.h"
#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Transforms/Upstream/Sound.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace mlir::dfops;

/// A poll keeps a loop from being vectorised, so pure inner loops run this many
/// rounds between two.
static constexpr int64_t kRoundsPerPoll = 4096;

void dfops::insertPoll(Block *block, bool observe, Value isDeferred) {
  RuntimeBuilder builder(&block->front());
  if (isDeferred)
    builder.setInsertionPointAfterValue(isDeferred);
  if (isKernel(block->front().getParentOfType<func::FuncOp>()))
    return void(builder.call(DFOPS_RUNTIME(dfopsDevicePoll), {}));
  bool counts =
      isa<scf::ForOp, scf::ParallelOp, scf::ForallOp>(block->getParentOp());
  if (observe)
    builder.call(
        DFOPS_RUNTIME(dfopsStep),
        {builder.text(""), builder.null(builder.getPointerType()),
         builder.constant(counts ? DFOPS_STEP_POLL : DFOPS_STEP_SPIN)});
  Value address =
      builder.fieldAddress(builder.task(), offsetof(DfOpsTask, cancelled));
  Value status = builder.loadAtomic(builder.getI32Type(), address,
                                    LLVM::AtomicOrdering::monotonic);
  if (isDeferred)
    status = arith::SelectOp::create(builder, isDeferred,
                                     builder.constant(DFOPS_OK, 32), status);
  builder.ifRarely(arith::CmpIOp::create(builder, arith::CmpIPredicate::ne,
                                         status, builder.constant(0, 32)),
                   [&] { builder.call(DFOPS_RUNTIME(dfopsPoll), {}); });
}

static void checkStack(func::FuncOp function) {
  RuntimeBuilder builder(&function.front().front());
  builder.setLoc(function.getLoc());
  Value probe =
      LLVM::AllocaOp::create(builder, builder.getPointerType(),
                             builder.getI8Type(), builder.constant(1));
  builder.requireStack(probe, nullptr,
                       "calls are nested too deeply for the task's stack");
}

/// Whether each round is a few instructions with no effect on shared state.
static bool isPureInnerLoop(scf::ForOp loop) {
  return !loop.getBody()
              ->walk([](Operation *op) {
                bool isHeavy = isa<LoopLikeOpInterface, CallOpInterface,
                                   linalg::LinalgOp, rt::CallOp>(op) ||
                               isa<DfOpsDialect>(op->getDialect());
                return isHeavy ? WalkResult::interrupt()
                               : WalkResult::advance();
              })
              .wasInterrupted();
}

/// Runs the loop in strips, from a new loop around it. Returns that one's body.
static Block *stripMine(scf::ForOp loop, int64_t stripLength) {
  RuntimeBuilder builder(loop);
  Value end = loop.getUpperBound();
  Value length = arith::ConstantOp::create(
      builder, builder.getIntegerAttr(end.getType(), stripLength));
  SmallVector<Value> initial = {loop.getLowerBound()};
  llvm::append_range(initial, loop.getInitArgs());
  auto less = loop.getUnsignedCmp() ? arith::CmpIPredicate::ult
                                    : arith::CmpIPredicate::slt;
  auto outer = scf::WhileOp::create(
      builder, ValueRange(initial).getTypes(), initial,
      [&](OpBuilder &inner, Location loc, ValueRange state) {
        scf::ConditionOp::create(
            inner, loc,
            arith::CmpIOp::create(inner, loc, less, state.front(), end), state);
      },
      nullptr);
  loop->replaceAllUsesWith(outer.getResults().drop_front());

  Block *body = outer.getAfterBody();
  builder.setInsertionPointToEnd(body);
  Value start = body->getArgument(0);
  Value isLast =
      arith::CmpIOp::create(builder, arith::CmpIPredicate::ule,
                            arith::SubIOp::create(builder, end, start), length);
  SmallVector<Value> next = {arith::SelectOp::create(
      builder, isLast, end, arith::AddIOp::create(builder, start, length))};
  llvm::append_range(next, loop.getResults());
  loop->moveBefore(scf::YieldOp::create(builder, next));
  loop.setLowerBound(start);
  loop.setUpperBound(next.front());
  loop.getInitArgsMutable().assign(body->getArguments().drop_front());
  return body;
}

/// The block that must poll for the loop, or null.
static Block *prepareToPoll(scf::ForOp loop) {
  std::optional<int64_t> step = getConstantIntValue(loop.getStep());
  Type type = loop.getStep().getType();
  if (!isPureInnerLoop(loop) || !step || *step < 1 || *step > kRoundsPerPoll)
    return loop.getBody();
  std::optional<APInt> rounds = loop.getStaticTripCount();
  bool isShort =
      (rounds && rounds->ule(kRoundsPerPoll) && !isMiscountedLoop(loop)) ||
      (!type.isIndex() && type.getIntOrFloatBitWidth() < 32);
  return isShort ? nullptr : stripMine(loop, *step * kRoundsPerPoll);
}

/// Every cycle of branches that can run has an edge that goes back in this
/// order of blocks, and nothing else has.
static void pollBranchLoops(Region &region, bool observe) {
  if (region.empty() || region.hasOneBlock())
    return;
  DenseSet<Block *> seen, polled;
  for (Block *block :
       llvm::ReversePostOrderTraversal<Block *>(&region.front())) {
    seen.insert(block);
    for (Block *successor : block->getSuccessors())
      if (seen.contains(successor) && polled.insert(successor).second)
        insertPoll(successor, observe);
  }
}

/// Whether the op computes an element in what will be a GPU kernel, which the
/// host cannot cancel.
static bool isInGpuElement(Operation *op) {
  for (; op; op = op->getParentOp())
    if (isElementOp(op) && getGpu(op))
      return true;
  return false;
}

void dfops::insertPolls(func::FuncOp function, bool observe) {
  if (function->hasAttr(kThunkAttr))
    return;
  bool makesCalls = false;
  function.walk([&](Operation *op) {
    makesCalls |= isa<func::CallOp>(op);
    if (op->getNumRegions() == 0 || isInGpuElement(op) ||
        (op != function && !canFailAt(op)))
      return;
    for (Region &region : op->getRegions())
      pollBranchLoops(region, observe);
    auto loop = dyn_cast<scf::ForOp>(op);
    if (Block *body = loop ? prepareToPoll(loop) : nullptr)
      insertPoll(body, observe);
    else if (isa<scf::WhileOp, scf::ParallelOp, scf::ForallOp>(op))
      insertPoll(&op->getRegion(0).front(), observe);
  });
  if (makesCalls)
    checkStack(function);
}
