//===- Saving.cpp - A variable in a checkpoint ----------------------------===//

#include "Variable.h"

#include <cstring>

using namespace dfops::runtime;

State Variable::save() {
  std::lock_guard guard(lock);
  cell.pull(*this);
  State state;
  if (!initialized)
    return state;
  if (!isNumber(*declared)) {
    state.add("value", dtype, retainTensor(value.get()));
    return state;
  }
  TensorRef number = allocateTensor(dfopsElementSize(dtype), {});
  std::memcpy(number->data, &bits, number->elementSize);
  state.add("value", dtype, freeze(std::move(number)));
  return state;
}

Commit Variable::prepareLoad(const State &state) {
  if (state.empty())
    return [this] { clear(/*isFinal=*/false); };
  return makeCommit([this, saved = state.get("value", *declared)]() mutable {
    std::lock_guard guard(lock);
    if (isNumber(*declared)) {
      bits = 0;
      std::memcpy(&bits, saved->data, saved->elementSize);
    } else {
      value.swap(saved);
    }
    setInitialized(true);
    cell.push(*this);
  });
}
