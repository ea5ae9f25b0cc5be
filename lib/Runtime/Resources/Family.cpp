//===- Family.cpp - Resources that differ in a run-time index -------------===//

#include "Family.h"

#include "../Tasks/Task.h"

#include <charconv>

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

void Family::prepare(Resource &member, int64_t index) const {
  char suffix[24] = "[";
  char *end = std::to_chars(suffix + 1, std::end(suffix) - 1, index).ptr;
  *end++ = ']';
  member.title.resize(title.size());
  member.title.append(suffix, end - suffix);
  member.restore(residues.get(index));
}

bool Family::isFleeting(std::string_view memberTitle) {
  if (!memberTitle.ends_with(']'))
    return false;
  int64_t index = 0;
  std::from_chars(memberTitle.begin() + memberTitle.rfind('[') + 1,
                  memberTitle.end(), index);
  return !isSmall(index);
}

DfOpsObject *Family::addPermanent(int64_t index) {
  // A program that moves on to new indices leaves no large buffers behind.
  if (permanent.size() >= kLeastSweep)
    permanent[permanent.size() - kLeastSweep].second->trim();
  std::unique_ptr<Resource> member = create(spec, title);
  prepare(*member, index);
  DfOpsObject *handle =
      permanent.emplace_back(index, std::move(member)).second->getHandle();
  handle->references = kPermanent;
  bySmallIndex[index].store(handle, std::memory_order_release);
  return handle;
}

DfOpsObject *Family::addCounted(int64_t index) {
  if (counted.size() >= sweepAt)
    sweep();
  if (spares.empty()) {
    Members::mapped_type member(create(spec, title).release());
    prepare(*member, index);
    return counted.emplace(index, std::move(member)).first->second->getHandle();
  }
  Members::node_type node = std::move(spares.back());
  spares.pop_back();
  node.key() = index;
  prepare(*node.mapped(), index);
  return counted.insert(std::move(node)).position->second->getHandle();
}

void Family::sweep() {
  for (auto next = counted.begin(); next != counted.end();) {
    auto entry = next++;
    auto &[index, member] = *entry;
    std::optional<Residue> residue =
        isUnique(member->getHandle()) ? member->getResidue() : std::nullopt;
    if (!residue)
      continue;
    residues.set(index, *residue);
    if (spares.size() < kLeastSweep)
      spares.push_back(counted.extract(entry));
    else
      counted.erase(entry);
  }
  sweepAt = std::max(2 * counted.size(), kLeastSweep);
  if (counted.bucket_count() > 8 * sweepAt)
    counted.rehash(sweepAt);
}

std::map<int64_t, Resource *> Family::getMembers() {
  std::lock_guard guard(lock);
  std::map<int64_t, Resource *> members;
  for (auto &[index, member] : permanent)
    members.emplace(index, member.get());
  for (auto &[index, member] : counted)
    members.emplace(index, member.get());
  return members;
}

State Family::save() {
  State state;
  std::vector<int64_t> indices;
  for (auto [index, member] : getMembers()) {
    indices.push_back(index);
    state.addGroup(std::to_string(index), member->save());
  }
  state.addNumbers("members", indices);
  state.addNumbers("residues", residues.flatten());
  return state;
}

Commit Family::prepareLoad(const State &state) {
  Residues savedResidues;
  // They also keep the members from being swept.
  std::map<int64_t, Ref<DfOpsObject>> saved;
  if (!state.empty()) {
    savedResidues = Residues(state.getNumbers("residues"));
    for (int64_t index : state.getNumbers("members"))
      saved.emplace(index, findOrCreate(index));
  }
  std::vector<Commit> commits;
  for (auto [index, member] : getMembers()) {
    std::unique_ptr<Resource> swept;
    if (!saved.contains(index)) {
      swept = create(spec, title);
      swept->restore(savedResidues.get(index));
    }
    commits.push_back(member->prepareLoad(
        swept ? swept->save() : state.getGroup(std::to_string(index))));
  }
  return makeCommit([this, commits = std::move(commits),
                     savedResidues = std::move(savedResidues)]() mutable {
    for (const Commit &commit : commits)
      commit();
    residues = std::move(savedResidues);
  });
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
