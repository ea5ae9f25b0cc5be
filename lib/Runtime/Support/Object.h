//===- Object.h - Reference counting --------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_SUPPORT_OBJECT_H
#define DFOPS_LIB_RUNTIME_SUPPORT_OBJECT_H

#include "DfOps/Runtime/ABI.h"

#include <atomic>
#include <memory>

namespace dfops::runtime {

inline bool isCounted(const DfOpsObject *object) {
  return object && !(reinterpret_cast<uintptr_t>(object) & 1);
}

/// Whether the caller's reference is the only one.
inline bool isUnique(DfOpsObject *object) {
  return std::atomic_ref(object->references).load(std::memory_order_acquire) ==
         1;
}

/// The count of an object that its owner alone destroys.
inline constexpr int64_t kPermanent = -1;

inline void retain(DfOpsObject *object) {
  if (!isCounted(object))
    return;
  std::atomic_ref count(object->references);
  if (count.load(std::memory_order_relaxed) != kPermanent)
    count.fetch_add(1, std::memory_order_relaxed);
}

inline void release(DfOpsObject *object) {
  if (!isCounted(object))
    return;
  std::atomic_ref count(object->references);
  int64_t seen = count.load(std::memory_order_acquire);
  if (seen != kPermanent &&
      (seen == 1 || count.fetch_sub(1, std::memory_order_acq_rel) == 1))
    object->destroy(object);
}

struct Releaser {
  void operator()(DfOpsObject *object) const { release(object); }
  template <typename Layout>
    requires(!std::is_base_of_v<DfOpsObject, Layout>)
  void operator()(Layout *counted) const {
    release(&counted->object);
  }
};

template <typename T>
using Ref = std::unique_ptr<T, Releaser>;

/// The base of a counted class that `new` allocates.
template <typename Derived>
struct Counted : DfOpsObject {
  Counted()
      : DfOpsObject{1, [](DfOpsObject *object) {
                      delete static_cast<Derived *>(object);
                    }} {}
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_SUPPORT_OBJECT_H
