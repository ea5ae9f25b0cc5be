//===- Boxes.cpp - Handles in variables and queues ------------------------===//

#include "Boxes.h"

#include "../Support/RuntimeBuilder.h"

#include "DfOps/Dialect/DfOps/Attributes.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace mlir::dfops;

Operation *dfops::getPlaceForOperands(Operation *op) {
  SelectOp select = SelectOp::getChooser(op);
  return select ? select : op;
}

static bool holdsHandles(Type type) {
  if (auto variable = dyn_cast<VarType>(type))
    return isReferenceType(variable.getValueType());
  auto queue = dyn_cast<QueueType>(type);
  return queue && llvm::any_of(queue.getComponentTypes(), isReferenceType);
}

static Type getBoxType(MLIRContext *context) {
  return UnrankedTensorType::get(IntegerType::get(context, 8));
}

static Value hashType(RuntimeBuilder &builder, Type type) {
  return builder.constant(
      int64_t(llvm::xxh3_64bits(llvm::formatv("{0}", type).str())));
}

static void boxThrough(Operation *op) {
  RuntimeBuilder builder(getPlaceForOperands(op));
  builder.setLoc(op->getLoc());
  Type box = getBoxType(op->getContext());
  for (OpOperand &use : op->getOpOperands().drop_front())
    if (Type type = use.get().getType(); isReferenceType(type))
      use.set(builder
                  .callForValues(DFOPS_RUNTIME(dfopsBox),
                                 {use.get(), hashType(builder, type)}, box)
                  .front());
  builder.setInsertionPointAfter(op);
  for (Value result : op->getResults()) {
    Type type = result.getType();
    if (!isReferenceType(type))
      continue;
    result.setType(box);
    Value handle = builder
                       .callForValues(DFOPS_RUNTIME(dfopsUnbox),
                                      {result, hashType(builder, type)}, type)
                       .front();
    result.replaceAllUsesExcept(handle, handle.getDefiningOp());
  }
}

void dfops::boxHandles(ModuleOp module) {
  SmallVector<Operation *> users;
  bool hasAny = false;
  module.walk([&](Operation *op) {
    if (isa<ResourceOpInterface>(op) &&
        holdsHandles(op->getOperand(0).getType()))
      users.push_back(op);
    if (llvm::none_of(op->getResultTypes(), holdsHandles))
      return;
    hasAny = true;
    if (isa<HandleOpInterface>(op))
      op->setAttr(kCheckpointKeyAttr,
                  StringAttr::get(op->getContext(), DFOPS_UNSAVED_KEY));
  });
  if (!hasAny && users.empty())
    return;
  llvm::for_each(users, boxThrough);
  AttrTypeReplacer replacer;
  replacer.addReplacement([](Type type) -> std::optional<Type> {
    if (!holdsHandles(type))
      return std::nullopt;
    SmallVector<Type> parts;
    type.walkImmediateSubElements(
        [](Attribute) {},
        [&](Type part) {
          parts.push_back(isReferenceType(part) ? getBoxType(type.getContext())
                                                : part);
        });
    return type.replaceImmediateSubElements({}, parts);
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}
