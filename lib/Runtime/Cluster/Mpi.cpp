//===- Mpi.cpp - Messages and collectives over Open MPI -------------------===//
//
// A message is one small head, for which one receive serves all senders, and
// then the elements of its large tensors, which go straight from and to their
// memory.
//
//===----------------------------------------------------------------------===//

#include "Mpi.h"

#include "../Support/Failure.h"
#include "../Support/SpinLock.h"
#include "MpiLibrary.h"

#include <deque>
#include <list>
#include <unistd.h>

using namespace dfops::runtime;

namespace {

constexpr int kHeadTag = 0, kPayloadTag = 1;
constexpr size_t kHeadWords = 256, kMostInlineBytes = 512;
/// MPI's counts are `int`.
constexpr size_t kChunkBytes = size_t(1) << 30;
/// In place of a kind: the next word is the size of the head, which follows.
constexpr int64_t kLongHead = -1;
constexpr int kLooksBetweenYields = 2048;

/// For all calls of MPI in the process.
constinit SpinLock turn;
std::atomic<int> numOpen = 0;

size_t countWords(size_t bytes) { return (bytes + 7) / 8; }

class OpenMpi final : public Mpi {
public:
  OpenMpi() {
    std::lock_guard guard(turn);
    check(api.Comm_dup(api.find<MPI_Comm>("ompi_mpi_comm_world"), &all));
    check(api.Comm_set_errhandler(
        all, api.find<MPI_Errhandler>("ompi_mpi_errors_return")));
    check(api.Comm_rank(all, &rank));
    check(api.Comm_size(all, &size));
    check(api.Recv_init(incoming, sizeof(incoming), byte, MPI_ANY_SOURCE,
                        kHeadTag, all, &listener));
    ++numOpen;
  }

  ~OpenMpi() override {
    std::lock_guard guard(turn);
    int hasEnded = 0;
    if (api.Finalized(&hasEnded); hasEnded)
      return;
    if (isListening) {
      api.Cancel(&listener);
      api.Wait(&listener, MPI_STATUS_IGNORE);
    }
    api.Request_free(&listener);
  }

  int getRank() const override { return rank; }
  int getSize() const override { return size; }

  std::vector<int64_t> gatherAll(int64_t word) override {
    std::vector<int64_t> words(size);
    std::lock_guard guard(turn);
    check(api.Allgather(&word, sizeof(word), byte, words.data(), sizeof(word),
                        byte, all));
    return words;
  }

  void formJob(int number) override {
    std::lock_guard guard(turn);
    check(api.Comm_split(all, number, rank, &job));
  }

  void send(Message message) override {
    for (const TensorRef &tensor : message.tensors)
      toHost(*tensor);
    for (Ref<DfOpsObject> &loan : message.loans)
      std::ignore = loan.release();
    std::lock_guard guard(turn);
    if (!isClosed)
      post(std::move(message));
  }

  std::optional<Message> receive(bool onlyReplies) override {
    std::lock_guard guard(turn);
    if (isClosed)
      return std::nullopt;
    if (!sending.empty())
      forgetSent();
    auto wanted = std::ranges::find_if(inbox, [&](const Message &message) {
      return !onlyReplies || message.kind == Message::Reply;
    });
    std::optional<Message> message;
    if (wanted != inbox.end()) {
      message = std::move(*wanted);
      inbox.erase(wanted);
    } else if ((message = fetch()) && onlyReplies &&
               message->kind != Message::Reply) {
      inbox.push_back(*std::exchange(message, std::nullopt));
    }
    isBusy.store(!inbox.empty(), std::memory_order_relaxed);
    return message;
  }

  bool hasMail() const override { return isBusy; }
  bool isSending() const override { return numSending > 0; }

  void exchangeShares(const char *sent, char *received, int bytes,
                      std::span<const int> places) override {
    std::vector<int> counts, sources, targets;
    for (int place : places) {
      counts.push_back(place < 0 ? 0 : bytes);
      sources.push_back(int(sources.size()) * bytes);
      targets.push_back(std::max(place, 0) * bytes);
    }
    runCollective([&](MPI_Request *request) {
      return api.Ialltoallv(sent, counts.data(), sources.data(), byte, received,
                            counts.data(), targets.data(), byte, job, request);
    });
  }

