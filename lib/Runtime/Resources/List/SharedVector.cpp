//===- SharedVector.cpp - A vector whose copies share their parts ---------===//

#include "SharedVector.h"

#include <algorithm>
#include <array>

using namespace dfops::runtime;

namespace {

constexpr int kBitsPerLevel = 4;
constexpr int64_t kWidth = 1 << kBitsPerLevel;

struct Node : Counted<Node> {
  std::array<ObjectRef, kWidth> children;
};

int64_t getCapacity(int height) {
  return int64_t(1) << (kBitsPerLevel * height);
}

size_t getBranch(int64_t index, int height) {
  return (index >> (kBitsPerLevel * (height - 1))) % kWidth;
}

auto &getChildren(DfOpsObject *node) {
  return static_cast<Node *>(node)->children;
}

/// Makes the node one that nobody else holds, and returns its children.
auto &own(ObjectRef &node) {
  if (!node || !isUnique(node.get())) {
    auto *copy = new Node;
    if (node)
      std::ranges::transform(
          getChildren(node.get()), copy->children.begin(),
          [](ObjectRef &child) { return share(child.get()); });
    node.reset(copy);
  }
  return getChildren(node.get());
}

/// Unsets all but the first `kept` items below the node.
void truncate(ObjectRef &node, int height, int64_t kept) {
  if (kept <= 0)
    node.reset();
  if (!node || kept >= getCapacity(height))
    return;
  for (ObjectRef &child : own(node)) {
    truncate(child, height - 1, kept);
    kept -= getCapacity(height - 1);
  }
}

bool visitAll(DfOpsObject *node, int height, int64_t first,
              const SharedVector::Visitor &visit) {
  if (!node || height == 0)
    return !node || visit(first, *node);
  for (ObjectRef &child : getChildren(node)) {
    if (!visitAll(child.get(), height - 1, first, visit))
      return false;
    first += getCapacity(height - 1);
  }
  return true;
}

void mergeAll(ObjectRef &node, DfOpsObject *other, int height,
              const SharedVector::Merger &merge) {
  if (!other)
    return;
  if (!node || height == 0) {
    node = node ? merge(*node, *other) : share(other);
    return;
  }
  auto &children = own(node);
  for (size_t i = 0; i < kWidth; ++i)
    mergeAll(children[i], getChildren(other)[i].get(), height - 1, merge);
}

} // namespace

void SharedVector::resize(int64_t size) {
  if (size < length)
    truncate(root, height, size);
  for (; height > 0 && size <= getCapacity(height - 1); --height)
    if (root)
      root = share(getChildren(root.get()).front().get());
  for (; size > getCapacity(height); ++height) {
    if (!root)
      continue;
    ObjectRef parent;
    own(parent).front().swap(root);
    root = std::move(parent);
  }
  length = size;
}

DfOpsObject *SharedVector::get(int64_t index) const {
  DfOpsObject *node = root.get();
  for (int level = height; node && level > 0; --level)
    node = getChildren(node)[getBranch(index, level)].get();
  return node;
}

void SharedVector::set(int64_t index, ObjectRef item) {
  ObjectRef *node = &root;
  for (int level = height; level > 0; --level)
    node = &own(*node)[getBranch(index, level)];
  *node = std::move(item);
}

void SharedVector::forEach(const Visitor &visit) const {
  visitAll(root.get(), height, 0, visit);
}

void SharedVector::mergeWith(const SharedVector &other, const Merger &merge) {
  mergeAll(root, other.root.get(), height, merge);
}
