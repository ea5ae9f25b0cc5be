//===- Mutex.h - The slow paths of a mutex --------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_MUTEX_H
#define DFOPS_LIB_RUNTIME_RESOURCES_MUTEX_H

#include "../Tasks/WaitList.h"
#include "Resource.h"

namespace dfops::runtime {

class Mutex;

/// The mutexes of a session that have no name, for a checkpoint to find.
struct MutexList {
  SpinLock lock;
  Mutex *first = nullptr;
};

/// `state` is the holder's address, or a mark for readers, with the low bit set
/// if unlocking must come here. A running task may overtake a sleeping one,
/// which is fast; but one that has waited long is handed the mutex, so that
/// nobody starves.
class alignas(64) Mutex final : public ResourceOf<Mutex, DfOpsMutex, Lock> {
public:
  Mutex(const DfOpsResource &, std::string title);
  ~Mutex() override;

  void joinList(MutexList &into);
  Mutex *getNextInList() const { return next; }

  std::optional<Residue> getResidue() override;

  DfOpsStatus lock(Call call, int64_t deadline, bool shares = false);
  void unlock() override;
  DfOpsStatus awaitChange(Call call, int64_t deadline);

private:
  struct LockRequest {
    int64_t since = 0;
    bool shares = false, granted = false;
  };

  bool tryLock(Task &task);
  DfOpsStatus acquire(Call call, int64_t deadline);
  /// Otherwise makes the next unlock come here.
  bool tryInLine(Task &task, bool shares, bool isFirst);
  void reportUnlock();
  DfOpsStatus waitInLine(Call call, int64_t deadline, bool shares);
  void letGo();
  void releaseToNext();
  void admitReaders();
  void dropLastHandle();
  uintptr_t wakeBit() const;

  SpinLock listLock;
  WaitList<LockRequest> lockers;
  /// Tasks whose `when` condition was false.
  WaitList<NoRequest> watchers;
  int64_t lastHandOff = 0, numReaders = 0;
  /// Whether it has no handle left, and lives only until it is unlocked.
  bool isOrphan = false;
  MutexList *list = nullptr;
  Mutex *previous = nullptr, *next = nullptr;
  /// Who was told of the current hold, and of which task. The mutex guards
  /// them.
  const Scheduler *observedBy = nullptr;
  int64_t observedTask = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_MUTEX_H
