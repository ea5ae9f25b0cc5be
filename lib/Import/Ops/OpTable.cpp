//===- OpTable.cpp - The TensorFlow ops that can be imported --------------===//

#include "OpTable.h"

#include "../Formats/OpRegistry.h"
#include "../Graph/HandleLists.h"
#include "Features/Features.h"
#include "HandleChoice.h"
#include "Lists/Lists.h"
#include "Maths/Maths.h"
#include "Neural/Neural.h"
#include "Signature.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static const OpTable &getOpTable() {
  static const OpTable table = [] {
    OpTable all;
    for (auto add :
         {addElementwiseOps, addShapeOps, addSliceOps, addReductionOps,
          addVariableOps, addSyncOps, addQueueOps, addStagingOps,
          addAccumulatorOps, addControlOps, addArrayOps, addListOps,
          addTensorArrayOps, addOptimizerOps, addScatterNdOps, addRandomOps,
          addSamplingOps, addFeatureOps, addTableOps})
      add(all);
    addMathsOps(all);
    addNeuralOps(all);
    // Last, since it extends ops of the other families.
    addStringOps(all);
    return all;
  }();
  return table;
}

std::optional<unsigned> graph::findOpFlags(StringRef op) {
  auto entry = getOpTable().find(op);
  if (entry == getOpTable().end())
    return std::nullopt;
  assert(findRegisteredOp(op) && "the registry has every op of the table");
  return entry->second.flags;
}

/// Null if the op cannot have the node's complex numbers.
static const OpInfo *findOpInfo(const NodeBuilder &builder, StringRef op) {
  if (!needsComplexForm(builder))
    return &getOpTable().at(op);
  static const OpTable forms = getComplexForms(getOpTable());
  return forms.contains(op) ? &forms.at(op) : nullptr;
}

LogicalResult graph::convertNode(NodeBuilder &builder) {
  const Node &node = builder.node;
  // A function's own signature is checked where it is built.
  bool isFunction = node.signature != findRegisteredOp(node.getOp());
  const OpInfo *overload = isFunction ? nullptr : findListOverload(builder);
  const OpInfo *found =
      overload
          ? overload
          : findOpInfo(builder, isFunction ? "PartitionedCall" : node.getOp());
  if (!found)
    return builder.refuse() << "does not support DT_COMPLEX64";
  const OpInfo &info = *found;
  builder.verifyDefinition();
  if (packsHandles(node) || choosesHandle(node)) {
    if (choosesHandle(node) && !builder.isRefused())
      convertHandleChoice(builder);
    return failure(builder.isRefused());
  }
  if (!builder.isRefused())
    prepareInputs(builder, info);
  if (!builder.isRefused() && !isFunction)
    verifyInputs(builder);
  if (!builder.isRefused())
    info.convert(builder);
  if (!builder.isRefused() && !isFunction) {
    verifyResults(builder);
    builder.refuseUnreadAttrs();
  }
  return failure(builder.isRefused());
}
