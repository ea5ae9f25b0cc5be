//===- HandleLists.h - Tensors of resources -------------------------------===//
//
// A handle is not a tensor here. The one use of a tensor of handles is to pack
// some and gather one, as `QueueBase.from_list` does.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_HANDLELISTS_H
#define DFOPS_LIB_IMPORT_GRAPH_HANDLELISTS_H

#include "Graph.h"

namespace mlir::dfops::graph {

inline bool isAboutHandles(const Node &node, StringRef dtypeAttr) {
  const tf::AttrValue *dtype = node.findAttr(dtypeAttr);
  return !node.isArgument && dtype && dtype->type() == tf::DT_RESOURCE;
}

/// It has no result of its own.
inline bool packsHandles(const Node &node) {
  return node.getOp() == "Pack" && isAboutHandles(node, "T");
}

/// In place of its first input, it has all the inputs of that `Pack`.
inline bool choosesHandle(const Node &node) {
  return (node.getOp() == "Gather" || node.getOp() == "GatherV2") &&
         isAboutHandles(node, "Tparams");
}

/// Makes that so. Fails if the node has another use for a list of handles.
inline LogicalResult unpackHandles(Node &node) {
  if (choosesHandle(node) && !node.inputs.empty() &&
      packsHandles(*node.inputs.front().node)) {
    const Node *pack = node.inputs.front().node;
    node.controlInputs.push_back(pack);
    node.inputs.insert(node.inputs.erase(node.inputs.begin()),
                       pack->inputs.begin(), pack->inputs.end());
  } else if (choosesHandle(node)) {
    return failure();
  }
  return success(llvm::none_of(
      node.inputs, [](Output input) { return packsHandles(*input.node); }));
}

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_HANDLELISTS_H
