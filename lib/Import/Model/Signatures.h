//===- Signatures.h - A function for each signature -----------------------===//

#ifndef DFOPS_LIB_IMPORT_MODEL_SIGNATURES_H
#define DFOPS_LIB_IMPORT_MODEL_SIGNATURES_H

#include "../Formats/Proto.h"
#include "../Formats/SavedModelProto.h"

#include "DfOps/Import/GraphDef.h"

#include <set>

namespace mlir::dfops::graph {

/// Imports each signature by itself, so that one that is refused leaves the
/// others whole.
class SignatureImporter {
public:
  SignatureImporter(const tf::GraphDef &graph,
                    const GraphImportOptions &options, ModuleOp module)
      : graph(graph), options(options), symbols(module) {}

  /// On failure, emits diagnostics of that severity, which name the signature.
  LogicalResult add(StringRef name, const tf::model::SignatureDef &signature,
                    DiagnosticSeverity severity);
  /// Refuses a feed of the options that no signature so far has taken.
  LogicalResult verifyFeeds() const;

private:
  LogicalResult import(StringRef name,
                       const tf::model::SignatureDef &signature);
  void adoptCallees(ModuleOp source, StringRef signature);
  MLIRContext *getContext() const { return symbols.getOp()->getContext(); }

  const tf::GraphDef &graph;
  const GraphImportOptions &options;
  SymbolTable symbols;
  /// As canonical tensor names.
  std::set<std::string> inputNames;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_MODEL_SIGNATURES_H
