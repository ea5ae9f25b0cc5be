//===- Post.h - The mail between processes --------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_CLUSTER_POST_H
#define DFOPS_LIB_RUNTIME_CLUSTER_POST_H

#include "Cluster.h"
#include "Mpi.h"

#include <condition_variable>
#include <deque>

namespace dfops::runtime {

/// One thread at a time, the poller, takes all that arrives. A task that has
/// just sent a request looks for the reply by itself.
class Post final : public Link {
public:
  using Clock = Scheduler::Clock;
  using Handler = std::function<void(Message)>;

  Post(Cluster &cluster, std::unique_ptr<Mpi> mpi);

  /// `handle` gets all but trips and what belongs to them. Throws if there is
  /// no thread.
  void start(Handler handle);
  /// Ends the poller, and sends no more.
  void stop();

  bool isElsewhere(HostId host) const override { return host != own; }
  Message travel(Call call, HostId host, Message request,
                 bool isBrief) override;
  void release(HostId keeper, int64_t kept) noexcept override;
  void allReduce(int64_t round, int64_t dtype, int64_t combiner,
                 const DfOpsTensor &value, int64_t count,
                 DfOpsTensor &result) override;

  void send(int rank, Message message);
  void answer(const Message &question, Message reply);
  /// Sends each other process what `write` gives for its rank, and returns the
  /// replies that have come by then. No task may call it.
  std::map<int, Message>
  askAll(const std::function<Message(int)> &write,
         Clock::time_point until = Clock::time_point::max());

  /// While this is set, new trips wait, and so none runs during a cut.
  void holdTrips(bool holds);

  const HostId own;
  const int rank, size;
  /// Of the messages that may wake a task. One counts as received only once it
  /// has had its effect.
  std::atomic<int64_t> numSent = 0, numReceived = 0;

private:
  struct Pending;
  class Guest;
  struct InlineGuest;
  using TripKey = std::pair<int, int64_t>;

  /// Ends the job if memory runs out, since the message would be lost.
  template <typename Body>
  auto orAbort(Body body) noexcept {
    try {
      return body();
    } catch (const std::bad_alloc &) {
      mpi->abort("out of memory");
    }
  }

  bool startPoller();
  void poll();
  void alertPoller();
  /// Takes one reply, if there is one.
  void lookForReply();
  /// Returns whether a task was parked for it.
  bool deliver(Message reply);
  /// Returns false if this thread is no longer the poller.
  bool admit(Message message);
  bool serveInline(Message request, std::unique_lock<std::mutex> &admitting);
  void finishTrip(const Message &request, Message reply, bool isListed);

  Cluster &cluster;
  const Host &host;
  std::unique_ptr<Mpi> mpi;
  Handler handle;

  std::mutex sleepLock;
  std::condition_variable alerted;
  std::atomic<bool> isAlerted = false, isAsleep = false, isStopping = false;

  /// Held while a trip starts.
  std::mutex admission;
  std::atomic<bool> holdsTrips = false;
  std::deque<Message> held;

  std::mutex lock;
  /// The trips that can be cancelled.
  std::map<TripKey, Task *> guests;
  std::atomic<int> numWaitingInline = 0;
  /// By the id of a question.
  std::map<int64_t, std::map<int, Message>> answers;
  int64_t numQuestions = 0;
  std::atomic<int64_t> nextRound = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CLUSTER_POST_H
