//===- HeapTensor.h - How a tensor lies in memory -------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TENSOR_HEAPTENSOR_H
#define DFOPS_LIB_RUNTIME_TENSOR_HEAPTENSOR_H

#include "../Support/Format.h"
#include "../Support/Object.h"
#include "../Support/SmallBlocks.h"

namespace dfops::runtime {

using TensorRef = Ref<DfOpsTensor>;

enum class Access : uint8_t { Read, Write };

/// The copies of a tensor's elements outside the host's memory.
class Mirror {
public:
  virtual ~Mirror() = default;

  /// Brings the host's elements up to date. A write outdates the copies.
  virtual void updateHost(Access access) = 0;
  /// If the host's elements are out of date, fills the new tensor `target` from
  /// `source`, a part of them, where they are. Returns whether it did.
  virtual bool copyAway(const DfOpsTensor &source, DfOpsTensor &target) = 0;
};

/// The header, in one allocation with the data unless it is a view.
struct alignas(16) HeapTensor : DfOpsTensor {
  /// Inline, since a loop over small tensors spends much of its time here.
  [[gnu::always_inline]] static TensorRef
  create(int64_t elementSize, Shape shape, size_t dataBytes) {
    TensorRef tensor(sizeof(HeapTensor) + dataBytes <= SmallBlocks::kBytes
                         ? new (SmallBlocks::allocate())
                               HeapTensor(destroy<SmallBlocks::free>)
                         : createLarge(dataBytes));
    tensor->elementSize = elementSize;
    from(*tensor).setShape(shape);
    return tensor;
  }

  static HeapTensor &from(DfOpsTensor &tensor) {
    return static_cast<HeapTensor &>(tensor);
  }
  static HeapTensor *from(DfOpsObject *object) {
    return reinterpret_cast<HeapTensor *>(object);
  }

  [[gnu::always_inline]] void setShape(Shape shape) {
    if (shape.size() > std::size(smallDims))
      return setLargeShape(shape);
    // A loop of fixed length does not become a call.
    for (size_t i = 0; i < std::size(smallDims); ++i)
      if (i < shape.size())
        smallDims[i] = shape[i];
    dims = smallDims;
    rank = int64_t(shape.size());
  }

  /// Whether so many references are all that can reach its elements.
  bool isHeldBy(int64_t references) {
    return !viewed &&
           std::atomic_ref(object.references).load(std::memory_order_acquire) ==
               references;
  }
  bool isExclusive() { return isHeldBy(1); }

  bool frozen = false;
  /// Nothing has written its host memory yet, so a GPU needs no copy of that.
  bool isBlank = false;
  TensorRef viewed;
  std::atomic<Mirror *> mirror = nullptr;

private:
  explicit HeapTensor(void (*destroyer)(DfOpsObject *)) {
    object = {1, destroyer};
    storage = &object;
    data = this + 1;
  }

  static HeapTensor *createLarge(size_t dataBytes);
  void setLargeShape(Shape shape);

  template <void (*free)(void *)>
  static void destroy(DfOpsObject *object) {
    delete from(object)->mirror.load(std::memory_order_relaxed);
    from(object)->~HeapTensor();
    free(object);
  }

  int64_t smallDims[4];
  std::unique_ptr<int64_t[]> largeDims;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TENSOR_HEAPTENSOR_H
