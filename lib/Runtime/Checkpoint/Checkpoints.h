//===- Checkpoints.h - Saving and restoring a session ---------------------===//

#ifndef DFOPS_LIB_RUNTIME_CHECKPOINT_CHECKPOINTS_H
#define DFOPS_LIB_RUNTIME_CHECKPOINT_CHECKPOINTS_H

#include "../Bundle/Reader.h"
#include "../Resources/Registry.h"
#include "../Tasks/Scheduler.h"
#include "Cut.h"

namespace dfops::runtime {

/// The other processes of a cluster, as the first one sees them.
class Peers {
public:
  using States = std::vector<std::pair<const DfOpsResource *, State>>;

  virtual ~Peers() = default;

  /// Whether this process has only a stand-in for the resource.
  virtual bool isElsewhere(const DfOpsResource &spec) const = 0;
  /// The resources that they have and that checkpoints keep.
  virtual std::vector<const DfOpsResource *> getResources() const = 0;
  /// Runs `body` at a cut of all processes.
  virtual void atCut(int64_t timeoutMs, const std::function<void()> &body) = 0;

  // These are for that body.
  virtual States save() = 0;
  virtual void prepareLoad(const States &states) = 0;
  virtual void commit() = 0;
};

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

  /// As `Registry::resolve`, and restores the resources that are new. A task
  /// that calls it pauses for a cut meanwhile.
  std::vector<void *> resolve(const DfOpsModule &module, Task *task = nullptr);

  Peers *peers = nullptr;

private:
  /// Those of this process that checkpoints keep.
  std::vector<const Registry::Entry *> getOwnEntries();
  void atCut(int64_t timeoutMs, const std::function<void()> &body);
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
