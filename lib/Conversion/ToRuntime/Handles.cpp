//===- Handles.cpp - Handles are loads from the task's table --------------===//

#include "../Support/ModuleInfo.h"
#include "Lowering.h"

#include "DfOps/Analysis/Facts/Resources.h"
#include "DfOps/Dialect/DfOps/Attributes.h"
#include "DfOps/Dialect/DfOps/Families/Accumulators.h"
#include "DfOps/Dialect/DfOps/Families/Staging.h"
#include "DfOps/Dialect/DfOps/Families/Tables.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

static Attribute describeResource(const Resource &resource,
                                  const ResourceTable &table) {
  Builder builder(resource.getType().getContext());
  DfOpsResourceKind kind =
      TypeSwitch<Type, DfOpsResourceKind>(resource.getType())
          .Case([](VarType) { return DFOPS_VARIABLE; })
          .Case([](BarrierType) { return DFOPS_BARRIER; })
          .Case([](QueueType) { return DFOPS_QUEUE; })
          .Case([](TableType) { return DFOPS_TABLE; })
          .Case([](AccumulatorType) { return DFOPS_ACCUMULATOR; })
          .Case([](StagingType) { return DFOPS_STAGING; })
          .Case([](MutexType) { return DFOPS_MUTEX; })
          .Default(DFOPS_MONITOR);
  SmallVector<Attribute> types;
  resource.getType().walkImmediateSubElements(
      [](Attribute) {},
      [&](Type type) {
        if (isValueType(type))
          types.push_back(builder.getDenseI64ArrayAttr(encodeType(type)));
      });
  auto getText = [&](StringRef name) {
    for (HandleOpInterface handle : resource.handles)
      if (auto text = handle->getAttrOfType<StringAttr>(name);
          text && !text.empty())
        return text;
    return builder.getStringAttr("");
  };
  const Resource *guard = table.getGuard(resource);
  return builder.getArrayAttr(
      {builder.getI64IntegerAttr(kind),
       builder.getStringAttr(resource.container),
       builder.getStringAttr(resource.name),
       builder.getI64IntegerAttr(resource.indexed), builder.getArrayAttr(types),
       builder.getI64IntegerAttr(resource.getCapacity()),
       builder.getI64IntegerAttr(guard ? int64_t(guard->number) : -1),
       builder.getI64IntegerAttr(getHomeGpu(resource.handles.front())),
       builder.getDenseI64ArrayAttr(resource.getSettings()),
       getText(kCheckpointKeyAttr), getText(kCheckpointSliceAttr),
       builder.getStringAttr(getKindName(resource.getType()))});
}

static void lowerHandle(HandleOpInterface op, unsigned number) {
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
  if (Value index = op.getIndex())
    return replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsFamilyMember),
                                             {handle, index}, type));
  replace(op, builder.retype(handle, type));
}

void dfops::lowerHandles(ModuleOp module) {
  ResourceTable table(module);
  auto describe = [&](const Resource &resource) {
    return describeResource(resource, table);
  };
  module->setAttr(
      kResourcesAttr,
      ArrayAttr::get(module.getContext(),
                     llvm::map_to_vector(table.getResources(), describe)));
  for (const Resource &resource : table.getResources())
    for (HandleOpInterface handle : resource.handles)
      lowerHandle(handle, resource.number);
}
