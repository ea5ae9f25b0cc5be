//===- BodyTraits.cpp - How deep and how long the body of a task runs -----===//

#include "ColdCode.h"
#include "Lowering.h"

#include "DfOps/Dialect/DfOps/Families/Tables.h"
#include "DfOps/Transforms/Passes.h"
#include "DfOps/Transforms/Placement/Travel.h"

using namespace mlir;
using namespace mlir::dfops;

/// More than a frame needs for any op. Cold code spills every value.
static constexpr int64_t kBytesPerOp = 64, kBytesPerColdOp = 256,
                         kBytesPerCase = 1024;
/// A tensor of at most this size is quick to compute, and may be on the stack.
static constexpr int64_t kSmallTensorBytes = 16 << 10;

namespace {

/// Of a function or a task's body, with all that it calls.
struct Needs {
  /// Returns whether they have changed.
  bool addCallee(const Needs &callee) {
    auto before = std::tuple(calledBytes, runsLong, leavesDfOps, locks, pins);
    calledBytes = std::max(
        calledBytes, std::min<int64_t>(callee.getBytes(), DFOPS_SHALLOW_BYTES));
    runsLong |= callee.runsLong;
    leavesDfOps |= callee.leavesDfOps;
    locks |= callee.locks;
    pins |= callee.pins;
    return before !=
           std::tuple(calledBytes, runsLong, leavesDfOps, locks, pins);
  }
  int64_t getBytes() const { return frameBytes + calledBytes; }

  int64_t getTraits() const {
    if (leavesDfOps)
      return 0;
    bool isShallow = getBytes() < DFOPS_SHALLOW_BYTES;
    // Recursion under a lock does not poll.
    bool isPrompt = !runsLong && (isShallow || !locks);
    return isShallow * DFOPS_SHALLOW | isPrompt * DFOPS_PROMPT |
           (isShallow && isPrompt && !pins) * DFOPS_MOVABLE;
  }

  int64_t frameBytes = 0, calledBytes = 0;
  bool runsLong = false, leavesDfOps = false, locks = false, pins = false;
};

} // namespace

static bool leavesDfOps(Operation *op) {
  static constexpr StringLiteral kKnown[] = {
      "arith", "bufferization", "builtin", "cf",     "complex",
      "dfops", "dfops_rt",      "func",    "index",  "linalg",
      "math",  "memref",        "scf",     "tensor", "ub"};
  // Text goes to the host's sink, or comes from a file.
  return !llvm::is_contained(kKnown, op->getName().getDialectNamespace()) ||
         isa<PrintOp, TableLoadOp, memref::AllocaOp>(op);
}

/// Whether other tasks may get an address in the frames: of a scope, or of a
/// request that they serve. That is assumed of all ops but a few.
static bool pinsFrames(Operation *op) {
  if (op->hasAttr(kDestinationAttr) ||
      llvm::any_of(op->getOperandTypes(), isLinearType))
    return true;
  if (!isa<DfOpsDialect, rt::RtDialect>(op->getDialect()) ||
      isa<AwaitOp, FulfillOp, HandleOpInterface, PromiseOp, SleepOp, YieldOp,
          rt::CheckOp>(op))
    return false;
  bool usesVariable =
      isa<ResourceOpInterface>(op) && isa<VarType>(op->getOperand(0).getType());
  return op->getNumRegions() > 0 || !(usesVariable || isPure(op));
}

static void addOp(Operation *op, int64_t bytesPerOp, Needs &needs) {
  needs.frameBytes += bytesPerOp * (1 + op->getNumResults());
  // A product packs a panel on the stack.
  if (auto kernel = dyn_cast<linalg::LinalgOp>(op);
      kernel && kernel.getNumReductionLoops() > 0 && !isTiny(kernel))
    needs.frameBytes += DFOPS_SHALLOW_BYTES;
  if (auto select = dyn_cast<SelectOp>(op))
    needs.frameBytes += kBytesPerCase * int64_t(select.getCases().size());
  needs.leavesDfOps |= leavesDfOps(op);
  needs.pins |= pinsFrames(op);
  needs.locks |= does(op, Access::Acquires) ||
                 llvm::any_of(op->getOperandTypes(), isLockType);
  bool onlyPassesOn =
      isa<rt::CallOp, EnqueueOp, DequeueOp, ReadOp, AssignOp>(op);
  for (Value value :
       llvm::concat<Value>(SmallVector<Value>(op->getOperands()),
                           SmallVector<Value>(op->getResults()))) {
    auto shaped = dyn_cast<ShapedType>(value.getType());
    if (!shaped || (onlyPassesOn && !shaped.hasRank()))
      continue;
    int64_t stride = std::max<int64_t>(
        getLayoutBytes(shaped.getElementType()).value_or(1), 1);
    if (!shaped.hasStaticShape() ||
        shaped.getNumElements() > kSmallTensorBytes / stride)
      needs.runsLong = true;
    else if (value.getDefiningOp() == op)
      needs.frameBytes += shaped.getNumElements() * stride;
  }
}

void dfops::markBodyTraits(ModuleOp module, bool mayBeCold) {
  auto isBody = [](Operation *op) {
    return isa<SpawnOp, ParallelOp, func::FuncOp>(op);
  };
  SmallVector<Operation *> bodies;
  module.walk([&](Operation *op) {
    if (!isBody(op))
      return;
    op->removeDiscardableAttr(kBodyTraitsAttr);
    bodies.push_back(op);
  });
  // A GPU's driver is foreign code, and any op may call it.
  if (module->hasAttr(kNumGpusAttr) ||
      llvm::all_of(bodies, llvm::IsaPred<func::FuncOp>))
    return;

  SymbolTable symbols(module);
  DenseMap<Operation *, Needs> needs;
  DenseMap<Operation *, SetVector<Operation *>> callers;
  for (Operation *body : bodies) {
    Needs &own = needs[body];
    own.leavesDfOps = body->getRegion(0).empty();
    body->getRegion(0).walk<WalkOrder::PreOrder>([&](Operation *op) {
      addOp(op, mayBeCold ? kBytesPerColdOp : kBytesPerOp, own);
      if (auto call = dyn_cast<func::CallOp>(op))
        callers[symbols.lookup(call.getCallee())].insert(body);
      return isBody(op) ? WalkResult::skip() : WalkResult::advance();
    });
  }
  // Recursion goes round until its bytes reach the limit.
  for (SetVector<Operation *> changed(llvm::from_range, bodies);
       !changed.empty();) {
    Operation *callee = changed.pop_back_val();
    for (Operation *caller : callers[callee])
      if (needs[caller].addCallee(needs.lookup(callee)))
        changed.insert(caller);
  }
  for (Operation *body : bodies)
    if (!isa<func::FuncOp>(body))
      body->setAttr(kBodyTraitsAttr,
                    Builder(body).getI64IntegerAttr(needs[body].getTraits()));
}
