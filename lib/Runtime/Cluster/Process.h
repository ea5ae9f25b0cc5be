//===- Process.h - This process among those of a cluster ------------------===//

#ifndef DFOPS_LIB_RUNTIME_CLUSTER_PROCESS_H
#define DFOPS_LIB_RUNTIME_CLUSTER_PROCESS_H

#include "../Debug/Deadlock.h"
#include "Cuts.h"
#include "Stalls.h"

namespace dfops::runtime {

/// From the moment when all processes have loaded the program, until the first
/// one ends its session.
class Process final : public Observer {
public:
  /// Throws, in all processes, unless they have the same program and cluster.
  static void checkAgreement(Mpi &mpi, const Jobs &jobs,
                             const DfOpsModule &module);

  Process(Cluster &cluster, std::unique_ptr<Mpi> mpi, Registry &registry,
          DeadlockDetector &detector, bool isObserved);
  ~Process() override;

  void start(Checkpoints &checkpoints);
  bool isFirst() const { return post.rank == 0; }
  HostId getHost() const { return post.own; }
  const Peers &getPeers() const { return cuts; }

  /// The first process tells the others to stop, and they wait for that.
  void stop();
  /// Throws if a host does not answer in time, unless three of lower ranks do.
  void checkHosts(int64_t timeoutMs);

private:
  void handle(Message message);
  /// Sends the first process an event of this one.
  DfOpsStatus receive(const DfOpsEvent &event) noexcept override;
  void replay(Message &event);

  Cluster &cluster;
  Post post;
  Stalls stalls;
  Cuts cuts;
  const bool isObserved;
  /// The same instant in each process, as near as MPI can make it.
  const Post::Clock::time_point startedAt = Post::Clock::now();
  std::atomic<bool> isToldToStop = false;
  std::once_flag stopping;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CLUSTER_PROCESS_H
