//===- Handles.cpp - Handles are loads from the task's table --------------===//

#include "../Support/ModuleInfo.h"
#include "Lowering.h"

#include "DfOps/Analysis/Facts/Resources.h"
#include "DfOps/Dialect/DfOps/Attributes.h"
#include "DfOps/Dialect/DfOps/Families/Accumulators.h"
#include "DfOps/Dialect/DfOps/Families/Staging.h"
#include "DfOps/Dialect/DfOps/Families/Tables.h"

#include "DfOps/Runtime/Families/Cluster.h"
#include "DfOps/Transforms/Placement/Travel.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

static DfOpsResourceKind getKind(Type handle) {
  return TypeSwitch<Type, DfOpsResourceKind>(handle)
      .Case([](VarType) { return DFOPS_VARIABLE; })
      .Case([](BarrierType) { return DFOPS_BARRIER; })
      .Case([](QueueType) { return DFOPS_QUEUE; })
      .Case([](TableType) { return DFOPS_TABLE; })
      .Case([](AccumulatorType) { return DFOPS_ACCUMULATOR; })
      .Case([](StagingType) { return DFOPS_STAGING; })
      .Case([](MutexType) { return DFOPS_MUTEX; })
      .Default(DFOPS_MONITOR);
}

namespace {
/// A `DfOpsResource`.
struct Description {
  Attribute encode() const {
    Builder builder(type.getContext());
    SmallVector<Attribute> types;
    type.walkImmediateSubElements(
        [](Attribute) {},
        [&](Type part) {
          if (isValueType(part))
            types.push_back(builder.getDenseI64ArrayAttr(encodeType(part)));
        });
    auto number = [&](int64_t value) {
      return builder.getI64IntegerAttr(value);
    };
    auto text = [&](StringRef value) { return builder.getStringAttr(value); };
    return builder.getArrayAttr(
        {number(getKind(type)), text(container), text(name), number(indexed),
         builder.getArrayAttr(types), number(capacity), number(guard),
         number(gpu), builder.getDenseI64ArrayAttr(settings),
         text(checkpointKey), text(checkpointSlice), text(getKindName(type)),
         number(home ? home[0] : 0), number(home ? home[1] : 0)});
  }

  Type type;
  int64_t capacity, gpu;
  StringRef container = "", name = "";
  bool indexed = false;
  int64_t guard = -1;
  SmallVector<int64_t> settings = {};
  StringRef checkpointKey = "", checkpointSlice = "";
  DenseI64ArrayAttr home = nullptr;
};
} // namespace

static Attribute describeResource(const Resource &resource,
                                  const ResourceTable &table) {
  auto getText = [&](StringRef name) {
    for (HandleOpInterface handle : resource.handles)
      if (auto text = handle->getAttrOfType<StringAttr>(name);
          text && !text.empty())
        return text.getValue();
    return StringRef();
  };
  const Resource *guard = table.getGuard(resource);
  return Description{
      resource.getType(),
      resource.getCapacity(),
      getHomeGpu(resource.handles.front()),
      resource.container,
      resource.name,
      resource.indexed,
      guard ? int64_t(guard->number) : -1,
      resource.getSettings(),
      getText(kCheckpointKeyAttr),
      getText(kCheckpointSliceAttr),
      resource.handles.front()->getAttrOfType<DenseI64ArrayAttr>(kHomeAttr)}
      .encode();
}

static void lowerHandle(Operation *op, size_t number) {
  RuntimeBuilder builder(op);
  // Invariant, so that LLVM hoists them out of loops.
  auto loadPointer = [&](Value base, size_t offset) {
    auto load = LLVM::LoadOp::create(builder, builder.getPointerType(),
                                     builder.fieldAddress(base, offset));
    load.setInvariant(true);
    return load;
  };
  Value handle =
      loadPointer(loadPointer(builder.task(), offsetof(DfOpsTask, resources)),
                  number * sizeof(void *));
  Type type = op->getResult(0).getType();
  if (isa<NewOp>(op))
    return replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsResourceCreate),
                                             handle, type));
  if (Value index = cast<HandleOpInterface>(op).getIndex())
    return replace(op,
                   builder.callForValues(op->hasAttr(kHomeAttr)
                                             ? DFOPS_RUNTIME(dfopsClusterMember)
                                             : DFOPS_RUNTIME(dfopsFamilyMember),
                                         {handle, index}, type));
  replace(op, builder.retype(handle, type));
}

void dfops::lowerHandles(ModuleOp module) {
  ResourceTable table(module);
  SetVector<Attribute, SmallVector<Attribute>> descriptions;
  for (const Resource &resource : table.getResources())
    descriptions.insert(describeResource(resource, table));
  DenseMap<Attribute, size_t> numbers;
  module.walk([&](NewOp op) {
    Attribute description =
        Description{op.getType(), int64_t(op.getCapacity()), getHomeGpu(op)}
            .encode();
    if (descriptions.insert(description))
      numbers[description] = descriptions.size() - 1;
    lowerHandle(op, numbers[description]);
  });
  module->setAttr(kResourcesAttr, ArrayAttr::get(module.getContext(),
                                                 descriptions.getArrayRef()));
  for (const Resource &resource : table.getResources())
    for (HandleOpInterface handle : resource.handles)
      lowerHandle(handle, resource.number);
}
