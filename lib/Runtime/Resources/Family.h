//===- Family.h - Resources that differ in a run-time index ---------------===//
//
// Members with small indices, the usual kind, are permanent: they are found
// without a lock and never counted. The others are counted. Whenever their
// number has doubled, a sweep frees those that have no handle and hold nothing.
// No program can tell, since a new member continues from the old one's residue.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_FAMILY_H
#define DFOPS_LIB_RUNTIME_RESOURCES_FAMILY_H

#include "Residues.h"

#include <array>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace dfops::runtime {

class Family {
public:
  Family(const DfOpsResource &spec, CreateResource create, std::string title)
      : spec(spec), create(create), title(std::move(title)) {}

  /// Null unless the index is small and its member exists.
  DfOpsObject *findPermanent(int64_t index) const {
    return isSmall(index) ? bySmallIndex[index].load(std::memory_order_acquire)
                          : nullptr;
  }
  Ref<DfOpsObject> findOrCreate(int64_t index);

  /// In order of their indices. Only a task can make a sweep free them.
  std::map<int64_t, Resource *> getMembers();

  /// As for a `Resource`. The parts of a member start with its index.
  State save();
  Commit prepareLoad(const State &state);

  /// Whether the title is that of a counted member, which a sweep may free.
  static bool isFleeting(std::string_view memberTitle);

private:
  static constexpr size_t kNumSmallIndices = 4096, kLeastSweep = 32;

  struct ReleaseHandle {
    void operator()(Resource *member) const { release(member->getHandle()); }
  };

  using Members =
      std::unordered_map<int64_t, std::unique_ptr<Resource, ReleaseHandle>>;

  static bool isSmall(int64_t index) {
    return uint64_t(index) < kNumSmallIndices;
  }
  /// Gives a new or spare member the title and residue of the index.
  void prepare(Resource &member, int64_t index) const;
  DfOpsObject *addPermanent(int64_t index);
  DfOpsObject *addCounted(int64_t index);
  void sweep();

  const DfOpsResource &spec;
  const CreateResource create;
  const std::string title;
  std::array<std::atomic<DfOpsObject *>, kNumSmallIndices> bySmallIndex = {};

  std::mutex lock;
  /// In order of creation.
  std::vector<std::pair<int64_t, std::unique_ptr<Resource>>> permanent;
  /// Holds one reference to each. Only it gives out a second, under the lock.
  Members counted;
  /// A few of the swept ones. Renaming is several times quicker than creating.
  std::vector<Members::node_type> spares;
  size_t sweepAt = kLeastSweep;
  Residues residues;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_FAMILY_H
