//===- Catalog.h - What the name of an op stands for ----------------------===//

#ifndef DFOPS_LIB_IMPORT_GRAPH_CATALOG_H
#define DFOPS_LIB_IMPORT_GRAPH_CATALOG_H

#include "../Formats/OpRegistry.h"
#include "Flow/Roles.h"

#include "llvm/ADT/StringMap.h"

namespace mlir::dfops::graph {

/// The `OpFlags` of an op, or nothing if it cannot be imported.
using FlagLookup = std::optional<unsigned> (*)(StringRef op);

/// The ops that a file may use: its functions, and TensorFlow's ops.
class Catalog {
public:
  Catalog(const tf::FunctionDefLibrary &library, FlagLookup lookup)
      : lookup(lookup) {
    for (const tf::FunctionDef &function : library.function())
      functions.try_emplace(function.signature().name(), &function);
  }

  const tf::FunctionDef *findFunction(StringRef name) const {
    return functions.lookup(name);
  }
  const tf::OpDef *findSignature(StringRef op) const {
    const tf::FunctionDef *function = findFunction(op);
    return function ? &function->signature() : findRegisteredOp(op);
  }
  std::optional<unsigned> findFlags(StringRef op) const {
    return findFunction(op) || getRoleOfOp(op) != Role::Ordinary ? 0
                                                                 : lookup(op);
  }

private:
  FlagLookup lookup;
  llvm::StringMap<const tf::FunctionDef *> functions;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_GRAPH_CATALOG_H
