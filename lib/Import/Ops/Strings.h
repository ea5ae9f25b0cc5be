//===- Strings.h - What other ops need for strings ------------------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_STRINGS_H
#define DFOPS_LIB_IMPORT_OPS_STRINGS_H

#include "NodeBuilder.h"

namespace mlir::dfops::graph {

/// `Equal` and `Add` of the node's two inputs, which broadcast.
Value compareStrings(NodeBuilder &b);
Value addStrings(NodeBuilder &b);
Value makeString(NodeBuilder &b, StringRef text);
/// Whether a scalar string is not empty.
Value hasCharacters(NodeBuilder &b, Value string);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_STRINGS_H
