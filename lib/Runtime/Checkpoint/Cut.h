//===- Cut.h - An instant outside all critical sections -------------------===//

#ifndef DFOPS_LIB_RUNTIME_CHECKPOINT_CUT_H
#define DFOPS_LIB_RUNTIME_CHECKPOINT_CUT_H

#include "../Resources/Registry.h"
#include "../Tasks/Scheduler.h"

namespace dfops::runtime {

/// While it lives, no task runs and no mutex is held. A session has one at a
/// time.
class Cut {
public:
  /// Throws if the timeout expires or the host cancels its calls first.
  Cut(Scheduler &scheduler, Registry &registry, int64_t timeoutMs);

private:
  struct Resume {
    void operator()(Scheduler *paused) const { paused->resume(); }
  };

  /// Adds them to `watched` too.
  std::vector<Lock *> findHeldLocks(Registry &registry);

  std::vector<Ref<DfOpsObject>> watched;
  /// For the message: a mutex that was in the way.
  std::string obstacle;
  std::unique_ptr<Scheduler, Resume> paused;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CHECKPOINT_CUT_H
