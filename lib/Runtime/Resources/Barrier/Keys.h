//===- Keys.h - The keys of one insert ------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_KEYS_H
#define DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_KEYS_H

#include "../../Tensor/Strings.h"
#include "Key.h"

#include <charconv>

namespace dfops::runtime {

struct IntegerKeys {
  explicit IntegerKeys(const DfOpsTensor &tensor)
      : numbers(static_cast<const int64_t *>(tensor.data)) {}
  Key operator[](int64_t i) const { return Key(numbers[i]); }
  static std::string spell(Key key) { return std::to_string(key.number()); }
  /// Whether a glance shows that the first `count` all differ.
  bool areKnownDistinct(int64_t count) const {
    return std::adjacent_find(numbers, numbers + count, std::greater_equal()) ==
           numbers + count;
  }
  const int64_t *numbers;
};

struct StringKeys {
  explicit StringKeys(const DfOpsTensor &tensor)
      : strings(tensor, tensor.dims[0]) {}
  Key operator[](int64_t i) const { return Key(strings[i]); }
  static std::string spell(Key key) { return quoted(key.view()); }
  static bool areKnownDistinct(int64_t count) { return count == 1; }
  Strings strings;
};

/// Integers, as their decimal strings. A long key is valid until the next.
struct SpelledKeys : IntegerKeys {
  using IntegerKeys::IntegerKeys;
  [[gnu::always_inline]] Key operator[](int64_t i) const {
    if (0 <= numbers[i] && numbers[i] < Key::kLeastLongNumber)
      return Key::spell(numbers[i]);
    return Key(
        {digits, std::to_chars(digits, std::end(digits), numbers[i]).ptr});
  }
  static std::string spell(Key key) { return StringKeys::spell(key); }
  mutable char digits[20];
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_KEYS_H
