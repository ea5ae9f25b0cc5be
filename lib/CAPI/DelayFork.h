//===- DelayFork.h - Keeping a fork out of the compiler -------------------===//

#ifndef DFOPS_LIB_CAPI_DELAYFORK_H
#define DFOPS_LIB_CAPI_DELAYFORK_H

namespace mlir::dfops {

/// While one lives, a `fork` on another thread waits. LLVM and MLIR have global
/// locks, and a child that inherited one that is held would hang when it
/// compiled. They nest, and any number of threads may have one.
class DelayFork {
public:
  DelayFork();
  DelayFork(const DelayFork &) = delete;
  ~DelayFork();
};

/// Suspends this thread's `DelayFork`, around a wait that a child may end.
class AllowFork {
public:
  AllowFork();
  AllowFork(const AllowFork &) = delete;
  ~AllowFork();
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_CAPI_DELAYFORK_H
