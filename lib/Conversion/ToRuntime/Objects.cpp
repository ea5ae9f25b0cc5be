//===- Objects.cpp - Upstream ops on strings and unranked tensors ---------===//
//
// Such values are runtime objects, which bufferization cannot look into. An op
// that only moves strings is run on their positions instead, and the strings
// are picked afterwards.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::dfops;

/// Hides that an object holds strings from an enclosing op that moves them.
static Value asOpaque(RuntimeBuilder builder, Value object) {
  builder.setInsertionPointAfterValue(object);
  return builder.retype(object, builder.getObjectType());
}

static Value getDim(RuntimeBuilder &builder, Value object, Value axis) {
  return builder
      .callForValues(DFOPS_RUNTIME(dfopsDim), {asOpaque(builder, object), axis},
                     builder.getIndexType())
      .front();
}

static SmallVector<Value> getDims(RuntimeBuilder &builder, Value object) {
  SmallVector<Value> dims;
  for (auto [axis, size] :
       llvm::enumerate(asTensorType(object.getType()).getShape()))
    dims.push_back(
        ShapedType::isDynamic(size)
            ? getDim(builder, object, builder.constant(int64_t(axis)))
            : arith::ConstantIndexOp::create(builder, size));
  return dims;
}

static Value getFlatPosition(RuntimeBuilder &builder, ValueRange indices,
                             ValueRange dims) {
  Value position = arith::ConstantIndexOp::create(builder, 0);
  for (auto [index, dim] : llvm::zip_equal(indices, dims))
    position = builder.createOrFold<arith::AddIOp>(
        builder.createOrFold<arith::MulIOp>(position, dim), index);
  return position;
}

static Value pickStrings(RuntimeBuilder &builder, Value positions,
                         ValueRange sources, Type type) {
  return builder
      .call(
          DFOPS_RUNTIME(dfopsPickStrings),
          {builder.lend(positions), builder.constant(int64_t(sources.size()))},
          sources, type)
      .getOutputs()
      .front();
}

static Value checkedCast(RuntimeBuilder &builder, Value object,
                         TensorType type) {
  if (type.hasRank()) {
    SmallVector<Value> encoded = builder.constants(encodeType(type));
    builder.call(DFOPS_RUNTIME(dfopsCheckShape), {object, encoded[1]},
                 ArrayRef(encoded).drop_front(2));
  }
  return builder.fromObject(object, type);
}

static void lower(RuntimeBuilder &builder, tensor::CastOp op) {
  // Runtime calls borrow the source of a cast that only forgets the rank.
  if (op.use_empty() && !op.getType().hasRank())
    return op.erase();
  replace(op,
          checkedCast(builder, builder.freeze(op.getSource()), op.getType()));
}

static void lower(RuntimeBuilder &builder, tensor::ReshapeOp op) {
  Value shape = op.getShape();
  if (Type element = getElementTypeOrSelf(shape);
      !element.isIndex() && !element.isInteger(64)) {
    Value empty = tensor::EmptyOp::create(
        builder, tensor::getMixedSizes(builder, op.getLoc(), shape),
        builder.getI64Type());
    shape = linalg::CopyOp::create(builder, shape, empty).getResult(0);
  }
  Value reshaped = builder
                       .callForValues(DFOPS_RUNTIME(dfopsReshape),
                                      {builder.freeze(op.getSource()), shape},
                                      builder.getObjectType())
                       .front();
  replace(op, checkedCast(builder, reshaped, op.getType()));
}

static void lower(RuntimeBuilder &builder, tensor::RankOp op) {
  Value rank =
      builder.call(DFOPS_RUNTIME(dfopsRank), asOpaque(builder, op.getTensor()))
          .getReturned();
  replace(op,
          arith::IndexCastOp::create(builder, op.getType(), rank).getResult());
}

static void lower(RuntimeBuilder &builder, tensor::DimOp op) {
  replace(op, getDim(builder, op.getSource(), op.getIndex()));
}

