//===- Save.cpp - Writing a checkpoint ------------------------------------===//

#include "../Bundle/Writer.h"
#include "Checkpoints.h"
#include "Keys.h"

#include <set>

using namespace dfops::runtime;

namespace {

class Saver {
public:
  Saver(const std::string &prefix, const BundleReader *restored)
      : writer(prefix), restored(restored) {
    addNumber(kVersionKey, kCheckpointVersion);
  }

  /// Those with a `checkpointKey` come first, so that they get it.
  void add(const DfOpsResource &spec, State state) {
    std::string own = getOwnKey(spec);
    declared.insert(own);
    std::vector<SharedKey> shared = getSharedKeys(spec);
    bool usesShared = !shared.empty();
    for (const auto &[part, key] : shared)
      usesShared &= (claimed.insert(key).second || *spec.checkpointSlice) &&
                    state.has(part);
    if (!usesShared)
      shared.clear();
    for (const auto &[name, key] : shared) {
      State::Part part = std::move(state.parts.extract(name).mapped());
      if (*spec.checkpointSlice)
        addPiece(spec, key, std::move(part));
      else
        writer.add(key, part.dtype, *part.tensor);
    }
    if (!usesShared || !state.empty())
      addNumber(own, usesShared);
    own += "/";
    for (const auto &[name, part] : state.parts)
      writer.add(own + name, part.dtype, *part.tensor);
  }

  void commit() {
    for (auto &[key, whole] : partitioned)
      addWhole(key, whole);
    if (restored)
      for (const auto &[key, entry] : restored->getIndex().entries)
        if (isLeftOver(key))
          writer.copy(key, *restored);
    writer.commit();
  }

private:
  struct Partitioned {
    int64_t dtype;
    std::vector<int64_t> shape;
    std::vector<Piece> pieces;
  };

  void addNumber(const std::string &key, int64_t number) {
    writer.add(key, DFOPS_I64,
               {{}, nullptr, &number, nullptr, 0, sizeof number});
  }

  void addPiece(const DfOpsResource &spec, const std::string &key,
                State::Part part) {
    auto [shape, slice] = ShapeAndSlice(spec.checkpointSlice);
    Partitioned &whole =
        partitioned.try_emplace(key, Partitioned{part.dtype, shape, {}})
            .first->second;
    Shape given = shapeOf(*part.tensor);
    if (whole.dtype != part.dtype || whole.shape != shape ||
        getSliceShape(slice, shape) != std::vector(given.begin(), given.end()))
      raise(DFOPS_INVALID_ARGUMENT, describe(spec), " has shape ", given,
            ", and does not fit its slice of ", quoted(key));
    toHost(*part.tensor);
    whole.pieces.push_back({slice, std::move(part.tensor)});
  }

  /// The pieces that no module declares are as they were restored.
  void addWhole(const std::string &key, Partitioned &whole) {
    int64_t missing = checkedNumElements(whole.shape);
    for (const Piece &piece : whole.pieces)
      missing -= numElements(*piece.tensor);
    if (missing != 0) {
      const IndexEntry *old = restored ? restored->find(key) : nullptr;
      if (!old || old->shape != whole.shape || old->getDType() != whole.dtype)
        raise(DFOPS_FAILED_PRECONDITION, "a slice of ", quoted(key),
              " has no value");
      whole.pieces.insert(whole.pieces.begin(),
                          {Slice(whole.shape.size()), restored->read(key)});
    }
    writer.add(key, whole.dtype, *joinPieces(whole.shape, whole.pieces));
  }

  /// Whether the key of the restored checkpoint is that of no resource here.
  bool isLeftOver(std::string_view key) const {
    // A slice is copied with its tensor.
    if (key.starts_with('\0') || writer.has(key) || claimed.contains(key))
      return false;
    size_t end = 0;
    for (int slashes = 0; slashes < 4 && end != key.npos; ++slashes)
      end = key.find('/', end + 1);
    return !declared.contains(key.substr(0, end));
  }

  BundleWriter writer;
  const BundleReader *restored;
  /// The own keys of the resources, and their shared ones.
  std::set<std::string, std::less<>> declared, claimed;
  std::map<std::string, Partitioned> partitioned;
};

} // namespace

std::vector<const Registry::Entry *> Checkpoints::getOwnEntries() {
  std::vector<const Registry::Entry *> entries = registry.getEntries();
  std::erase_if(entries, [&](auto *entry) {
    return !isSaved(*entry->spec) ||
           (peers && peers->isElsewhere(*entry->spec));
  });
  return entries;
}

void Checkpoints::atCut(int64_t timeoutMs, const std::function<void()> &body) {
  if (peers)
    return peers->atCut(timeoutMs, body);
  Cut cut(scheduler, registry, timeoutMs);
  body();
}

void Checkpoints::save(const std::string &prefix, int64_t timeoutMs) {
  if (prefix.empty() || prefix.ends_with('/'))
    raise(DFOPS_INVALID_ARGUMENT, "a checkpoint needs a name, such as ",
          quoted(prefix + "step-100"));
  Peers::States states;
  std::shared_ptr<const BundleReader> earlier;
  {
    std::lock_guard guard(lock);
    earlier = restored;
    atCut(timeoutMs, [&] {
      if (peers)
        states = peers->save();
      for (const Registry::Entry *entry : getOwnEntries())
        states.emplace_back(entry->spec, entry->save());
    });
  }
  Saver saver(prefix, earlier.get());
  for (bool hasKey : {true, false})
    for (auto &[spec, state] : states)
      if (bool(*spec->checkpointKey) == hasKey)
        saver.add(*spec, std::move(state));
  saver.commit();
}
