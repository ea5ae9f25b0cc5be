//===- Cuts.h - Checkpoints of several processes --------------------------===//

#ifndef DFOPS_LIB_RUNTIME_CLUSTER_CUTS_H
#define DFOPS_LIB_RUNTIME_CLUSTER_CUTS_H

#include "Post.h"

namespace dfops::runtime {

/// The first process reads and writes the files. All pause before any hands
/// over its state, so the checkpoint has no effect without its cause.
class Cuts final : public Peers {
public:
  Cuts(Cluster &cluster, Post &post, Registry &registry)
      : cluster(cluster), post(post), registry(registry) {}

  bool isElsewhere(const DfOpsResource &spec) const override;
  std::vector<const DfOpsResource *> getResources() const override;
  void atCut(int64_t timeoutMs, const std::function<void()> &body) override;
  States save() override;
  void prepareLoad(const States &states) override;
  void commit() override { command(Message::Commit); }

  /// In the other processes.
  void handle(Message message);

private:
  /// Those that checkpoints keep, in the order of the module.
  std::vector<const DfOpsResource *> getResourcesOf(int rank) const;
  /// Gives the replies, or throws the first error.
  std::map<int, Message> command(const std::function<Message(int)> &write);
  std::map<int, Message> command(Message::Kind kind) {
    return command([&](int) { return Message(kind); });
  }
  void pause(int64_t timeoutMs);
  void resume();
  void obey(Message &command, Message &reply);

  Cluster &cluster;
  Post &post;
  Registry &registry;
  /// For the threads that obey, one after another.
  std::mutex lock;
  std::optional<Cut> cut;
  std::vector<Commit> commits;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CLUSTER_CUTS_H
