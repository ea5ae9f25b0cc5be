//===- Mpi.h - Messages and sums over Open MPI ----------------------------===//

#ifndef DFOPS_LIB_RUNTIME_CLUSTER_MPI_H
#define DFOPS_LIB_RUNTIME_CLUSTER_MPI_H

#include "Message.h"

#include <memory>
#include <optional>

namespace dfops::runtime {

/// What `mpirun` or Slurm has told this process, or -1.
int getLauncherRank();

/// A session's own communicator. Any thread may use it. A fault of MPI ends the
/// job.
class Mpi {
public:
  /// Loads and starts MPI, in all processes at once. Throws if it cannot.
  static std::unique_ptr<Mpi> open();
  virtual ~Mpi() = default;

  virtual int getRank() const = 0;
  virtual int getSize() const = 0;

  // All processes call these two.
  virtual std::vector<int64_t> gatherAll(int64_t word) = 0;
  virtual void formJob(int job) = 0;

  /// Never waits. Messages to one process keep their order.
  virtual void send(Message message) = 0;
  /// With `onlyReplies`, the other messages wait for a later call. It answers a
  /// `Ping` by itself.
  virtual std::optional<Message> receive(bool onlyReplies) = 0;
  /// Whether messages wait to be taken, or sends to be completed.
  virtual bool hasMail() const = 0;
  virtual bool isSending() const = 0;

  /// Whether MPI combines such elements as DfOps does.
  static bool canReduce(int64_t dtype, int64_t combiner);
  /// All processes of the job must be about to call it.
  virtual void allReduce(int64_t dtype, int64_t combiner,
                         const DfOpsTensor &value, DfOpsTensor &result) = 0;

  /// Says that all processes are done with it, so that MPI can end in order.
  /// Otherwise the launcher ends the others when this one exits.
  virtual void close() = 0;
  [[noreturn]] virtual void abort(std::string_view why) = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CLUSTER_MPI_H
