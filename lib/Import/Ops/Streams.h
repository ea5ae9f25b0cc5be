//===- Streams.h - Where a random op draws from ---------------------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_STREAMS_H
#define DFOPS_LIB_IMPORT_OPS_STREAMS_H

#include "NodeBuilder.h"

namespace mlir::dfops::graph {

/// What a stateful op reserves for each number that it draws.
inline constexpr int64_t kBlocksPerNumber = 256;

/// Gives the node's stream, of which it needs so many blocks. The inputs that
/// say which start at `position`.
using FindStream = Value (*)(NodeBuilder &b, size_t position, Value blocks);

Value reserveOwnStream(NodeBuilder &b, size_t position, Value blocks);
Value scrambleSeed(NodeBuilder &b, size_t position, Value blocks = nullptr);
Value joinKeyAndCounter(NodeBuilder &b, size_t position, Value blocks);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_STREAMS_H
