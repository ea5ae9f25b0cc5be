//===- Mpi.h - Messages and collectives over Open MPI ---------------------===//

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

  // All processes of the job must be about to call these two, whose buffers
  // have a share of `bytes` for each. Other messages pass meanwhile.
  static constexpr size_t kMostBytesOfShares = size_t(1) << 30;
  /// Sends each its share. The one from task `i` becomes share `places[i]`. A
  /// task drops its own if that is -1.
  virtual void exchangeShares(const char *sent, char *received, int bytes,
                              std::span<const int> places) = 0;
  /// Fills in the shares of the others.
  virtual void gatherShares(char *shares, int bytes) = 0;

  /// Says that all processes are done with it, so that MPI can end in order.
  /// Otherwise the launcher ends the others when this one exits.
  virtual void close() = 0;
  [[noreturn]] virtual void abort(std::string_view why) = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CLUSTER_MPI_H
