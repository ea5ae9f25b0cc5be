//===- Registry.h - Resources by name -------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_REGISTRY_H
#define DFOPS_LIB_RUNTIME_RESOURCES_REGISTRY_H

#include "Family.h"
#include "Mutex.h"

#include <list>
#include <map>
#include <mutex>
#include <tuple>
#include <vector>

namespace dfops::runtime {

/// `variable "name"`, with the container if it is not the default one.
std::string describe(const DfOpsResource &spec);

class Registry {
public:
  /// A resource, or a family of them.
  struct Entry {
    /// Ignores the index unless it is a family.
    Ref<DfOpsObject> getMember(int64_t index) const {
      return family ? family->findOrCreate(index)
                    : Ref<DfOpsObject>(resource->getHandle());
    }
    /// What the table of a task holds.
    void *getHandle() const {
      return family ? static_cast<void *>(family.get()) : resource->getHandle();
    }

    State save() const { return family ? family->save() : resource->save(); }
    Commit prepareLoad(const State &state) const {
      return family ? family->prepareLoad(state) : resource->prepareLoad(state);
    }

    const DfOpsResource *spec = nullptr;
    const Entry *guard = nullptr;
    std::unique_ptr<Resource> resource;
    std::unique_ptr<Family> family;
  };

  /// What the table of a task holds for a `dfops.new`.
  struct Maker {
    DfOpsObject *create(const DfOpsSite *site) const;

    const DfOpsResource &spec;
    MutexList &mutexes;
  };

  ~Registry();

  /// The handles of the module's resources and families. Throws, and adds none,
  /// if one exists and differs. `prepare` sees each new one before any task
  /// does.
  std::vector<void *>
  resolve(const DfOpsModule &module,
          const std::function<void(const Entry &)> &prepare);
  std::vector<const Entry *> getEntries();
  MutexList &getNamelessMutexes() { return namelessMutexes; }
  /// What has the identity of `wanted`. It never moves or changes.
  const Entry &find(const DfOpsResource &wanted);

private:
  using Identity = std::tuple<int64_t, std::string_view, std::string_view,
                              std::string_view, bool>;

  static Identity identify(const DfOpsResource &spec);
  static void checkAgreement(const Entry &existing, const DfOpsResource &spec,
                             const DfOpsResource *guard);

  std::mutex lock;
  MutexList namelessMutexes;
  std::list<Maker> makers;
  std::map<Identity, Entry> entries;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_REGISTRY_H
