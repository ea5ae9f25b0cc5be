//===- Mutex.h - The slow paths of a mutex --------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_MUTEX_H
#define DFOPS_LIB_RUNTIME_RESOURCES_MUTEX_H

#include "../Tasks/WaitList.h"
#include "Resource.h"

namespace dfops::runtime {

/// `state` is the holder's address, with the low bit set if unlocking must wake
/// somebody. A running task may overtake a sleeping one, which is fast; but one
/// that has waited long is handed the mutex, so that nobody starves.
class alignas(64) Mutex final : public ResourceOf<Mutex, DfOpsMutex, Lock> {
public:
  Mutex(const DfOpsResource &, std::string title)
      : ResourceOf(std::move(title)) {}

  std::optional<Residue> getResidue() override;

  DfOpsStatus lock(Call call, int64_t deadline);
  void unlock() override;
  DfOpsStatus awaitChange(Call call, int64_t deadline);

private:
  struct LockRequest {
    int64_t since = 0;
    bool granted = false;
  };

  bool tryLock(Task &task);
  DfOpsStatus acquire(Call call, int64_t deadline);
  void reportUnlock();
  DfOpsStatus waitInLine(Call call, int64_t deadline);
  void releaseToNext();
  uintptr_t wakeBit() const;

  SpinLock listLock;
  WaitList<LockRequest> lockers;
  /// Tasks whose `when` condition was false.
  WaitList<NoRequest> watchers;
  int64_t lastHandOff = 0;
  /// Who was told of the current hold, and of which task. The mutex guards
  /// them.
  const Scheduler *observedBy = nullptr;
  int64_t observedTask = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_MUTEX_H
