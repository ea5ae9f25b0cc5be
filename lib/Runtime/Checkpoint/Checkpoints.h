//===- Checkpoints.h - Saving and restoring a session ---------------------===//

#ifndef DFOPS_LIB_RUNTIME_CHECKPOINT_CHECKPOINTS_H
#define DFOPS_LIB_RUNTIME_CHECKPOINT_CHECKPOINTS_H

#include "../Bundle/Reader.h"
#include "../Resources/Registry.h"
#include "../Tasks/Scheduler.h"

namespace dfops::runtime {

/// A module declares only the resources that its functions use. So the others
/// of the last checkpoint that was restored stay in its files, until a module
/// declares them or a save copies them.
class Checkpoints {
public:
  Checkpoints(Scheduler &scheduler, Registry &registry)
      : scheduler(scheduler), registry(registry) {}

  void save(const std::string &prefix, int64_t timeoutMs);
  void restore(const std::string &prefix, int64_t timeoutMs);
  /// Restores a SavedModel's `variables`, if it has any.
  void restoreModel(const std::string &folder);

  /// As `Registry::resolve`, and restores the resources that are new.
  std::vector<void *> resolve(const DfOpsModule &module);

private:
  void restore(std::shared_ptr<const BundleReader> bundle, int64_t timeoutMs,
               bool mayBeUnrelated);

  Scheduler &scheduler;
  Registry &registry;
  /// Guards `restored`, and is held for a cut.
  std::mutex lock;
  std::shared_ptr<const BundleReader> restored;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CHECKPOINT_CHECKPOINTS_H
