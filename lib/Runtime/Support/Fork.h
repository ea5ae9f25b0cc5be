//===- Fork.h - Telling a process from its parent -------------------------===//

#ifndef DFOPS_LIB_RUNTIME_SUPPORT_FORK_H
#define DFOPS_LIB_RUNTIME_SUPPORT_FORK_H

#include <cstdint>

namespace dfops::runtime {

/// How many forks lie between this process and the one that loaded the library.
/// What was made in another generation has lost its threads, and its locks may
/// be held for ever.
uint64_t getForkGeneration();

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_SUPPORT_FORK_H