static void lower(RuntimeBuilder &builder, tensor::ExtractOp op) {
  Value position = getFlatPosition(builder, op.getIndices(),
                                   getDims(builder, op.getTensor()));
  replace(op, pickStrings(builder, position, op.getTensor(), op.getType()));
}

/// `first`, `first + 1` and so on, in the shape of `strings`.
static Value getPositions(RuntimeBuilder &builder, Value strings, Value first) {
  auto type = dyn_cast<RankedTensorType>(strings.getType());
  if (!type)
    return first;
  SmallVector<Value> dims = getDims(builder, strings), dynamicDims;
  for (auto [axis, dim] : llvm::enumerate(dims))
    if (type.isDynamicDim(axis))
      dynamicDims.push_back(dim);
  auto body = [&](OpBuilder &, Location, ValueRange indices) {
    tensor::YieldOp::create(
        builder, arith::AddIOp::create(
                     builder, first, getFlatPosition(builder, indices, dims)));
  };
  return tensor::GenerateOp::create(builder, type.clone(builder.getIndexType()),
                                    dynamicDims, body);
}

static LogicalResult moveStrings(Operation *op) {
  if (op->walk([](rt::CallOp call) {
          return WalkResult(
              failure(llvm::any_of(call.getResultTypes(), holdsStrings) ||
                      llvm::any_of(call.getOperandTypes(), holdsStrings)));
        }).wasInterrupted())
    return op->emitOpError(
        "may move strings, but not make or use them in its body");
  SetVector<Value> sources(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), sources);
  sources.remove_if([](Value value) { return !holdsStrings(value.getType()); });

  if (llvm::any_of(sources, [](Value value) {
        return isa<UnrankedTensorType>(value.getType());
      }))
    return op->emitOpError("cannot move strings of unknown rank");

  RuntimeBuilder builder(op);
  IRMapping toPositions;
  Value first = arith::ConstantIndexOp::create(builder, 0);
  for (Value source : sources) {
    toPositions.map(source, getPositions(builder, source, first));
    Value size =
        builder.call(DFOPS_RUNTIME(dfopsNumElements), source).getReturned();
    first = arith::AddIOp::create(
        builder, first,
        arith::IndexCastOp::create(builder, builder.getIndexType(), size));
  }
  Operation *moved = builder.clone(*op, toPositions);
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](StringType) { return builder.getIndexType(); });
  replacer.recursivelyReplaceElementsIn(moved, /*replaceAttrs=*/false,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);

  SmallVector<Value> results = moved->getResults();
  for (auto [result, type] : llvm::zip_equal(results, op->getResultTypes()))
    if (holdsStrings(type))
      result = pickStrings(builder, result, sources.getArrayRef(), type);
  replace(op, results);
  return success();
}

LogicalResult dfops::lowerObjectOps(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isElementOp(op))
      return WalkResult::advance();
    // The runtime also checks a dense reshape, which upstream would not.
    if (!isa<tensor::ReshapeOp>(op) &&
        llvm::none_of(op->getOperandTypes(), isObject) &&
        llvm::none_of(op->getResultTypes(), isObject))
      return WalkResult::advance();
    ops.push_back(op);
    op->walk([&](Operation *nested) {
      if (nested != op && isa<tensor::DimOp, tensor::RankOp>(nested) &&
          isObject(nested->getOperand(0).getType()))
        ops.push_back(nested);
    });
    return WalkResult::skip();
  });
  // Users first, so that they still see the casts that they can look through.
  for (Operation *op : llvm::reverse(ops))
    if (!lowerIfOneOf<tensor::CastOp, tensor::ReshapeOp, tensor::RankOp,
                      tensor::DimOp, tensor::ExtractOp>(
            op, [](RuntimeBuilder &builder,
                   auto typed) { lower(builder, typed); }) &&
        failed(moveStrings(op)))
      return failure();
  return success();
}
