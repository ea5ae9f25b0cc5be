//===- Outline.cpp - Moving a linalg op into a function -------------------===//

#include "Outline.h"

#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::dfops;

SmallVector<linalg::LinalgOp> dfops::getOutermostKernels(Operation *root) {
  SmallVector<linalg::LinalgOp> ops;
  root->walk<WalkOrder::PreOrder>([&](linalg::LinalgOp op) {
    ops.push_back(op);
    return WalkResult::skip();
  });
  return ops;
}

SetVector<Value> dfops::getUsedValues(Operation *op) {
  SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  return used;
}

static bool isRemade(Value value) {
  Operation *op = value.getDefiningOp();
  return op && (op->hasTrait<OpTrait::ConstantLike>() ||
                isa<rt::TaskOp, rt::TextOp>(op));
}

OutlinedKernel::OutlinedKernel(ImplicitLocOpBuilder &builder, StringRef name,
                               unsigned numIndices, ArrayRef<Value> used,
                               Buffers buffers) {
  SmallVector<Type> indices(numIndices, builder.getIndexType());
  function =
      func::FuncOp::create(builder, name, builder.getFunctionType(indices, {}));
  function.setPrivate();
  Block *body = function.addEntryBlock();
  builder.setInsertionPointToStart(body);
  builder.setInsertionPoint(func::ReturnOp::create(builder));
  for (Value value : used) {
    if (isRemade(value)) {
      builder.clone(*value.getDefiningOp(), inside);
      continue;
    }
    Type type = value.getType();
    bool isViewed = buffers == Buffers::AsObjects && isa<MemRefType>(type);
    Value argument = body->addArgument(
        isViewed ? builder.getType<rt::ObjectType>() : type, builder.getLoc());
    inside.map(captures.emplace_back(value),
               isViewed ? rt::ViewOp::create(builder, type, argument)
                        : argument);
  }
  function.setType(builder.getFunctionType(body->getArgumentTypes(), {}));
}
