//===- Message.h - What one host sends another ----------------------------===//

#ifndef DFOPS_LIB_RUNTIME_CLUSTER_MESSAGE_H
#define DFOPS_LIB_RUNTIME_CLUSTER_MESSAGE_H

#include "../Tensor/Tensor.h"
#include "Jobs.h"

#include <bit>

namespace dfops::runtime {

/// Read in the order in which it was written. Hosts trust each other.
struct Message {
  enum Kind : int64_t {
    /// To a message that has the same `id`.
    Reply,
    Trip,
    Cancel,
    /// Of a reference to a resource.
    Release,
    Event,
    Ping,
    Stop,
    // The search for a deadlock.
    Probe,
    Abort,
    // A checkpoint.
    Pause,
    Save,
    Prepare,
    Commit,
    Resume,
  };

  explicit Message(Kind kind = Reply, int64_t id = 0) : kind(kind), id(id) {}

  Message &add(int64_t word) {
    constexpr size_t kUsualWords = 16;
    words.reserve(kUsualWords);
    words.push_back(word);
    return *this;
  }
  Message &add(HostId host) { return add(std::bit_cast<int64_t>(host)); }
  Message &add(std::string_view text) {
    size_t start = add(std::ssize(text)).words.size();
    words.resize(start + (text.size() + 7) / 8);
    text.copy(reinterpret_cast<char *>(words.data() + start), text.size());
    return *this;
  }
  /// It must be frozen.
  Message &add(TensorRef tensor) {
    tensors.push_back(std::move(tensor));
    return *this;
  }

  int64_t takeWord() { return words[numWordsRead++]; }
  HostId takeHost() { return std::bit_cast<HostId>(takeWord()); }
  std::string_view takeText() {
    size_t size = takeWord();
    size_t start = std::exchange(numWordsRead, numWordsRead + (size + 7) / 8);
    return {reinterpret_cast<const char *>(words.data() + start), size};
  }
  /// Throws if there was no memory to receive it.
  TensorRef takeTensor() {
    if (!tensors[numTensorsRead])
      throw std::bad_alloc();
    return std::move(tensors[numTensorsRead++]);
  }

  Kind kind;
  int64_t id;
  /// The rank of the process that it goes to, or has come from.
  int peer = 0;
  std::vector<int64_t> words;
  std::vector<TensorRef> tensors;
  /// The references that its words hand over, until the receiver or MPI has
  /// them.
  std::vector<Ref<DfOpsObject>> loans;
  size_t numWordsRead = 0, numTensorsRead = 0, numLoansRead = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CLUSTER_MESSAGE_H
