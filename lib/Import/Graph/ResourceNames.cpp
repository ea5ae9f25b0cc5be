//===- ResourceNames.cpp - The identity, type and device of handle nodes --===//

#include "ResourceNames.h"

#include "../Formats/Attributes.h"
#include "../Formats/Types.h"

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

/// The name that TensorFlow 2 gives a resource that nothing else may find.
static constexpr StringLiteral kAnonymous =
    "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

static bool isRefVariable(StringRef op) {
  return op == "Variable" || op == "VariableV2";
}

static StringRef getSharedName(const tf::NodeDef &def) {
  StringRef name = getGivenAttr(def.attr(), "shared_name").s();
  if (name.empty() && (isRefVariable(def.op()) ||
                       getGivenAttr(def.attr(), "use_node_name_sharing").b()))
    return def.name();
  return name == kAnonymous ? "" : name;
}

bool graph::isQueueHandle(StringRef op) {
  op.consume_back("V2");
  return llvm::is_contained(
      {"FIFOQueue", "PaddingFIFOQueue", "PriorityQueue", "RandomShuffleQueue"},
      op);
}

static bool isHandle(const tf::NodeDef &def) {
  return StringRef(def.op()).contains("HashTable") || isQueueHandle(def.op()) ||
         StringRef(def.op()).ends_with("ConditionalAccumulator") ||
         llvm::is_contained(
             {"VarHandleOp", "Variable", "VariableV2", "MutexV2", "Barrier"},
             StringRef(def.op()));
}

static tf::TensorShapeProto getDeclaredShape(const tf::NodeDef &def) {
  const tf::AttrValue &given = getGivenAttr(def.attr(), "shape");
  tf::TensorShapeProto shape = given.shape();
  // The first Variable op could not tell a scalar from an unknown shape.
  if (def.op() == "Variable" ? shape.dim_size() == 0
                             : def.op() == "Placeholder" && !given.has_shape())
    shape.set_unknown_rank(true);
  return shape;
}

/// One that cannot be read counts, so that it is refused.
static bool namesDevice(StringRef device) {
  std::optional<DeviceName> name = DeviceName::parse(device);
  return name ? name->local || !name->job.empty() : !device.trim('/').empty();
}

ResourceNames::Identity ResourceNames::getIdentity(const tf::NodeDef &def) {
  StringRef name = getSharedName(def),
            container = getGivenAttr(def.attr(), "container").s();
  if (name.empty())
    return {def.op(), "/unshared", def.name()};
  return {isRefVariable(def.op()) ? "VariableV2" : def.op(),
          container.empty() ? "localhost" : container.str(), name.str()};
}

ResourceNames::Identity ResourceNames::getPlace(const tf::NodeDef &def) {
  Identity identity = getIdentity(def);
  std::get<0>(identity).clear();
  return identity;
}

ResourceNames::ResourceNames(const tf::GraphDef &file, MLIRContext *context)
    : context(context) {
  survey(file.node());
  for (const tf::FunctionDef &function : file.library().function())
    survey(function.node_def());
}

void ResourceNames::survey(const Nodes &nodes) {
  llvm::StringMap<const tf::NodeDef *> byName;
  for (const tf::NodeDef &def : nodes) {
    byName[def.name()] = &def;
    if (namesDevice(def.device()))
      devices[&def] = def.device();
  }
  auto getFirstInput = [&](const tf::NodeDef &def) {
    return def.input_size()
               ? byName.lookup(StringRef(def.input(0)).split(':').first)
               : nullptr;
  };
  auto findOrigin = [&](StringRef edge) {
    const tf::NodeDef *def = byName.lookup(edge.split(':').first);
    for (int hops = 0; def && hops < nodes.size() &&
                       (def->op() == "Identity" || def->op() == "Cast");
         ++hops)
      def = getFirstInput(*def);
    return def;
  };
  auto widen = [&](const tf::NodeDef &handle,
                   const tf::TensorShapeProto &shape) {
    // One element type for all, since handles that disagree on it are refused.
    Type type = getValueType(shape, Float32Type::get(context)),
         &stored = storedTypes[getIdentity(handle)];
    stored = stored ? joinTypes(stored, type) : type;
  };

  for (const tf::NodeDef &def : nodes) {
    for (StringRef group : getGivenAttr(def.attr(), "_class").list().s())
      if (const tf::NodeDef *anchor =
              group.consume_front("loc:@") ? byName.lookup(group) : nullptr;
          devices.contains(anchor))
        devices.try_emplace(&def, devices.lookup(anchor));
    if (const tf::NodeDef *handle = getFirstInput(def);
        handle && isHandle(*handle) && devices.contains(&def))
      devices.try_emplace(handle, devices.lookup(&def));

    if (!getSharedName(def).empty()) {
      sharedNames.emplace(getSharedName(def));
      namesakes[getPlace(def)].push_back(&def);
    }
    if (def.op() == "VarHandleOp")
      resourceVariableNames.emplace(getSharedName(def));
    if (def.op() == "VarHandleOp" || isRefVariable(def.op()) ||
        def.op() == "TemporaryVariable")
      widen(def, getDeclaredShape(def));
    // A fed value may have any shape that its placeholder allows. Even
    // `validate_shape` lets a first assignment through.
    if (def.op() == "AssignVariableOp" && def.input_size() > 1) {
      const tf::NodeDef *handle = findOrigin(def.input(0)),
                        *source = findOrigin(def.input(1));
      if (handle && handle->op() == "VarHandleOp" && source &&
          source->op() == "Placeholder")
        widen(*handle, getDeclaredShape(*source));
    }
    if (const tf::AttrValue &validates =
            getGivenAttr(def.attr(), "validate_shape");
        def.op() != "Assign" || !validates.has_b() || validates.b())
      continue;
    // This op may give its ref any shape.
    const tf::NodeDef *root = &def;
    for (int hops = 0;
         root && root->input_size() &&
         !StringRef(root->input(0)).starts_with("^") && hops < nodes.size();
         ++hops)
      root = getFirstInput(*root);
    tf::TensorShapeProto anyShape;
    anyShape.set_unknown_rank(true);
    if (root)
      widen(*root, anyShape);
  }
}

std::string ResourceNames::getName(const Node &handle) const {
  StringRef shared = getSharedName(*handle.def);
  // A ref variable is another kind of resource than a resource variable.
  if (isRefVariable(handle.getOp()) && resourceVariableNames.contains(shared))
    return (shared + " (ref)").str();
  if (!shared.empty())
    return shared.str();
  return sharedNames.contains(handle.name) ? handle.name + " (unshared)"
                                           : handle.name;
}

ArrayRef<const tf::NodeDef *>
ResourceNames::getNamesakes(const Node &node) const {
  auto found = namesakes.find(getPlace(*node.def));
  if (found == namesakes.end())
    return {};
  return found->second;
}

Type ResourceNames::getStoredType(const Node &handle, Type declared) const {
  return withElementType(storedTypes.at(getIdentity(*handle.def)),
                         getElementTypeOrSelf(declared));
}

StringRef ResourceNames::getDevice(const Node &node) const {
  // The nodes of a function's instance are not those of the file.
  return node.def && namesDevice(node.def->device())
             ? StringRef(node.def->device())
             : devices.lookup(node.def);
}
