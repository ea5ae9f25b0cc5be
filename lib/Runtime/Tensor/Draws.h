//===- Draws.h - From random bits to numbers ------------------------------===//
//
// Which bits make which number is as in TensorFlow.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TENSOR_DRAWS_H
#define DFOPS_LIB_RUNTIME_TENSOR_DRAWS_H

#include "../Support/Philox.h"
#include "Elements.h"
#include "Tensor.h"

#include <numbers>

namespace dfops::runtime {

inline Philox readStream(const DfOpsTensor &stream) {
  toHost(stream);
  std::span position = elementsOf<const uint64_t>(stream);
  return {.key = position[2], .low = position[0], .high = position[1]};
}

template <typename T>
constexpr int kGroupSize = sizeof(T) == 8 ? 2 : 4;
/// Narrow floats are worked out as this, and rounded at the end.
template <typename T>
using Working = std::conditional_t<sizeof(T) == 2, float, T>;
template <typename T>
using Group = std::array<Working<T>, kGroupSize<T>>;

/// A float has as many random bits as its fraction.
template <typename T>
Working<T> toUniform(const uint32_t *words) {
  if constexpr (std::is_same_v<T, uint32_t>) {
    return words[0];
  } else if constexpr (std::is_same_v<T, uint64_t>) {
    return words[0] | uint64_t(words[1]) << 32;
  } else if constexpr (std::is_same_v<T, double>) {
    return double(int64_t(words[0] & 0xfffff) << 32 | words[1]) * 0x1p-52;
  } else {
    constexpr int kBits = std::is_same_v<T, float>      ? 23
                          : std::is_same_v<T, BFloat16> ? 7
                                                        : 10;
    return float(words[0] & ((1 << kBits) - 1)) / float(1 << kBits);
  }
}

template <typename T>
Group<T> drawUniform(Philox &stream) {
  Philox::Block block = stream.next();
  Group<T> group;
  for (int i = 0; i < kGroupSize<T>; ++i)
    group[i] = toUniform<T>(&block[i * 4 / kGroupSize<T>]);
  return group;
}

/// The Box-Muller transform.
template <typename T>
Group<T> drawNormal(Philox &stream) {
  using Real = Working<T>;
  Group<T> group = drawUniform<Real>(stream);
  for (int i = 0; i < kGroupSize<T>; i += 2) {
    Real radius = std::sqrt(-2 * std::log(std::max(group[i], Real(1e-7))));
    auto angle = Real(2 * std::numbers::pi * group[i + 1]);
    group[i] = std::sin(angle) * radius;
    group[i + 1] = std::cos(angle) * radius;
  }
  return group;
}

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TENSOR_DRAWS_H
