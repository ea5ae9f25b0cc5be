//===- Cache.h - Compiled code that outlives a process --------------------===//

#ifndef DFOPS_LIB_DRIVER_CACHE_H
#define DFOPS_LIB_DRIVER_CACHE_H

#include "DfOps/Conversion/Passes.h"
#include "DfOps/ExecutionEngine/Jit.h"

namespace mlir::dfops {

/// The place of one program's code in the user's cache. Nothing here is an
/// error: what cannot be read is compiled, and what cannot be written is not
/// kept.
class CacheEntry {
public:
  /// For a module that is ready to be lowered. None if there is no folder that
  /// is the user's alone.
  static std::optional<CacheEntry>
  find(ModuleOp module, const LoweringOptions &lowering, bool optimize);

  std::optional<HostCode> load() const;
  void store(const HostCode &code) const;

private:
  CacheEntry(std::string folder, std::string key)
      : folder(std::move(folder)), key(std::move(key)) {}

  std::string getPath() const { return folder + "/" + key + ".code"; }
  void evict() const;

  std::string folder, key;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_DRIVER_CACHE_H
