//===- Trace.h - A timeline of a run --------------------------------------===//

#ifndef DFOPS_DRIVER_TRACE_H
#define DFOPS_DRIVER_TRACE_H

#include "DfOps/Runtime/Observe.h"

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

#include <chrono>
#include <mutex>

namespace mlir::dfops {

/// Writes events as they come, in the JSON array form of Chrome's trace event
/// format. Each task and each mutex has a track, and each host a group of them.
/// The array ends with the `Trace`.
class Trace {
public:
  explicit Trace(raw_ostream &stream);
  ~Trace();

  /// May be called on any thread.
  void record(const DfOpsEvent &event);

private:
  /// Those of the hosts follow.
  enum Group : int32_t { kTasks = 1, kMutexes, kQueues };
  struct Track {
    Group group;
    int64_t id;
  };

  void write(StringRef phase, Track track, StringRef name, StringRef key = "",
             llvm::json::Value value = nullptr);
  void begin(Track track, StringRef name, StringRef location);
  Track getTrack(Group group, StringRef name);
  Track getTask(const DfOpsEvent &event, StringRef name);
  void endKernel(Track task);

  std::mutex lock;
  llvm::json::OStream json;
  llvm::StringMap<int64_t> tracks;
  llvm::StringMap<Group> hosts;
  DenseMap<int64_t, Group> hostOfTask;
  /// Of the event that is being recorded.
  std::chrono::nanoseconds age{};
  /// The tracks on which a kernel has begun and not ended.
  DenseSet<int64_t> inKernel;
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();
};

} // namespace mlir::dfops

#endif // DFOPS_DRIVER_TRACE_H
