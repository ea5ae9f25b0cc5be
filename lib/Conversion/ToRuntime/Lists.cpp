//===- Lists.cpp - Lowering the ops on lists, arrays and stacks -----------===//

#include "Lowering.h"

#include "DfOps/Dialect/DfOps/Families/Lists.h"
#include "DfOps/Runtime/Families/Lists.h"

using namespace mlir;
using namespace mlir::dfops;

static Value lendIfGiven(RuntimeBuilder &builder, Value value) {
  return value ? builder.lend(value) : builder.null(builder.getPointerType());
}

static Value getLimit(RuntimeBuilder &builder, Value limit) {
  return limit ? limit : builder.constant(DFOPS_UNKNOWN_SIZE);
}

/// As `encodeType`, for the items of a list or an array.
static SmallVector<int64_t> encodeItems(Value sequence) {
  Type item = getItemType(sequence.getType());
  if (!isValueType(item))
    return {DFOPS_ITEMS_ARE_LISTS, DFOPS_UNKNOWN_SIZE};
  return encodeType(item);
}

static Value getItemDType(RuntimeBuilder &builder, Value list) {
  return builder.constant(encodeItems(list).front());
}

/// The runtime does not know which shape the program states for its object.
static Value fromUnchecked(RuntimeBuilder &builder, Value object, Type type) {
  if (!isValueType(type) || isa<UnrankedTensorType>(type))
    return builder.retype(object, type);
  SmallVector<Value> encoded = builder.constants(encodeType(type));
  builder.call(DFOPS_RUNTIME(dfopsCheckShape), {object, encoded[1]},
               ArrayRef(encoded).drop_front(2));
  if (isObject(type) || isDense(type))
    return builder.fromObject(object, type);
  return tensor::ExtractOp::create(
      builder, builder.fromObject(object, asTensorType(type)), ValueRange());
}

/// Replaces an op by a call that gives an object for each of its results.
static rt::CallOp replaceWithCall(RuntimeBuilder &builder, Operation *op,
                                  const RuntimeFunction &function,
                                  ValueRange arguments,
                                  ValueRange values = {}) {
  rt::CallOp call = builder.call(
      function, arguments, values,
      SmallVector<Type>(op->getNumResults(), builder.getObjectType()));
  SmallVector<Value> results;
  for (auto [object, type] :
       llvm::zip_equal(call.getOutputs(), op->getResultTypes()))
    results.push_back(fromUnchecked(builder, object, type));
  replace(op, results);
  return call;
}

/// Hands over the list, which comes last, so that it can change in place.
static void replaceWithUpdate(RuntimeBuilder &builder, Operation *op,
                              const RuntimeFunction &function,
                              ValueRange arguments) {
  replaceWithCall(builder, op, function, arguments).setConsumesTensor(true);
}

static void lower(RuntimeBuilder &builder, ListNewOp op) {
  SmallVector<Value> items = builder.constants(encodeItems(op));
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsListNew),
                  {op.getSize(), lendIfGiven(builder, op.getShape()),
                   getLimit(builder, op.getLimit()), items[0], items[1]},
                  ArrayRef(items).drop_front(2));
}

static void lower(RuntimeBuilder &builder, ListSizeOp op) {
  Value size =
      builder.call(DFOPS_RUNTIME(dfopsListSize), op.getList()).getReturned();
  replace(op,
          arith::IndexCastOp::create(builder, op.getType(), size).getResult());
}

static void lower(RuntimeBuilder &builder, ListShapeOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsListShape), op.getList());
}

static void lower(RuntimeBuilder &builder, ListCastOp op) {
  replace(op, builder.retype(op.getList(), op.getType()));
}

static void lower(RuntimeBuilder &builder, ListGetOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsListGet),
                  {getItemDType(builder, op.getList()), op.getIndex(),
                   lendIfGiven(builder, op.getShape()), op.getList()});
}

static void lower(RuntimeBuilder &builder, ListSetOp op) {
  replaceWithUpdate(builder, op, DFOPS_RUNTIME(dfopsListSet),
                    {getItemDType(builder, op.getList()), op.getIndex(),
                     builder.freeze(op.getItem()),
                     builder.constant(op.getGrows()), op.getList()});
}

static void lower(RuntimeBuilder &builder, ListPushOp op) {
  replaceWithUpdate(builder, op, DFOPS_RUNTIME(dfopsListPush),
                    {getItemDType(builder, op.getList()),
                     builder.freeze(op.getItem()), op.getList()});
}

static void lower(RuntimeBuilder &builder, ListPopOp op) {
  replaceWithUpdate(builder, op, DFOPS_RUNTIME(dfopsListPop),
                    {getItemDType(builder, op.getList()),
                     lendIfGiven(builder, op.getShape()), op.getList()});
}

static void lower(RuntimeBuilder &builder, ListResizeOp op) {
  replaceWithUpdate(builder, op, DFOPS_RUNTIME(dfopsListResize),
                    {op.getSize(), op.getList()});
}