  void gatherShares(char *shares, int bytes) override {
    runCollective([&](MPI_Request *request) {
      return api.Iallgather(MPI_IN_PLACE, bytes, byte, shares, bytes, byte, job,
                            request);
    });
  }

  void close() override {
    std::lock_guard guard(turn);
    for (; !sending.empty(); std::this_thread::yield())
      forgetSent();
    isClosed = true;
    --numOpen;
  }

  void abort(std::string_view why) override {
    std::fprintf(
        stderr, "error: unavailable: process %d of the cluster ends it: %.*s\n",
        rank, int(why.size()), why.data());
    api.Abort(all, 1);
    _exit(1);
  }

private:
  /// Keeps what MPI still reads.
  struct Sending {
    std::vector<int64_t> head;
    std::vector<TensorRef> tensors;
    std::vector<MPI_Request> requests;
    int64_t notice[2];
  };

  void check(int code) {
    if (code == MPI_SUCCESS)
      return;
    char text[MPI_MAX_ERROR_STRING];
    int length = 0;
    api.Error_string(code, text, &length);
    abort({text, size_t(length)});
  }

  bool isDone(MPI_Request &request, MPI_Status *status = MPI_STATUS_IGNORE) {
    int flag = 0;
    check(api.Test(&request, &flag, status));
    return flag;
  }

  /// A blocking call would hold up the pings that find a dead host.
  template <typename Start>
  void runCollective(Start start) {
    MPI_Request request = nullptr;
    std::unique_lock guard(turn);
    check(start(&request));
    for (int looks = 1; !isDone(request); ++looks) {
      if (looks % kLooksBetweenYields)
        continue;
      guard.unlock();
      std::this_thread::yield();
      guard.lock();
    }
  }

  /// Listens again only now, so that an answer to the last head goes first.
  bool hasNewHead() {
    if (!isListening)
      check(api.Start(&listener));
    isListening = !isDone(listener, &status);
    return !isListening;
  }

  /// A head has the words, and the shapes and small elements of the tensors.
  void post(Message message) {
    if (spare.empty())
      spare.emplace_back();
    auto &[head, tensors, requests, notice] = spare.front();
    head.assign({message.kind, message.id, std::ssize(message.words),
                 std::ssize(message.tensors)});
    head.insert(head.end(), message.words.begin(), message.words.end());
    for (TensorRef &tensor : message.tensors) {
      size_t bytes = countBytes(*tensor);
      head.insert(head.end(),
                  {int64_t(bytes), tensor->elementSize, tensor->rank});
      head.insert(head.end(), tensor->dims, tensor->dims + tensor->rank);
      if (bytes > kMostInlineBytes) {
        tensors.push_back(std::move(tensor));
        continue;
      }
      head.resize(head.size() + countWords(bytes));
      std::copy_n(bytesOf(*tensor), bytes,
                  reinterpret_cast<char *>(head.data() + head.size() -
                                           countWords(bytes)));
    }
    auto start = [&](const void *data, size_t bytes, int tag) {
      for (size_t done = 0; done < bytes; done += kChunkBytes) {
        MPI_Request request = nullptr;
        check(api.Isend(static_cast<const char *>(data) + done,
                        int(std::min(kChunkBytes, bytes - done)), byte,
                        message.peer, tag, all, &request));
        if (!isDone(request))
          spare.front().requests.push_back(request);
      }
    };
    bool isLong = head.size() > kHeadWords;
    if (isLong) {
      notice[0] = kLongHead;
      notice[1] = std::ssize(head);
      start(notice, sizeof(notice), kHeadTag);
    }
    start(head.data(), head.size() * sizeof(int64_t),
          isLong ? kPayloadTag : kHeadTag);
    for (const TensorRef &tensor : tensors)
      start(tensor->data, countBytes(*tensor), kPayloadTag);
    if (requests.empty())
      return tensors.clear();
    sending.splice(sending.end(), spare);
    ++numSending;
  }

  void forgetSent() {
    numSending -= int(sending.remove_if([&](Sending &each) {
      while (!each.requests.empty() && isDone(each.requests.back()))
        each.requests.pop_back();
      return each.requests.empty();
    }));
  }

