//===- Box.cpp - A handle as a tensor, which any container can hold -------===//

#include "../Tasks/Task.h"
#include "../Tensor/Tensor.h"

using namespace dfops::runtime;

namespace {

/// It has no elements, so the host learns nothing from one.
struct Box {
  /// Of the memory after the header.
  static Box &of(DfOpsTensor &tensor) {
    return *reinterpret_cast<Box *>(&HeapTensor::from(tensor) + 1);
  }
  static void destroy(DfOpsObject *object) {
    Box box = of(*HeapTensor::from(object));
    box.destroyTensor(object);
    releaseInTurn(box.handle);
  }

  /// Without recursion, since a chain of queues may be a million long.
  static void releaseInTurn(DfOpsObject *handle) {
    static constinit thread_local std::vector<DfOpsObject *> *pending = nullptr;
    if (pending) {
      try {
        pending->push_back(handle);
      } catch (const std::bad_alloc &) {
        release(handle);
      }
      return;
    }
    std::vector<DfOpsObject *> others;
    pending = &others;
    for (release(handle); !others.empty(); release(handle)) {
      handle = others.back();
      others.pop_back();
    }
    pending = nullptr;
  }

  DfOpsObject *handle;
  int64_t type;
  void (*destroyTensor)(DfOpsObject *);
};

} // namespace

DfOpsStatus dfopsBox(DfOpsTask *task, const DfOpsSite *site,
                     DfOpsObject *handle, int64_t type, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    const int64_t size = 0;
    TensorRef tensor = freeze(HeapTensor::create(1, {&size, 1}, sizeof(Box)));
    retain(handle);
    new (&Box::of(*tensor))
        Box{handle, type, std::exchange(tensor->object.destroy, Box::destroy)};
    results[0].tensor = tensor.release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsUnbox(DfOpsTask *task, const DfOpsSite *site, DfOpsTensor *box,
                       int64_t type, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    if (box->object.destroy != Box::destroy || Box::of(*box).type != type)
      return call.fail(DFOPS_INVALID_ARGUMENT,
                       "the host or another module has stored something other "
                       "than a handle of this type");
    results[0].pointer = Box::of(*box).handle;
    retain(Box::of(*box).handle);
    return DFOPS_OK;
  });
}
