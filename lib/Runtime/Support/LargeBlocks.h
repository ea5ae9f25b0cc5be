//===- LargeBlocks.h - Memory for large tensors ---------------------------===//

#ifndef DFOPS_LIB_RUNTIME_SUPPORT_LARGEBLOCKS_H
#define DFOPS_LIB_RUNTIME_SUPPORT_LARGEBLOCKS_H

#include <cstddef>

namespace dfops::runtime {

/// Keeps freed blocks for the next step of a model. `malloc` would give them
/// back to the system, and each page would then fault again. What is kept and
/// what is in use never exceed twice the most that was in use at once.
class LargeBlocks {
public:
  static constexpr size_t kLeastBytes = 64 << 10;

  static void *allocate(size_t bytes);
  static void free(void *memory);
  /// Frees what is kept.
  static void trim();
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_SUPPORT_LARGEBLOCKS_H
