//===- HashedEntries.cpp - Static and mutable tables ----------------------===//
//
// The entries lie in order of insertion, and an index with linear probing finds
// them. A removal moves the last entry into the gap.
//
//===----------------------------------------------------------------------===//

#include "../../Tensor/Text/Text.h"
#include "Entries.h"

#include <limits>
#include <utility>

using namespace dfops::runtime;

namespace {

class HashedEntries final : public Entries {
public:
  using Entries::Entries;

  int64_t size() const override { return keys.size(); }
  int64_t find(std::string_view key) const override {
    return slots[probe(key, hashOf(key))].entry;
  }
  void insert(CellViews newKeys, CellViews newValues) override;
  void remove(std::string_view key) override;
  std::pair<TensorRef, TensorRef> exportAll() const override {
    return {stack(keys), stack(values)};
  }

private:
  struct Slot {
    uint32_t hash = 0;
    int32_t entry = kAbsent;
  };

  static uint32_t hashOf(std::string_view key) {
    return uint32_t(hashMurmur(key));
  }
  static TensorRef stack(const Cells &cells);
  size_t wrap(size_t position) const { return position & (slots.size() - 1); }
  /// The slot of the key, or the free one that it would get.
  size_t probe(std::string_view key, uint32_t hash) const {
    size_t at = wrap(hash);
    while (slots[at].entry != kAbsent &&
           (slots[at].hash != hash || keys[slots[at].entry] != key))
      at = wrap(at + 1);
    return at;
  }
  void grow();

  /// A power of two of them, at most half in use.
  std::vector<Slot> slots = std::vector<Slot>(8);
};

} // namespace

void HashedEntries::grow() {
  if (slots.size() > std::numeric_limits<uint32_t>::max())
    throw std::bad_alloc();
  for (Slot slot : std::exchange(slots, std::vector<Slot>(2 * slots.size()))) {
    if (slot.entry == kAbsent)
      continue;
    size_t at = wrap(slot.hash);
    while (slots[at].entry != kAbsent)
      at = wrap(at + 1);
    slots[at] = slot;
  }
}

void HashedEntries::insert(CellViews newKeys, CellViews newValues) {
  for (size_t i = 0; i < newKeys.size(); ++i) {
    if (2 * size() >= std::ssize(slots))
      grow();
    uint32_t hash = hashOf(newKeys[i]);
    Slot &slot = slots[probe(newKeys[i], hash)];
    if (slot.entry == kAbsent)
      slot = {hash, int32_t(append(newKeys[i], newValues[i]))};
    else
      values.set(slot.entry, newValues[i]);
  }
}

void HashedEntries::remove(std::string_view key) {
  size_t gap = probe(key, hashOf(key));
  int32_t entry = slots[gap].entry;
  if (entry == kAbsent)
    return;
  std::string_view last = keys[size() - 1];
  slots[probe(last, hashOf(last))].entry = entry;
  keys.remove(entry);
  values.remove(entry);
  // No probe may meet a free slot before its key.
  for (size_t at = wrap(gap + 1); slots[at].entry != kAbsent; at = wrap(at + 1))
    if (wrap(at - slots[at].hash) >= wrap(at - gap))
      slots[std::exchange(gap, at)] = slots[at];
  slots[gap] = {};
}

TensorRef HashedEntries::stack(const Cells &cells) {
  int64_t count = cells.size();
  std::vector<std::string_view> views(count);
  for (int64_t i = 0; i < count; ++i)
    views[i] = cells[i];
  return cells.type.stack(concatShapes({&count, 1}, cells.type.shape), views);
}

std::unique_ptr<Entries>
dfops::runtime::createHashedEntries(const CellType &key,
                                    const CellType &value) {
  return std::make_unique<HashedEntries>(key, value);
}
