//===- GraphDef.h - TensorFlow graphs as DfOps programs -------------------===//

#ifndef DFOPS_IMPORT_GRAPHDEF_H
#define DFOPS_IMPORT_GRAPHDEF_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace mlir::dfops {

/// On an argument of a step: the tensor that it feeds, as `node:0`.
inline constexpr StringLiteral kFeedAttr = "dfops.feed";
/// On a result of a step: the tensor that it fetches.
inline constexpr StringLiteral kFetchAttr = "dfops.fetch";

struct GraphImportOptions {
  /// Comma-separated lists of fetches (`node:0`) and targets (`node`). Each
  /// becomes a function of that name. If there are none, each node that nothing
  /// depends on becomes a step. For a SavedModel: signatures, by default all.
  std::vector<std::string> steps;
  /// Tensors that are fed, with the shape of the value if that is known.
  /// Placeholders need not be listed.
  std::map<std::string, std::optional<std::vector<int64_t>>> feeds;
  /// Choose among the graphs of a SavedModel.
  std::vector<std::string> tags = {};
  /// For a model: its folder, outside which its ops read no file. Empty for a
  /// graph that may read any.
  std::string folder = {};
};

/// Whether the path ends in `.pb` or `.pbtxt`.
bool isGraphFile(StringRef path);

/// Whether it is such a file, and not that of a SavedModel.
bool isGraphDef(llvm::MemoryBufferRef file);

/// A tensor's name with its output number: `x` is `x:0`.
std::string getCanonicalTensorName(StringRef name);

/// Reads a GraphDef, or the `saved_model.pb` of a SavedModel, as text if the
/// buffer's name ends in `.pbtxt`. On failure, emits diagnostics and returns
/// null.
OwningOpRef<ModuleOp> importGraphDef(llvm::MemoryBufferRef file,
                                     const GraphImportOptions &options,
                                     MLIRContext *context);

} // namespace mlir::dfops

#endif // DFOPS_IMPORT_GRAPHDEF_H
