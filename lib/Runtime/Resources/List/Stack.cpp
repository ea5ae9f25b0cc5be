//===- Stack.cpp - Stacks of tensors --------------------------------------===//

#include "../../Support/SpinLock.h"
#include "../../Tasks/Task.h"
#include "../../Tensor/Tensor.h"

#include "DfOps/Runtime/Families/Lists.h"

#include <mutex>

using namespace dfops::runtime;

struct DfOpsStack : Counted<DfOpsStack> {
  explicit DfOpsStack(int64_t limit) : limit(limit) {}

  const int64_t limit;
  SpinLock lock;
  std::vector<TensorRef> items;
  bool isClosed = false;
};

DfOpsStatus dfopsStackNew(DfOpsTask *task, const DfOpsSite *site, int64_t limit,
                          DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    results[0].pointer = new DfOpsStack(limit);
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsStackPush(DfOpsTask *task, const DfOpsSite *site,
                           DfOpsStack *stack, DfOpsTensor *item) {
  return guarded(task, site, [&](Call call) {
    std::lock_guard guard(stack->lock);
    if (stack->isClosed)
      return call.fail(DFOPS_INVALID_ARGUMENT, "the stack is closed");
    if (int64_t(stack->items.size()) == stack->limit)
      return call.fail(DFOPS_INVALID_ARGUMENT,
                       "the stack has reached its limit of ", stack->limit,
                       " items");
    stack->items.push_back(retainTensor(item));
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsStackPop(DfOpsTask *task, const DfOpsSite *site,
                          DfOpsStack *stack, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    std::lock_guard guard(stack->lock);
    if (stack->items.empty())
      return call.fail(DFOPS_INVALID_ARGUMENT, "the stack is ",
                       stack->isClosed ? "closed" : "empty");
    results[0].tensor = stack->items.back().release();
    stack->items.pop_back();
    return DFOPS_OK;
  });
}

void dfopsStackClose(DfOpsStack *stack) {
  std::lock_guard guard(stack->lock);
  stack->isClosed = true;
  stack->items.clear();
}
