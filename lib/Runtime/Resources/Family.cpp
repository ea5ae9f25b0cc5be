//===- Family.cpp - Resources that differ in a run-time index -------------===//

#include "Family.h"

#include "../Tasks/Task.h"

using namespace dfops::runtime;

Ref<DfOpsObject> Family::findOrCreate(int64_t index) {
  std::lock_guard guard(lock);
  DfOpsObject *handle = findPermanent(index);
  if (auto found = counted.find(index); found != counted.end())
    handle = found->second->getHandle();
  if (!handle)
    handle = isSmall(index) ? addPermanent(index) : addCounted(index);
  retain(handle);
  return Ref<DfOpsObject>(handle);
}

std::unique_ptr<Resource> Family::createMember(int64_t index) const {
  return create(spec, title + "[" + std::to_string(index) + "]");
}

DfOpsObject *Family::addPermanent(int64_t index) {
  // A program that moves on to new indices leaves no large buffers behind.
  if (permanent.size() >= kLeastSweep)
    permanent[permanent.size() - kLeastSweep]->trim();
  DfOpsObject *handle =
      permanent.emplace_back(createMember(index))->getHandle();
  handle->references = kPermanent;
  bySmallIndex[index].store(handle, std::memory_order_release);
  return handle;
}

DfOpsObject *Family::addCounted(int64_t index) {
  if (counted.size() >= sweepAt)
    sweep();
  std::unique_ptr<Resource, ReleaseHandle> member(
      createMember(index).release());
  member->restore(residues.get(index));
  return counted.emplace(index, std::move(member)).first->second->getHandle();
}

void Family::sweep() {
  std::erase_if(counted, [&](auto &entry) {
    auto &[index, member] = entry;
    std::optional<Residue> residue =
        isUnique(member->getHandle()) ? member->getResidue() : std::nullopt;
    if (residue)
      residues.set(index, *residue);
    return residue.has_value();
  });
  sweepAt = std::max(2 * counted.size(), kLeastSweep);
  if (counted.bucket_count() > 8 * sweepAt)
    counted.rehash(sweepAt);
}

/// Apart, so that the fast path needs no frame.
[[gnu::noinline]] static DfOpsStatus findSlowly(DfOpsTask *task,
                                                const DfOpsSite *site,
                                                Family *family, int64_t index,
                                                DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    results[0].pointer = family->findOrCreate(index).release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsFamilyMember(DfOpsTask *task, const DfOpsSite *site,
                              void *family, int64_t index,
                              DfOpsValue *results) {
  DfOpsObject *found = static_cast<Family *>(family)->findPermanent(index);
  if (!found) [[unlikely]]
    return findSlowly(task, site, static_cast<Family *>(family), index,
                      results);
  results[0].pointer = found;
  return DFOPS_OK;
}
