//===- Graph.cpp - Nodes with their edges resolved ------------------------===//

#include "Graph.h"

#include "DfOps/Import/GraphDef.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

const tf::AttrValue *Node::findAttr(StringRef attrName) const {
  if (!def)
    return nullptr;
  auto entry = def->attr().find(attrName.str());
  return entry == def->attr().end() ? nullptr : &entry->second;
}

Output graph::skipIdentities(Output output) {
  while (output.node->getOp() == "Identity" && !output.node->inputs.empty())
    output = output.node->inputs.front();
  return output;
}

Location graph::locate(const Twine &nodeName, MLIRContext *context) {
  return NameLoc::get(StringAttr::get(context, nodeName));
}

std::string dfops::getCanonicalTensorName(StringRef name) {
  return name.contains(':') ? name.str() : (name + ":0").str();
}