  /// Drops the bytes if `data` is null.
  void receivePayload(int peer, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes; done += kChunkBytes) {
      MPI_Request request = nullptr;
      check(api.Irecv(data ? static_cast<char *>(data) + done : nullptr,
                      data ? int(std::min(kChunkBytes, bytes - done)) : 0, byte,
                      peer, kPayloadTag, all, &request));
      for (int flag = 0; !flag;) {
        int code = api.Test(&request, &flag, MPI_STATUS_IGNORE), kind = 0;
        if (api.Error_class(code, &kind); kind == MPI_ERR_TRUNCATE && !data)
          break;
        check(code);
        if (!flag)
          answerPingMeanwhile();
      }
    }
  }

  /// The sender may have died half way, and this process must not seem dead
  /// too. Any other head waits its turn.
  void answerPingMeanwhile() {
    std::this_thread::yield();
    if (waitingPeer < 0 && hasNewHead())
      waitingPeer = status.MPI_SOURCE;
    if (waitingPeer < 0 || incoming[0] != Message::Ping)
      return;
    answerPing(std::exchange(waitingPeer, -1), incoming[1]);
  }

  void answerPing(int peer, int64_t id) {
    Message answer(Message::Reply, id);
    answer.peer = peer;
    post(std::move(answer));
  }

  std::optional<Message> fetch() {
    if (waitingPeer < 0 && !hasNewHead())
      return std::nullopt;
    int peer =
        waitingPeer < 0 ? status.MPI_SOURCE : std::exchange(waitingPeer, -1);
    // Most are plain words.
    bool isPlain = incoming[0] != kLongHead && incoming[3] == 0;
    std::vector<int64_t> copy;
    if (!isPlain) {
      copy.assign(incoming, incoming + kHeadWords);
      if (copy[0] == kLongHead) {
        copy.resize(size_t(copy[1]));
        receivePayload(peer, copy.data(), copy.size() * sizeof(int64_t));
      }
    }
    const int64_t *head = isPlain ? incoming : copy.data(),
                  *next = head + 4 + head[2];
    Message message(Message::Kind{head[0]}, head[1]);
    message.peer = peer;
    message.words.assign(head + 4, next);
    for (int64_t i = 0; i < head[3]; ++i)
      message.tensors.push_back(receiveTensor(peer, next));
    if (message.kind != Message::Ping)
      return message;
    answerPing(peer, message.id);
    return std::nullopt;
  }

  /// Null if there is no memory for it.
  TensorRef receiveTensor(int peer, const int64_t *&next) {
    size_t bytes = next[0];
    int64_t elementSize = next[1];
    Shape shape(next + 3, next[2]);
    next += 3 + shape.size();
    TensorRef tensor;
    try {
      tensor = freeze(HeapTensor::create(elementSize, shape, bytes));
    } catch (const std::bad_alloc &) {
      // Whoever takes it fails.
    }
    if (bytes > kMostInlineBytes) {
      receivePayload(peer, tensor ? tensor->data : nullptr, bytes);
      return tensor;
    }
    if (tensor)
      std::copy_n(reinterpret_cast<const char *>(next), bytes,
                  bytesOf(*tensor));
    next += countWords(bytes);
    return tensor;
  }

  const MpiLibrary &api = MpiLibrary::get();
  MPI_Datatype byte = api.find<MPI_Datatype>("ompi_mpi_byte");
  MPI_Comm all = nullptr, job = nullptr;
  int rank = 0, size = 0;
  bool isClosed = false, isListening = false;

  MPI_Request listener = nullptr;
  MPI_Status status = {};
  int64_t incoming[kHeadWords] = {};
  /// Whose head is in `incoming`, if one was left there.
  int waitingPeer = -1;
  std::deque<Message> inbox;
  std::list<Sending> sending, spare;
  std::atomic<bool> isBusy = false;
  std::atomic<int> numSending = 0;
};

} // namespace

int dfops::runtime::getLauncherRank() {
  for (const char *name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK"})
    if (const char *rank = std::getenv(name))
      return std::atoi(rank);
  return -1;
}

std::unique_ptr<Mpi> Mpi::open() {
  const MpiLibrary &api = MpiLibrary::get();
  static const pid_t process = getpid();
  [[maybe_unused]] static const bool endsAtExit =
      api.isOwn && std::atexit([] {
                     if (getpid() == process && numOpen == 0)
                       MpiLibrary::get().Finalize();
                   }) == 0;
  return std::make_unique<OpenMpi>();
}
