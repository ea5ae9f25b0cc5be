//===- Strings.h - Tensors of strings -------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TENSOR_STRINGS_H
#define DFOPS_LIB_RUNTIME_TENSOR_STRINGS_H

#include "Tensor.h"

#include <algorithm>

namespace dfops::runtime {

/// Reads a tensor of strings.
class Strings {
public:
  explicit Strings(const DfOpsTensor &tensor)
      : Strings(tensor, numElements(tensor)) {}
  Strings(const DfOpsTensor &tensor, int64_t count)
      : count(count), offsets(static_cast<const int64_t *>(tensor.data)) {}

  int64_t size() const { return count; }
  std::string_view operator[](int64_t i) const {
    const auto *bytes = reinterpret_cast<const char *>(offsets + count + 1);
    return {bytes + offsets[i], size_t(offsets[i + 1] - offsets[i])};
  }

private:
  int64_t count;
  const int64_t *offsets;
};

/// A frozen tensor of the strings that `write(i, start)` writes, returning
/// their end. They must take no more than `maxBytes` together.
template <typename Write>
TensorRef writeStrings(Shape shape, size_t maxBytes, Write write) {
  int64_t count = checkedNumElements(shape);
  if (count < 0 || maxBytes > size_t(kMaxTensorBytes))
    throw std::bad_alloc();
  TensorRef tensor =
      HeapTensor::create(0, shape, (count + 1) * sizeof(int64_t) + maxBytes);
  auto *offsets = static_cast<int64_t *>(tensor->data);
  auto *bytes = reinterpret_cast<char *>(offsets + count + 1);
  offsets[0] = 0;
  for (int64_t i = 0; i < count; ++i)
    offsets[i + 1] = write(i, bytes + offsets[i]) - bytes;
  return freeze(std::move(tensor));
}

/// As above, of `stringAt(0)`, `stringAt(1)` and so on.
template <typename StringAt>
TensorRef makeStrings(Shape shape, size_t maxBytes, StringAt stringAt) {
  return writeStrings(shape, maxBytes, [&](int64_t i, char *start) {
    return std::ranges::copy(std::string_view(stringAt(i)), start).out;
  });
}

/// As above, but calls `stringAt` twice for each string to find the size.
template <typename StringAt>
TensorRef makeStrings(Shape shape, StringAt stringAt) {
  size_t bytes = 0;
  for (int64_t i = 0, count = numElements(shape); i < count; ++i)
    if ((bytes += stringAt(i).size()) > size_t(kMaxTensorBytes))
      throw std::bad_alloc();
  return makeStrings(shape, bytes, stringAt);
}

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TENSOR_STRINGS_H
