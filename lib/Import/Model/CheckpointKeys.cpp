//===- CheckpointKeys.cpp - Which weight goes where -----------------------===//

#include "CheckpointKeys.h"

#include "../Formats/Attributes.h"
#include "../Formats/TensorValues.h"
#include "../Graph/Graph.h"

#include "DfOps/Dialect/DfOps/Attributes.h"
#include "DfOps/Dialect/DfOps/DfOpsOps.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

namespace {

/// The graph, or one call of a function.
struct Frame {
  llvm::StringMap<const tf::NodeDef *> nodes;
  /// The edge of the caller for each argument.
  llvm::StringMap<StringRef> arguments;
  const Frame *caller = nullptr;
};

struct Source {
  const Frame *frame = nullptr;
  const tf::NodeDef *node = nullptr;
  unsigned index = 0;
};

struct Key {
  StringRef name, slice;
};

class KeyFinder {
public:
  KeyFinder(const tf::GraphDef &graph, MLIRContext *context)
      : context(context), budget(graph.node_size()) {
    for (const tf::NodeDef &node : graph.node())
      main.nodes[node.name()] = &node;
    for (const tf::FunctionDef &function : graph.library().function()) {
      functions[function.signature().name()] = &function;
      budget += function.node_def_size();
    }
    budget *= kVisitsPerNode;
  }

  void visitAllThatItNeeds(StringRef target) {
    SetVector<const tf::NodeDef *> needed;
    auto need = [&](StringRef edge) {
      if (const tf::NodeDef *node = main.nodes.lookup(getNodeName(edge)))
        needed.insert(node);
    };
    need(target);
    for (size_t i = 0; i < needed.size(); ++i) {
      visit(main, *needed[i], 0);
      llvm::for_each(needed[i]->input(), need);
    }
  }

  std::optional<Key> find(HandleOpInterface handle) const {
    auto node = dyn_cast<NameLoc>(handle.getLoc());
    if (node && byNode.contains(node.getName()))
      return byNode.lookup(node.getName());
    auto found = bySharedName.find(
        {handle.getContainer().value_or(""), handle.getSharedName()});
    return found == bySharedName.end() ? std::nullopt
                                       : std::optional(found->second);
  }

private:
  /// So that cycles and recursion end.
  static constexpr int64_t kVisitsPerNode = 64, kDeepestCall = 16;

  Source resolve(const Frame *frame, StringRef edge) {
    while (budget-- > 0) {
      if (auto argument = frame->arguments.find(getNodeName(edge));
          argument != frame->arguments.end()) {
        std::tie(frame, edge) = std::pair(frame->caller, argument->second);
        continue;
      }
      const tf::NodeDef *node = frame->nodes.lookup(getNodeName(edge));
      unsigned index = 0;
      (void)edge.rsplit(':').second.getAsInteger(10, index);
      if (!node || (node->op() != "Identity" && node->op() != "IdentityN") ||
          index >= unsigned(node->input_size()))
        return {frame, node, index};
      edge = node->input(int(index));
    }
    return {};
  }

  /// An element of the input of a `RestoreV2`, if that is constant.
  std::optional<StringRef> getText(Source restored, int input) {
    const tf::NodeDef *constant =
        resolve(restored.frame, restored.node->input(input)).node;
    if (!constant || constant->op() != "Const")
      return std::nullopt;
    auto [entry, isNew] = texts.try_emplace(constant);
    if (isNew) {
      const tf::TensorProto &tensor =
          getGivenAttr(constant->attr(), "value").tensor();
      const auto &dims = tensor.tensor_shape().dim();
      auto complain = [&] {
        return emitWarning(locate(constant->name(), context));
      };
      if (dims.size() == 1 && dims[0].size() > 0)
        entry->second = readStrings(tensor, dims[0].size(), complain)
                            .value_or(SmallVector<StringRef>());
    }
    ArrayRef<StringRef> all = entry->second;
    if (all.empty())
      return std::nullopt;
    return all[std::min<size_t>(restored.index, all.size() - 1)];
  }

  void noteAssignment(const Frame &frame, const tf::NodeDef &node) {
    Source handle = resolve(&frame, node.input(0)),
           value = resolve(&frame, node.input(1));
    if (!handle.node || !value.node || value.node->op() != "RestoreV2" ||
        value.node->input_size() < 3)
      return;
    std::optional<StringRef> name = getText(value, 1);
    if (!name || (StringRef(node.op()).starts_with("LookupTableImport") &&
                  !name->consume_back("-keys")))
      return;
    Key key{*name, getText(value, 2).value_or("")};
    if (handle.frame == &main)
      byNode[handle.node->name()] = key;
    const AttrMap &attrs = handle.node->attr();
    if (StringRef shared = getGivenAttr(attrs, "shared_name").s();
        !shared.empty())
      bySharedName[{getGivenAttr(attrs, "container").s(), shared}] = key;
  }

  void visit(const Frame &frame, const tf::NodeDef &node, int64_t depth) {
    if (node.input_size() >= 2 &&
        llvm::is_contained({"Assign", "AssignVariableOp", "LookupTableImport",
                            "LookupTableImportV2"},
                           StringRef(node.op())))
      return noteAssignment(frame, node);
    const tf::FunctionDef *function =
        functions.lookup(StringRef(node.op()).ends_with("PartitionedCall")
                             ? getGivenAttr(node.attr(), "f").func().name()
                             : node.op());
    if (!function || depth > kDeepestCall ||
        (budget -= function->node_def_size()) < 0)
      return;
    Frame call;
    call.caller = &frame;
    for (auto [argument, edge] :
         llvm::zip(function->signature().input_arg(), node.input()))
      call.arguments[argument.name()] = edge;
    for (const tf::NodeDef &member : function->node_def())
      call.nodes[member.name()] = &member;
    for (const tf::NodeDef &member : function->node_def())
      visit(call, member, depth + 1);
  }

  MLIRContext *context;
  int64_t budget;
  Frame main;
  llvm::StringMap<const tf::FunctionDef *> functions;
  DenseMap<const tf::NodeDef *, SmallVector<StringRef>> texts;
  llvm::StringMap<Key> byNode;
  /// With the container.
  DenseMap<std::pair<StringRef, StringRef>, Key> bySharedName;
};

} // namespace

void graph::addCheckpointKeys(const tf::model::MetaGraphDef &meta,
                              ModuleOp module) {
  Builder builder(module);
  KeyFinder finder(meta.graph_def(), module.getContext());
  finder.visitAllThatItNeeds(meta.saver_def().restore_op_name());
  module.walk([&](HandleOpInterface handle) {
    std::optional<Key> key = finder.find(handle);
    if (handle.getSharedName() == kFolderName)
      key.emplace();
    if (key)
      handle->setAttr(kCheckpointKeyAttr, builder.getStringAttr(key->name));
    if (key && !key->slice.empty())
      handle->setAttr(kCheckpointSliceAttr, builder.getStringAttr(key->slice));
  });
}
