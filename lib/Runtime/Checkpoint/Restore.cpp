//===- Restore.cpp - Reading a checkpoint ---------------------------------===//

#include "Checkpoints.h"
#include "Keys.h"

#include <set>
#include <unistd.h>

using namespace dfops::runtime;

namespace {

/// The states that a bundle has for resources.
class Loader {
public:
  /// `entries` tell which keys belong to a model.
  Loader(const BundleReader &bundle,
         std::span<const Registry::Entry *const> entries)
      : bundle(bundle) {
    for (const Registry::Entry *entry : entries)
      if (isSaved(*entry->spec) && *entry->spec->checkpointKey)
        for (const SharedKey &shared : getSharedKeys(*entry->spec))
          modelKeys.insert(shared.key);
    findRoot();
    if (bundle.find(kVersionKey) &&
        readNumber(kVersionKey) > kCheckpointVersion)
      raise(DFOPS_FAILED_PRECONDITION, bundle.getPath(),
            " has a newer format than this release reads; use a newer DfOps");
  }

  bool hasRoot() const { return !root.empty(); }

  /// None if the bundle does not know the resource.
  std::optional<State> read(const DfOpsResource &spec) {
    std::string own = getOwnKey(spec);
    bool isListed = bundle.find(own);
    State state;
    if (!isListed || readNumber(own)) {
      for (const auto &[part, key] : getSharedKeys(spec)) {
        bool isItsOwn = *spec.checkpointKey || !modelKeys.contains(key);
        if (isItsOwn && bundle.find(root + key))
          state.parts[part] = readShared(spec, root + key);
      }
    }
    own += "/";
    const auto &entries = bundle.getIndex().entries;
    for (auto next = entries.lower_bound(own);
         next != entries.end() && next->first.starts_with(own); ++next)
      state.parts[next->first.substr(own.size())] = readPart(next->first);
    return isListed || !state.empty() ? std::optional(std::move(state))
                                      : std::nullopt;
  }

  /// Names the resource and the file in an error.
  Commit prepare(const Registry::Entry &entry, const State &state) const {
    try {
      return entry.prepareLoad(state);
    } catch (const Failure &failure) {
      raise(failure.code, "cannot restore ", describe(*entry.spec), " from ",
            bundle.getPath(), ": ", failure.message);
    }
  }

  void verifyUnread() const {
    for (const auto &[key, entry] : bundle.getIndex().entries)
      if (!key.starts_with('\0') && !checked.contains(key))
        bundle.verify(key);
  }

private:
  /// `tf.train.Checkpoint(model=model)` starts the model's keys with `model/`.
  void findRoot() {
    if (modelKeys.empty() || bundle.find(*modelKeys.begin()))
      return;
    std::string end = "/" + *modelKeys.begin();
    std::vector<std::string> roots;
    for (const auto &[key, entry] : bundle.getIndex().entries) {
      if (!key.ends_with(end))
        continue;
      std::string start = key.substr(0, key.size() - end.size() + 1);
      if (std::ranges::all_of(modelKeys, [&](const std::string &wanted) {
            return bundle.find(start + wanted);
          }))
        roots.push_back(start);
    }
    if (roots.size() == 1)
      root = roots.front();
  }

  State::Part readPart(const std::string &key) {
    TensorRef tensor = bundle.read(key);
    checked.insert(key);
    return {bundle.find(key)->getDType().value_or(0), std::move(tensor)};
  }

  int64_t readNumber(const std::string &key) {
    auto [dtype, tensor] = readPart(key);
    if (dtype != DFOPS_I64 || tensor->rank != 0)
      raiseDamaged(bundle.getPath(), quoted(key) + " is not a number");
    return elementsOf<int64_t>(*tensor)[0];
  }

