//===- Stalls.h - Deadlocks of several processes --------------------------===//

#ifndef DFOPS_LIB_RUNTIME_CLUSTER_STALLS_H
#define DFOPS_LIB_RUNTIME_CLUSTER_STALLS_H

#include "../Debug/Deadlock.h"
#include "Post.h"

namespace dfops::runtime {

/// While its own tasks all wait, the first process asks the others now and then
/// whether theirs do, and how many messages they have sent and received. If two
/// rounds in a row give the same counts, and those balance, then none was in
/// flight between the rounds, and none ever will be.
class Stalls {
public:
  Stalls(Scheduler &scheduler, Post &post, DeadlockDetector &detector)
      : scheduler(scheduler), post(post), detector(detector) {}

  void startWatching();
  void stopWatching();
  void handle(Message message);

private:
  struct Round {
    bool operator==(const Round &) const = default;
    void add(Message answer);

    bool isQuiet = true, hasCause = false;
    int64_t numSent = 0, numReceived = 0;
    std::string report;
    /// By rank.
    std::map<int, int64_t> receivedBy;
  };

  void watch();
  Message describeOwn();
  Round probe();
  void abortOwn(int64_t numReceived, std::string report, bool hasCause);

  Scheduler &scheduler;
  Post &post;
  DeadlockDetector &detector;
  std::mutex lock;
  std::condition_variable changed;
  bool isWatching = false, isStopping = false;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CLUSTER_STALLS_H