static void lower(RuntimeBuilder &builder, ListGatherOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsListGather),
                  {getItemDType(builder, op.getList()),
                   lendIfGiven(builder, op.getIndices()),
                   lendIfGiven(builder, op.getShape()), op.getList()});
}

static void lower(RuntimeBuilder &builder, ListScatterOp op) {
  replaceWithUpdate(builder, op, DFOPS_RUNTIME(dfopsListScatter),
                    {getItemDType(builder, op.getList()),
                     lendIfGiven(builder, op.getIndices()),
                     builder.lend(op.getBatch()), op.getList()});
}

static void lower(RuntimeBuilder &builder, ListConcatOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsListConcat),
                  {getItemDType(builder, op.getList()),
                   lendIfGiven(builder, op.getShape()),
                   lendIfGiven(builder, op.getUnsetLengths()), op.getList()});
}

static void lower(RuntimeBuilder &builder, ListSplitOp op) {
  replaceWithUpdate(builder, op, DFOPS_RUNTIME(dfopsListSplit),
                    {getItemDType(builder, op.getList()),
                     builder.lend(op.getBatch()), builder.lend(op.getLengths()),
                     op.getList()});
}

static void lower(RuntimeBuilder &builder, ListAddOp op) {
  replaceWithUpdate(builder, op, DFOPS_RUNTIME(dfopsListAdd),
                    {op.getOther(), op.getList()});
}

static void lower(RuntimeBuilder &builder, ListZerosLikeOp op) {
  replaceWithUpdate(builder, op, DFOPS_RUNTIME(dfopsListZerosLike),
                    op.getList());
}

static void lower(RuntimeBuilder &builder, ArrayNewOp op) {
  int64_t flags = op.getGrows() * DFOPS_ARRAY_GROWS |
                  op.getReadsOnce() * DFOPS_ARRAY_READS_ONCE |
                  op.getSameShapes() * DFOPS_ARRAY_SAME_SHAPES;
  SmallVector<Value> items = builder.constants(encodeItems(op));
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsArrayNew),
                  {op.getSize(), builder.constant(flags), items[0], items[1]},
                  ArrayRef(items).drop_front(2));
}

static void lower(RuntimeBuilder &builder, ArraySizeOp op) {
  replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsArraySize),
                                    op.getArray(), op->getResultTypes()));
}

static void lower(RuntimeBuilder &builder, ArrayReadOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsArrayRead),
                  {op.getArray(), op.getIndex()});
}

static void lower(RuntimeBuilder &builder, ArrayWriteOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsArrayWrite),
                  {op.getArray(), op.getIndex(), builder.freeze(op.getItem())});
}

static void lower(RuntimeBuilder &builder, ArrayGatherOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsArrayGather),
                  {op.getArray(), builder.lend(op.getIndices()),
                   lendIfGiven(builder, op.getShape())});
}

static void lower(RuntimeBuilder &builder, ArrayScatterOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsArrayScatter),
                  {op.getArray(), builder.lend(op.getIndices()),
                   builder.lend(op.getBatch())});
}

static void lower(RuntimeBuilder &builder, ArrayConcatOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsArrayConcat),
                  {op.getArray(), lendIfGiven(builder, op.getShape())});
}

static void lower(RuntimeBuilder &builder, ArraySplitOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsArraySplit),
                  {op.getArray(), builder.lend(op.getBatch()),
                   builder.lend(op.getLengths())});
}

static void lower(RuntimeBuilder &builder, ArrayGradientOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsArrayGradient),
                  {op.getArray(), builder.text(op.getSource()),
                   lendIfGiven(builder, op.getShape())});
}

static void lower(RuntimeBuilder &builder, ArrayCloseOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsArrayClose), op.getArray());
}

static void lower(RuntimeBuilder &builder, StackNewOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsStackNew),
                  getLimit(builder, op.getLimit()));
}

static void lower(RuntimeBuilder &builder, StackPushOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsStackPush),
                  {op.getStack(), builder.freeze(op.getItem())});
}

static void lower(RuntimeBuilder &builder, StackPopOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsStackPop), op.getStack());
}

static void lower(RuntimeBuilder &builder, StackCloseOp op) {
  replaceWithCall(builder, op, DFOPS_RUNTIME(dfopsStackClose), op.getStack());
}

bool dfops::lowerListOp(Operation *op) {
  return lowerIfOneOf<
      ListNewOp, ListSizeOp, ListShapeOp, ListCastOp, ListGetOp, ListSetOp,
      ListPushOp, ListPopOp, ListResizeOp, ListGatherOp, ListScatterOp,
      ListConcatOp, ListSplitOp, ListAddOp, ListZerosLikeOp, ArrayNewOp,
      ArraySizeOp, ArrayReadOp, ArrayWriteOp, ArrayGatherOp, ArrayScatterOp,
      ArrayConcatOp, ArraySplitOp, ArrayGradientOp, ArrayCloseOp, StackNewOp,
      StackPushOp, StackPopOp, StackCloseOp>(
      op, [](RuntimeBuilder &builder, auto typed) { lower(builder, typed); });
}
