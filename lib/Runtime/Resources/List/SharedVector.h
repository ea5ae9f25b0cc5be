//===- SharedVector.h - A vector whose copies share their parts -----------===//
//
// It is a tree of counted nodes, in which a range of unset items is a null
// node. A copy takes constant time. An update copies only the nodes above its
// item that another vector also holds, so its cost is logarithmic however many
// older versions are alive.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_LIST_SHAREDVECTOR_H
#define DFOPS_LIB_RUNTIME_RESOURCES_LIST_SHAREDVECTOR_H

#include "../../Support/Object.h"

#include <functional>

namespace dfops::runtime {

using ObjectRef = Ref<DfOpsObject>;

inline ObjectRef share(DfOpsObject *object) {
  retain(object);
  return ObjectRef(object);
}

class SharedVector {
public:
  /// Returns whether to go on.
  using Visitor = std::function<bool(int64_t index, DfOpsObject &item)>;
  using Merger = std::function<ObjectRef(DfOpsObject &own, DfOpsObject &other)>;

  SharedVector() = default;
  SharedVector(const SharedVector &other)
      : root(share(other.root.get())), height(other.height),
        length(other.length) {}

  int64_t size() const { return length; }
  void resize(int64_t size);

  /// Null if it is unset.
  DfOpsObject *get(int64_t index) const;
  void set(int64_t index, ObjectRef item);

  /// Visits the items that are set, in order.
  void forEach(const Visitor &visit) const;
  /// Takes in the items of a vector of the same size, and calls `merge` where
  /// both have one.
  void mergeWith(const SharedVector &other, const Merger &merge);

private:
  /// An item at height 0, and otherwise a node.
  ObjectRef root;
  /// The least that gives room for `length` items.
  int height = 0;
  int64_t length = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_LIST_SHAREDVECTOR_H
