//===- Staging.cpp - Elements by key, within a limit of bytes -------------===//

#include "../Line.h"
#include "../Packing.h"
#include "../Resource.h"
#include "Elements.h"

#include "DfOps/Runtime/Families/Staging.h"

using namespace dfops::runtime;

namespace {

/// The element and the components that a call is about.
struct Selection {
  bool has(size_t component) const { return components[component] == '1'; }

  bool isByKey;
  int64_t key;
  const char *components;
};

size_t countPresent(const StagedElement &element) {
  return std::ranges::count_if(element, [](auto &c) { return c.has_value(); });
}

class StagingArea final : public ResourceOf<StagingArea, DfOpsStaging> {
public:
  StagingArea(const DfOpsResource &spec, std::string title)
      : ResourceOf(std::move(title)), types(spec.types, spec.numTypes),
        capacity(spec.capacity < 0 ? INT64_MAX : spec.capacity),
        mostBytes(spec.settings[0] < 0 ? INT64_MAX : spec.settings[0]) {}

  std::optional<Residue> getResidue() override {
    std::lock_guard guard(lock);
    return isEmpty() ? std::optional<Residue>(nextKey) : std::nullopt;
  }
  void restore(Residue residue) override { nextKey = residue; }

  State save() override {
    std::lock_guard guard(lock);
    State state;
    if (isEmpty() && nextKey == 0)
      return state;
    saveElements(state, "", types, contents.complete);
    saveElements(state, kIncomplete, types, contents.incomplete);
    state.addNumber("next_key", int64_t(nextKey));
    return state;
  }

  Commit prepareLoad(const State &state) override {
    Contents loaded;
    uint64_t loadedKey = 0;
    if (!state.empty()) {
      requireComponents(state, types.size());
      loaded.complete = loadElements(state, "", types);
      loaded.incomplete = loadElements(state, kIncomplete, types);
      loadedKey = state.getNumber("next_key");
    }
    for (const StagedElements *each : {&loaded.complete, &loaded.incomplete}) {
      for (const auto &[key, element] : *each) {
        requireAgreement(key < 0 || uint64_t(key) < loadedKey, "next_key");
        loaded.bytes += countBytes(element);
      }
    }
    return makeCommit([this, loadedKey, loaded = std::move(loaded)]() mutable {
      std::lock_guard guard(lock);
      std::swap(contents, loaded);
      nextKey = loadedKey;
      serveAll();
    });
  }

  DfOpsStatus put(Call call, Selection selection, int64_t deadline,
                  const DfOpsValue *values) {
    StagedElement element(types.size());
    for (size_t c = 0; c < types.size(); ++c)
      if (selection.has(c))
        element[c] = StagedValue::keep(*values++, types[c]);
    int64_t bytes = countBytes(element);
    if (bytes > mostBytes)
      return call.fail(DFOPS_RESOURCE_EXHAUSTED, title, " holds at most ",
                       mostBytes, " bytes, so it has no room for ", bytes);
    bool isWhole = countPresent(element) == types.size();
    return perform(call, "for room in ", deadline, [&] {
      if (bytes > mostBytes - contents.bytes ||
          (isWhole && std::ssize(contents.complete) >= capacity))
        return false;
      if (!selection.isByKey && nextKey > uint64_t(INT64_MAX))
        raise(DFOPS_OUT_OF_RANGE, title, " has used the highest key");
      int64_t key = selection.isByKey ? selection.key : int64_t(nextKey);
      isWhole ? addWhole(key, element) : addPart(key, element);
      if (key >= 0)
        nextKey = std::max(nextKey, uint64_t(key) + 1);
      return true;
    });
  }

  DfOpsStatus get(Call call, Selection selection, bool removes,
                  int64_t deadline, DfOpsValue *results) {
    if (!selection.isByKey && selection.key < 0)
      return call.fail(DFOPS_INVALID_ARGUMENT, title, " has no position ",
                       selection.key);
    std::string_view action = removes ? "to take from " : "to peek into ";
    return perform(call, action, deadline, [&] {
      auto found = find(selection);
      if (found == contents.complete.end())
        return false;
      give(found, selection, removes, results);
      return true;
    });
  }

  void clear() {
    Contents old;
    std::lock_guard guard(lock);
    std::swap(contents, old);
    serveAll();
  }

  int64_t size() {
    std::lock_guard guard(lock);
    return std::ssize(contents.complete);
  }

  int64_t incompleteSize() {
    std::lock_guard guard(lock);
    return std::ssize(contents.incomplete);
  }

private:
  static constexpr const char *kIncomplete = "incomplete.";

  struct Contents {
    /// A complete element stays so while its components are taken.
    StagedElements complete, incomplete;
    int64_t bytes = 0;
  };

  bool isEmpty() const {
    return contents.complete.empty() && contents.incomplete.empty();
  }

