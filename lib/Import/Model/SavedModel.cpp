//===- SavedModel.cpp - SavedModels as DfOps programs ---------------------===//

#include "../Emitter/Steps.h"
#include "../Graph/Graph.h"
#include "CheckpointKeys.h"
#include "Signatures.h"

#include "DfOps/Dialect/DfOps/Attributes.h"
#include "DfOps/Dialect/DfOps/Families/Tables.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

using tf::model::MetaGraphDef;

static MetaGraphDef *selectGraph(tf::model::SavedModel &model,
                                 ArrayRef<std::string> tags, Complain refuse) {
  if (tags.empty() && model.meta_graphs_size() == 1)
    return model.mutable_meta_graphs(0);
  std::set<std::string> wanted(tags.begin(), tags.end());
  if (wanted.empty())
    wanted = {"serve"};
  SmallVector<std::string> known;
  for (MetaGraphDef &meta : *model.mutable_meta_graphs()) {
    const auto &own = meta.meta_info_def().tags();
    if (std::set(own.begin(), own.end()) == wanted)
      return &meta;
    known.push_back("'" + llvm::join(own, ",") + "'");
  }
  refuse() << "has no graph with the tags '" << llvm::join(wanted, ",")
           << "'; choose " << llvm::join(known, " or ") << " with --tags";
  return nullptr;
}

static const tf::model::CollectionDef &getCollection(const MetaGraphDef &meta,
                                                     const char *name) {
  auto found = meta.collection_def().find(name);
  return found == meta.collection_def().end()
             ? tf::model::CollectionDef::default_instance()
             : found->second;
}

static tf::NodeDef makeStringNode(const std::string &name, const char *op,
                                  const char *typeAttr,
                                  ArrayRef<std::string> inputs = {}) {
  tf::NodeDef node;
  node.set_name(name);
  node.set_op(op);
  (*node.mutable_attr())[typeAttr].set_type(tf::DT_STRING);
  node.mutable_input()->Add(inputs.begin(), inputs.end());
  return node;
}

/// Makes the tensor of each asset its path in the folder that the model is
/// started from, which ahead-of-time code cannot know yet.
static LogicalResult locateAssets(MetaGraphDef &meta, Complain refuse) {
  std::vector<tf::model::AssetFileDef> assets(meta.asset_file_def().begin(),
                                              meta.asset_file_def().end());
  for (const auto &packed :
       getCollection(meta, "saved_model_assets").any_list().value())
    if (!assets.emplace_back().ParseFromString(packed.value()))
      return refuse() << "has a malformed asset";
  llvm::StringMap<std::string> files;
  for (const tf::model::AssetFileDef &asset : assets) {
    StringRef file = asset.filename();
    if (file.starts_with("/") ||
        llvm::is_contained(llvm::split(file, '/'), ".."))
      return refuse() << "has the asset '" << file
                      << "', which is outside its folder";
    files[getNodeName(asset.tensor_info().name())] = file;
  }

  tf::GraphDef &graph = *meta.mutable_graph_def();
  // A graph that could assign it would choose where it may read.
  if (StringRef(graph.SerializeAsString()).contains(kFolderName))
    return refuse() << "uses the reserved name '" << kFolderName << "'";
  const std::string folder = std::string(kFolderName) + "/read";
  for (int i = 0, numNodes = graph.node_size(); i < numNodes; ++i) {
    std::string name = graph.node(i).name();
    if (!files.contains(name))
      continue;
    tf::NodeDef &tail = *graph.add_node() =
        makeStringNode(kFolderName + ("/assets/" + name), "Const", "dtype");
    tf::TensorProto &value = *(*tail.mutable_attr())["value"].mutable_tensor();
    value.set_dtype(tf::DT_STRING);
    value.add_string_val("/assets/" + files[name]);
    *graph.mutable_node(i) =
        makeStringNode(name, "Add", "T", {folder, tail.name()});
  }
  tf::NodeDef &variable = *graph.add_node() =
      makeStringNode(kFolderName, "VarHandleOp", "dtype");
  (*variable.mutable_attr())["shape"].mutable_shape();
  (*variable.mutable_attr())["shared_name"].set_s(kFolderName);
  *graph.add_node() =
      makeStringNode(folder, "ReadVariableOp", "dtype", {kFolderName});
  return success();
}