  State::Part readShared(const DfOpsResource &spec, const std::string &key) {
    if (!*spec.checkpointSlice)
      return readPart(key);
    auto [shape, slice] = ShapeAndSlice(spec.checkpointSlice);
    if (Shape saved = bundle.find(key)->shape; !sameShape(saved, shape))
      raise(DFOPS_INVALID_ARGUMENT, quoted(key), " has shape ", saved, " in ",
            bundle.getPath(), ", not ", Shape(shape));
    if (!partitioned.has(key))
      partitioned.parts[key] = readPart(key);
    const State::Part &whole = partitioned.parts[key];
    return {whole.dtype, takeSlice(*whole.tensor, slice)};
  }

  const BundleReader &bundle;
  std::string root;
  std::set<std::string, std::less<>> modelKeys, checked;
  /// The tensors of which variables are slices.
  State partitioned;
};

} // namespace

void Checkpoints::restore(std::shared_ptr<const BundleReader> bundle,
                          int64_t timeoutMs, bool mayBeUnrelated) {
  std::lock_guard guard(lock);
  std::vector<const Registry::Entry *> entries = getOwnEntries();
  Loader loader(*bundle, registry.getEntries());
  const DfOpsResource *missing = nullptr;
  auto read = [&](const DfOpsResource *spec, auto owner, auto &states) {
    if (std::optional<State> state = loader.read(*spec))
      states.emplace_back(owner, std::move(*state));
    else if (*spec->checkpointKey)
      raise(DFOPS_NOT_FOUND, bundle->getPath(), " lacks ",
            quoted(spec->checkpointKey), ", the key of ", describe(*spec));
    else if (!missing)
      missing = spec;
  };
  std::vector<std::pair<const Registry::Entry *, State>> states;
  Peers::States ofPeers;
  for (const Registry::Entry *entry : entries)
    read(entry->spec, entry, states);
  if (peers)
    for (const DfOpsResource *spec : peers->getResources())
      read(spec, spec, ofPeers);
  if (states.empty() && ofPeers.empty() && missing && !mayBeUnrelated)
    raise(DFOPS_NOT_FOUND, bundle->getPath(), " has neither ",
          describe(*missing), " nor any other resource here");
  loader.verifyUnread();

  // Before the cut, so that the old values are freed after it.
  std::vector<Commit> commits;
  commits.reserve(states.size());
  atCut(timeoutMs, [&] {
    for (const auto &[entry, state] : states)
      commits.push_back(loader.prepare(*entry, state));
    if (peers) {
      peers->prepareLoad(ofPeers);
      peers->commit();
    }
    for (const Commit &commit : commits)
      commit();
  });
  // Saves have the model's own keys, which those of a root would contradict.
  if (!loader.hasRoot())
    restored = std::move(bundle);
}

void Checkpoints::restore(const std::string &prefix, int64_t timeoutMs) {
  restore(std::make_shared<BundleReader>(prefix, ""), timeoutMs,
          /*mayBeUnrelated=*/false);
}

void Checkpoints::restoreModel(const std::string &folder) {
  std::string prefix = folder + "/variables/variables";
  if (access(getIndexPath(prefix).c_str(), F_OK) == 0 ||
      std::ranges::any_of(registry.getEntries(), [](auto *entry) {
        return *entry->spec->checkpointKey;
      }))
    restore(std::make_shared<BundleReader>(prefix, folder), /*timeoutMs=*/-1,
            /*mayBeUnrelated=*/true);
}

std::vector<void *> Checkpoints::resolve(const DfOpsModule &module,
                                         Task *task) {
  std::unique_lock guard(lock, std::defer_lock);
  if (!task)
    guard.lock();
  for (; !guard && !guard.try_lock(); std::this_thread::yield())
    scheduler.poll(*task);
  std::optional<Loader> loader;
  if (restored)
    loader.emplace(*restored, registry.getEntries());
  return registry.resolve(module, [&](const Registry::Entry &entry) {
    if (!loader || !isSaved(*entry.spec))
      return;
    if (std::optional<State> state = loader->read(*entry.spec))
      loader->prepare(entry, *state)();
  });
}
