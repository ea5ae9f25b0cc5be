//===- Registry.cpp - Resources by name -----------------------------------===//

#include "Registry.h"

#include "../Support/Failure.h"
#include "../Tensor/Tensor.h"

#include <algorithm>

using namespace dfops::runtime;

namespace {

template <size_t... kinds>
ResourceKind selectKind(int64_t kind, std::index_sequence<kinds...>) {
  return std::array{getResourceKind<DfOpsResourceKind(kinds)>...}[kind]();
}

ResourceKind getKind(const DfOpsResource &spec) {
  return selectKind(spec.kind,
                    std::make_index_sequence<DFOPS_NUM_RESOURCE_KINDS>());
}

bool sameType(const DfOpsType &lhs, const DfOpsType &rhs) {
  return lhs.dtype == rhs.dtype && lhs.rank == rhs.rank &&
         (lhs.rank == DFOPS_UNKNOWN_SIZE ||
          sameShape(shapeOf(lhs), shapeOf(rhs)));
}

std::string_view getKindName(const DfOpsResource &spec) {
  return spec.kind == DFOPS_MONITOR && spec.kindName ? spec.kindName
                                                     : getKind(spec).name;
}
} // namespace

std::string dfops::runtime::describe(const DfOpsResource &spec) {
  std::string title;
  append(title, getKindName(spec), " ", quoted(spec.name));
  if (*spec.container)
    append(title, " of container ", quoted(spec.container));
  return title;
}

DfOpsObject *Registry::Maker::create(const DfOpsSite *site) const {
  std::string title;
  append(title, kNamelessPrefix, getKindName(spec), " made at ",
         toString(site));
  Resource *resource = getKind(spec).create(spec, std::move(title)).release();
  if (spec.kind == DFOPS_MUTEX)
    static_cast<Mutex *>(resource)->joinList(mutexes);
  return resource->getHandle();
}

DfOpsStatus dfopsResourceCreate(DfOpsTask *task, const DfOpsSite *site,
                                void *maker, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    results[0].pointer = static_cast<Registry::Maker *>(maker)->create(site);
    return DFOPS_OK;
  });
}

// Those that hold handles let go of them first, while every resource is there.
Registry::~Registry() {
  for (auto &[identity, entry] : entries) {
    const char *key = entry.spec->checkpointKey;
    if (!key || std::string_view(key) != DFOPS_UNSAVED_KEY)
      continue;
    try {
      entry.prepareLoad({})();
    } catch (const std::bad_alloc &) {
      // A leak is all that is safe now.
      for (auto &[name, each] : entries)
        std::ignore = std::pair(each.resource.release(), each.family.release());
      return;
    }
  }
}

Registry::Identity Registry::identify(const DfOpsResource &spec) {
  return {spec.kind, getKindName(spec), spec.container, spec.name,
          spec.indexed != 0};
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
  require(std::ranges::equal(std::span(old.settings, old.numSettings),
                             std::span(spec.settings, spec.numSettings)),
          "setting");
  require(old.gpu == spec.gpu && (old.job == 0) == (spec.job == 0), "device");
  // A module that omits the guard was not checked to hold it.
  require(guard && existing.guard
              ? identify(*guard) == identify(*existing.guard->spec)
              : !guard && !existing.guard,
          "guard; each module must name the same one, or none");
}

std::vector<void *>
Registry::resolve(const DfOpsModule &module,
                  const std::function<void(const Entry &)> &prepare) {
  std::lock_guard locked(lock);
  std::map<Identity, Entry> added;
  std::vector<void *> handles;
  for (const DfOpsResource &spec :
       std::span(module.resources, module.numResources)) {
    if (!*spec.name) {
      handles.push_back(&makers.emplace_back(Maker{spec, namelessMutexes}));
      continue;
    }
    const DfOpsResource *guard =
        spec.guard < 0 ? nullptr : &module.resources[spec.guard];
    if (auto existing = entries.find(identify(spec));
        existing != entries.end()) {
      checkAgreement(existing->second, spec, guard);
      handles.push_back(existing->second.getHandle());
      continue;
    }
    Entry &entry = added[identify(spec)];
    entry.spec = &spec;
    CreateResource create = getKind(spec).create;
    if (spec.indexed) {
      entry.family = std::make_unique<Family>(spec, create, describe(spec));
    } else {
      entry.resource = create(spec, describe(spec));
      entry.resource->getHandle()->references = kPermanent;
    }
    prepare(entry);
    handles.push_back(entry.getHandle());
  }
  entries.merge(added);
  for (const DfOpsResource &spec :
       std::span(module.resources, module.numResources))
    if (spec.guard >= 0 && !entries.at(identify(spec)).guard)
      entries.at(identify(spec)).guard =
          &entries.at(identify(module.resources[spec.guard]));
  return handles;
}

std::vector<const Registry::Entry *> Registry::getEntries() {
  std::lock_guard locked(lock);
  std::vector<const Entry *> all;
  all.reserve(entries.size());
  for (const auto &[identity, entry] : entries)
    all.push_back(&entry);
  return all;
}

const Registry::Entry &Registry::find(const DfOpsResource &wanted) {
  std::lock_guard locked(lock);
  auto found = entries.find(identify(wanted));
  if (found == entries.end())
    raise(DFOPS_NOT_FOUND, "no loaded module declares ", describe(wanted),
          wanted.indexed ? " with an index" : " without an index");
  return found->second;
}
