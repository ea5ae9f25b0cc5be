//===- CheckLowerable.cpp - Refuse what the back end cannot compile -------===//

#include "../Support/RuntimeBuilder.h"

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKLOWERABLEPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// The size of the largest constant, which the compiler spells out in memory.
static constexpr int64_t kMaxConstantBytes = int64_t(1) << 31;

static bool isSupportedOp(Operation *op) {
  return isa_and_nonnull<DfOpsDialect, func::FuncDialect, arith::ArithDialect,
                         math::MathDialect, scf::SCFDialect,
                         cf::ControlFlowDialect, tensor::TensorDialect,
                         linalg::LinalgDialect, affine::AffineDialect,
                         index::IndexDialect, ub::UBDialect>(
             op->getDialect()) &&
         !isa<func::CallIndirectOp, func::ConstantOp>(op);
}

static bool isSupportedType(Type type) {
  if (auto task = dyn_cast<TaskType>(type))
    return llvm::all_of(task.getResultTypes(), isSupportedType);
  return isValueType(type) || isa<DfOpsDialect>(type.getDialect());
}

static bool acceptsUnranked(Operation *op) {
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return !isa<TensorType>(select.getCondition().getType());
  return isa<DfOpsDialect, func::FuncDialect, scf::SCFDialect,
             cf::ControlFlowDialect>(op->getDialect()) ||
         isa<tensor::CastOp, tensor::RankOp, tensor::DimOp, tensor::ReshapeOp>(
             op);
}

static bool hasZero(Type type) {
  Type element = getElementTypeOrSelf(type);
  return element.isSignlessIntOrIndexOrFloat() &&
         asTensorType(type).hasStaticShape();
}

static LogicalResult checkTypes(Operation *op) {
  SmallVector<Type> types(op->getResultTypes());
  llvm::append_range(types, op->getOperandTypes());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(types, block.getArgumentTypes());
  for (Type type : types) {
    if (!isSupportedType(type))
      return emitError(op->getLoc())
             << "cannot compile values of type " << type;
    if (isa<UnrankedTensorType>(type) && !acceptsUnranked(op))
      return emitError(op->getLoc())
             << "cannot compile '" << op->getName()
             << "' on a tensor of unknown rank; 'tensor.cast' or "
                "'tensor.reshape' it first";
    auto ranked = dyn_cast<RankedTensorType>(type);
    if (!ranked)
      continue;
    int64_t bytes = std::max<int64_t>(dfopsElementSize(getDType(type)), 1);
    for (int64_t dim : ranked.getShape())
      if (dim > 0 && llvm::MulOverflow(bytes, dim, bytes))
        return emitError(op->getLoc())
               << "the size of " << type << " overflows";
    if (isa<arith::ConstantOp>(op) && bytes > kMaxConstantBytes)
      return emitError(op->getLoc())
             << "a constant of type " << type << " exceeds the limit of 2 GiB";
  }
  return success();
}

static LogicalResult checkOp(Operation *op, SymbolTable &symbols) {
  if (!isSupportedOp(op))
    return emitError(op->getLoc())
           << "cannot compile '" << op->getName()
           << "'; programs are made of dfops, func, arith, math, scf, cf, "
              "tensor and linalg ops, with direct calls";
  if (auto call = dyn_cast<func::CallOp>(op);
      call && symbols.lookup<func::FuncOp>(call.getCallee()).isExternal())
    return emitError(op->getLoc())
           << "cannot call " << call.getCalleeAttr() << ", which has no body";
  if (isa<arith::ScalingExtFOp, arith::ScalingTruncFOp>(op))
    return emitError(op->getLoc()) << "cannot compile '" << op->getName()
                                   << "', which needs 8-bit floats";
  if (auto poison = dyn_cast<ub::PoisonOp>(op);
      poison && !hasZero(poison.getType()))
    return emitError(op->getLoc())
           << "cannot compile poison of type " << poison.getType()
           << "; only numbers and tensors of static shape can be poison";
  return checkTypes(op);
}

namespace {

struct CheckLowerablePass
    : dfops::impl::CheckLowerablePassBase<CheckLowerablePass> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    // What a refused op makes would only be refused again by its users.
    for (Operation &top : *getOperation().getBody())
      if (top.walk<WalkOrder::PreOrder>([&](Operation *op) {
               return WalkResult(checkOp(op, symbols));
             })
              .wasInterrupted())
        signalPassFailure();

    markAllAnalysesPreserved();
  }
};

} // namespace
