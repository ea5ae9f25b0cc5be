//===- Elements.cpp - What a staging area holds ---------------------------===//

#include "Elements.h"

#include "../Packing.h"

#include <cstring>

using namespace dfops::runtime;

/// What TensorFlow counts for a string, besides its length.
static constexpr int64_t kStringOverhead = 24;

StagedValue StagedValue::keep(DfOpsValue value, const DfOpsType &type) {
  int64_t elementSize = dfopsElementSize(type.dtype);
  if (isNumber(type))
    return {value.bits, nullptr, elementSize};
  int64_t count = numElements(*value.tensor);
  return {0, retainTensor(value.tensor),
          type.dtype == DFOPS_STRING
              ? count * kStringOverhead +
                    static_cast<const int64_t *>(value.tensor->data)[count]
              : count * elementSize};
}

DfOpsValue StagedValue::share() const {
  if (!tensor)
    return {.bits = bits};
  return {.tensor = retainTensor(tensor.get()).release()};
}

int64_t dfops::runtime::countBytes(const StagedElement &element) {
  int64_t bytes = 0;
  for (const std::optional<StagedValue> &component : element)
    bytes += component ? component->bytes : 0;
  return bytes;
}

static TensorRef toTensor(const StagedValue &value) {
  if (value.tensor)
    return retainTensor(value.tensor.get());
  TensorRef scalar = allocateTensor(value.bytes, {});
  std::memcpy(scalar->data, &value.bits, value.bytes);
  return scalar;
}

void dfops::runtime::saveElements(State &state, const std::string &prefix,
                                  std::span<const DfOpsType> types,
                                  const StagedElements &elements) {
  for (size_t c = 0; c < types.size(); ++c) {
    std::vector<int64_t> keys;
    std::vector<TensorRef> owners;
    std::vector<DfOpsTensor *> tensors;
    for (const auto &[key, element] : elements) {
      if (const std::optional<StagedValue> &component = element[c]) {
        keys.push_back(key);
        tensors.push_back(owners.emplace_back(toTensor(*component)).get());
      }
    }
    std::string name = prefix + nameComponent(c);
    state.addNumbers(name + ".keys", keys);
    addTensors(state, name, types[c].dtype, tensors);
  }
}

StagedElements dfops::runtime::loadElements(const State &state,
                                            const std::string &prefix,
                                            std::span<const DfOpsType> types) {
  StagedElements elements;
  for (size_t c = 0; c < types.size(); ++c) {
    std::string name = prefix + nameComponent(c);
    std::span<const int64_t> keys = state.getNumbers(name + ".keys");
    std::vector<TensorRef> tensors = getTensors(state, name, types[c]);
    requireAgreement(keys.size() == tensors.size(), name);
    for (size_t i = 0; i < keys.size(); ++i) {
      DfOpsValue value = {};
      if (isNumber(types[c]))
        std::memcpy(&value.bits, tensors[i]->data, tensors[i]->elementSize);
      else
        value.tensor = tensors[i].get();
      std::optional<StagedValue> &component =
          elements.try_emplace(keys[i], types.size()).first->second[c];
      requireAgreement(!component, name);
      component = StagedValue::keep(value, types[c]);
    }
  }
  return elements;
}
