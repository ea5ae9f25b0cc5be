//===- Registry.cpp - Resources by name -----------------------------------===//

#include "Registry.h"

#include "Task.h"

#include <algorithm>
#include <array>
#include <unordered_map>

using namespace dfops::runtime;

namespace {

struct Kind {
  std::string_view name;
  std::unique_ptr<Resource> (*create)(const DfOpsResource &, std::string);
};

/// By `DfOpsResourceKind`.
constexpr Kind kKinds[] = {{"variable", createVariable},
                           {"mutex", createMutex},
                           {"barrier", createBarrier},
                           {"queue", createQueue}};

/// The resources of one name that differ in a run-time index.
class Family final : public Resource {
public:
  Family(const DfOpsResource &spec, std::string title)
      : Resource(std::move(title)), spec(spec) {}
  void *getHandle() override { return this; }

  void *findCached(int64_t index) const {
    return uint64_t(index) < cache.size()
               ? cache[index].load(std::memory_order_acquire)
               : nullptr;
  }

  void *findOrCreate(int64_t index) {
    std::lock_guard guard(lock);
    std::unique_ptr<Resource> &member = members[index];
    if (!member)
      member = kKinds[spec.kind].create(spec, title + "[" +
                                                  std::to_string(index) + "]");
    if (uint64_t(index) < cache.size())
      cache[index].store(member->getHandle(), std::memory_order_release);
    return member->getHandle();
  }

private:
  const DfOpsResource &spec;
  /// Small indices, the usual kind, are found without the lock.
  std::array<std::atomic<void *>, 4096> cache = {};
  std::mutex lock;
  std::unordered_map<int64_t, std::unique_ptr<Resource>> members;
};

bool sameType(const DfOpsType &lhs, const DfOpsType &rhs) {
  return lhs.dtype == rhs.dtype && lhs.rank == rhs.rank &&
         (lhs.rank == DFOPS_UNKNOWN_SIZE ||
          sameShape(shapeOf(lhs), shapeOf(rhs)));
}
} // namespace

std::string dfops::runtime::describe(const DfOpsResource &spec) {
  std::string title;
  append(title, kKinds[spec.kind].name, " ", quoted(spec.name));
  if (*spec.container)
    append(title, " of container ", quoted(spec.container));
  return title;
}

Registry::Identity Registry::identify(const DfOpsResource &spec) {
  return {spec.kind, spec.container, spec.name, spec.indexed != 0};
}

void Registry::checkAgreement(const Entry &existing, const DfOpsResource &spec,
                              const DfOpsResource *guard) {
  auto require = [&](bool agrees, std::string_view what) {
    if (!agrees)
      raise(DFOPS_INVALID_ARGUMENT, describe(spec),
            " already exists with another ", what);
  };
  const DfOpsResource &old = *existing.spec;
  require(std::ranges::equal(std::span(old.types, old.numTypes),
                             std::span(spec.types, spec.numTypes), sameType),
          "type");
  require(old.capacity == spec.capacity, "capacity");
  require(old.gpu == spec.gpu, "device");
  // A module that omits the guard was not checked to hold it.
  require(guard && existing.guard
              ? identify(*guard) == identify(*existing.guard)
              : guard == existing.guard,
          "guard; each module must name the same one, or none");
}

std::vector<void *> Registry::resolve(const DfOpsModule &module) {
  std::lock_guard locked(lock);
  std::map<Identity, Entry> added;
  std::vector<void *> handles;
  for (const DfOpsResource &spec :
       std::span(module.resources, module.numResources)) {
    const DfOpsResource *guard =
        spec.guard < 0 ? nullptr : &module.resources[spec.guard];
    if (auto existing = entries.find(identify(spec));
        existing != entries.end()) {
      checkAgreement(existing->second, spec, guard);
      handles.push_back(existing->second.resource->getHandle());
      continue;
    }
    Entry &entry = added[identify(spec)];
    entry = {&spec, guard,
             spec.indexed ? std::make_unique<Family>(spec, describe(spec))
                          : kKinds[spec.kind].create(spec, describe(spec))};
    handles.push_back(entry.resource->getHandle());
  }
  entries.merge(added);
  return handles;
}

DfOpsHandle Registry::find(const DfOpsResource &wanted, int64_t index) {
  std::lock_guard locked(lock);
  auto found = entries.find(identify(wanted));
  if (found == entries.end())
    raise(DFOPS_NOT_FOUND, "no loaded module declares ", describe(wanted),
          wanted.indexed ? " with an index" : " without an index");
  auto getMember = [&](const Entry &entry) {
    return entry.spec->indexed
               ? static_cast<Family &>(*entry.resource).findOrCreate(index)
               : entry.resource->getHandle();
  };
  const Entry &entry = found->second;
  void *guard =
      entry.guard ? getMember(entries.at(identify(*entry.guard))) : nullptr;
  return {nullptr, entry.spec, getMember(entry),
          static_cast<DfOpsMutex *>(guard)};
}

DfOpsStatus dfopsFamilyMember(DfOpsTask *task, const DfOpsSite *site,
                              void *family, int64_t index,
                              DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    void *cached = static_cast<Family *>(family)->findCached(index);
    results[0].pointer =
        cached ? cached : static_cast<Family *>(family)->findOrCreate(index);
    return DFOPS_OK;
  });
}