/// Confines its reading to the folder that the model is started from, in place
/// of the one that it was imported from.
static void followFolder(TableLoadOp load) {
  ImplicitLocOpBuilder builder(load.getLoc(), load);
  VarHandleOp::Properties properties = {};
  properties.shared_name = builder.getStringAttr(kFolderName);
  Type type = VarType::get(load.getContext(), load.getPath().getType());
  auto variable =
      VarHandleOp::create(builder, TypeRange(type), ValueRange(), properties);
  load.getWithinMutable().assign(ReadOp::create(builder, variable.getResult()));
  load.removeFolderAttr();
}

/// Its outputs are the nodes that run once the weights are read.
static tf::model::SignatureDef getInitializer(const MetaGraphDef &meta) {
  SmallVector<StringRef> targets;
  if (auto found = meta.signature_def().find(kInitName);
      found != meta.signature_def().end())
    for (const auto &output : found->second.outputs())
      targets.push_back(output.second.name());
  for (const char *collection :
       {"saved_model_main_op", "legacy_init_op", "table_initializer"})
    if (targets.empty())
      llvm::append_range(targets,
                         getCollection(meta, collection).node_list().value());
  tf::model::SignatureDef signature;
  for (StringRef target : targets)
    (*signature.mutable_outputs())[target.str()].set_name(
        getNodeName(target).str());
  return signature;
}

/// Signatures that were asked for by name must all be supported. Otherwise one
/// is enough.
static LogicalResult addSignatures(const MetaGraphDef &meta,
                                   const GraphImportOptions &options,
                                   ModuleOp module, Complain refuse) {
  std::vector<std::string> all;
  for (const auto &entry : meta.signature_def())
    if (!StringRef(entry.first).starts_with("__saved_model_"))
      all.push_back(entry.first);
  llvm::sort(all);
  if (all.empty())
    return refuse() << "has no signatures; pass 'signatures=' when you save it";
  for (const std::string &step : options.steps)
    if (!llvm::binary_search(all, step))
      return refuse() << "has no signature '" << step << "'; choose one of '"
                      << llvm::join(all, "', '") << "' with --step";

  SignatureImporter importer(meta.graph_def(), options, module);
  tf::model::SignatureDef initializer = getInitializer(meta);
  bool canStart = initializer.outputs().empty() ||
                  succeeded(importer.add(kInitName, initializer,
                                         DiagnosticSeverity::Error));
  bool areNamed = !options.steps.empty();
  size_t numRefused = 0;
  for (const std::string &name : areNamed ? options.steps : all)
    numRefused += failed(importer.add(name, meta.signature_def().at(name),
                                      areNamed ? DiagnosticSeverity::Error
                                               : DiagnosticSeverity::Warning));
  if (!areNamed && numRefused == all.size())
    return refuse() << "has no signature that can run";
  return canStart && !(areNamed && numRefused) ? importer.verifyFeeds()
                                               : failure();
}

static OwningOpRef<ModuleOp> importSavedModel(llvm::MemoryBufferRef file,
                                              GraphImportOptions options,
                                              MLIRContext *context) {
  auto refuse = [&] {
    return emitError(UnknownLoc::get(context))
           << file.getBufferIdentifier() << " ";
  };
  tf::model::SavedModel model;
  if (failed(parseSavedModel(file, model, context)))
    return nullptr;
  MetaGraphDef *meta = selectGraph(model, options.tags, refuse);
  if (!meta || failed(locateAssets(*meta, refuse)))
    return nullptr;

  SmallString<0> folder(file.getBufferIdentifier());
  (void)llvm::sys::fs::make_absolute(folder);
  llvm::sys::path::remove_filename(folder);
  llvm::sys::path::remove_dots(folder);
  options.folder = folder.str();
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(context));
  (*module)->setAttr(kSavedModelAttr, StringAttr::get(context, folder));
  if (failed(addSignatures(*meta, options, *module, refuse)))
    return nullptr;
  module->walk(followFolder);
  addCheckpointKeys(*meta, *module);
  return module;
}

bool dfops::isGraphDef(llvm::MemoryBufferRef file) {
  return isGraphFile(file.getBufferIdentifier()) && !holdsSavedModel(file);
}

OwningOpRef<ModuleOp> dfops::importGraphDef(llvm::MemoryBufferRef file,
                                            const GraphImportOptions &options,
                                            MLIRContext *context) {
  loadDialects(context);
  if (holdsSavedModel(file))
    return importSavedModel(file, options, context);
  tf::GraphDef graphDef;
  return succeeded(parseGraphDef(file, graphDef, context))
             ? importSteps(graphDef, options, context)
             : nullptr;
}