  /// Each waits for a key or an amount of its own, so none holds back another.
  void serveAll() {
    for (bool changed = true; std::exchange(changed, false);)
      waiting.forEach([&](Line::Entry &entry) { changed |= serve(entry); });
  }

  template <typename Attempt>
  DfOpsStatus perform(Call call, std::string_view action, int64_t deadline,
                      Attempt attempt) {
    if (call.task.isCancelled())
      return DFOPS_UNWINDING;
    std::unique_lock guard(lock);
    DfOpsStatus status = DFOPS_OK;
    if (attempt())
      serveAll();
    else
      status = waitInLine(call, waiting, Operation::of(attempt),
                          {action, title, deadline}, guard, [] {});
    call.task.scheduler.notify(DFOPS_EVENT_DEPTH, call.task.number, call.site,
                               "", title, std::ssize(contents.complete));
    return status;
  }

  /// The first element of a key stays.
  void addWhole(int64_t key, StagedElement &element) {
    int64_t bytes = countBytes(element);
    if (contents.complete.try_emplace(key, std::move(element)).second)
      contents.bytes += bytes;
  }

  void addPart(int64_t key, StagedElement &part) {
    auto entry = contents.incomplete.try_emplace(key, types.size()).first;
    StagedElement &element = entry->second;
    for (size_t c = 0; c < types.size(); ++c)
      if (part[c] && element[c])
        raise(DFOPS_INVALID_ARGUMENT, "key ", key, " of ", title,
              " already has component ", int64_t(c));
    contents.bytes += countBytes(part);
    for (size_t c = 0; c < types.size(); ++c)
      if (part[c])
        element[c] = std::move(part[c]);
    if (countPresent(element) < types.size())
      return;
    if (auto moved =
            contents.complete.insert(contents.incomplete.extract(entry));
        !moved.inserted)
      contents.bytes -= countBytes(moved.node.mapped());
  }

  StagedElements::iterator find(Selection selection) {
    StagedElements &all = contents.complete;
    if (selection.isByKey)
      return all.find(selection.key);
    if (selection.key >= std::ssize(all))
      return all.end();
    // Elements that were put without a key have no gaps between them.
    int64_t lowest = all.begin()->first;
    if (uint64_t(all.rbegin()->first) - uint64_t(lowest) == all.size() - 1)
      return all.find(lowest + selection.key);
    return std::next(all.begin(), selection.key);
  }

  void give(StagedElements::iterator found, Selection selection, bool removes,
            DfOpsValue *results) {
    auto &[key, element] = *found;
    // In TensorFlow's words, since only they tell this fault from others.
    for (size_t c = 0; c < types.size(); ++c)
      if (selection.has(c) && !element[c])
        raise(DFOPS_INVALID_ARGUMENT, title, ": Tensor at index '", int64_t(c),
              "' for key '", key, "' has already been removed.");
    results->bits = key;
    for (size_t c = 0; c < types.size(); ++c) {
      std::optional<StagedValue> &component = element[c];
      if (!component || !selection.has(c))
        continue;
      *++results = component->share();
      if (!removes)
        continue;
      contents.bytes -= component->bytes;
      component.reset();
    }
    if (countPresent(element) == 0)
      contents.complete.erase(found);
  }

  const std::span<const DfOpsType> types;
  const int64_t capacity, mostBytes;

  SpinLock lock;
  Contents contents;
  /// Above every key that was ever put.
  uint64_t nextKey = 0;
  Line waiting;
};

} // namespace

template <>
ResourceKind dfops::runtime::getResourceKind<DFOPS_STAGING>() {
  return ResourceKind::of<StagingArea>("staging area");
}

DfOpsStatus dfopsStagingPut(DfOpsTask *task, const DfOpsSite *site,
                            DfOpsStaging *area, int64_t choice, int64_t key,
                            const char *components, int64_t deadline,
                            const DfOpsValue *values) {
  return guarded(task, site, [&](Call call) {
    return StagingArea::from(area).put(
        call, {choice == DFOPS_BY_KEY, key, components}, deadline, values);
  });
}

DfOpsStatus dfopsStagingGet(DfOpsTask *task, const DfOpsSite *site,
                            DfOpsStaging *area, int64_t choice, int64_t key,
                            const char *components, int64_t removes,
                            int64_t deadline, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return StagingArea::from(area).get(
        call, {choice == DFOPS_BY_KEY, key, components}, removes, deadline,
        results);
  });
}

void dfopsStagingClear(DfOpsStaging *area) { StagingArea::from(area).clear(); }

int64_t dfopsStagingSize(DfOpsStaging *area) {
  return StagingArea::from(area).size();
}

int64_t dfopsStagingIncompleteSize(DfOpsStaging *area) {
  return StagingArea::from(area).incompleteSize();
}
