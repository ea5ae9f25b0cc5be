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

bool agree(const DfOpsResource &lhs, const DfOpsResource &rhs) {
  auto sameType = [](const DfOpsType &a, const DfOpsType &b) {
    return a.dtype == b.dtype && a.rank == b.rank &&
           (a.rank == DFOPS_UNKNOWN_SIZE || sameShape(shapeOf(a), shapeOf(b)));
  };
  return lhs.capacity == rhs.capacity &&
         std::ranges::equal(std::span(lhs.types, lhs.numTypes),
                            std::span(rhs.types, rhs.numTypes), sameType);
}

} // namespace

std::string dfops::runtime::describe(const DfOpsResource &spec) {
  std::string title;
  append(title, kKinds[spec.kind].name, " ", quoted(spec.name));
  if (*spec.container)
    append(title, " of container ", quoted(spec.container));
  return title;
}

void *Registry::resolve(const DfOpsResource &spec) {
  std::lock_guard guard(lock);
  Entry &entry =
      entries[{spec.kind, spec.container, spec.name, spec.indexed != 0}];
  if (!entry.resource)
    entry = {&spec, spec.indexed
                        ? std::make_unique<Family>(spec, describe(spec))
                        : kKinds[spec.kind].create(spec, describe(spec))};
  return agree(*entry.spec, spec) ? entry.resource->getHandle() : nullptr;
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
