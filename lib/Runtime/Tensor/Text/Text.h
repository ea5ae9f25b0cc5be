//===- Text.h - What the ops on strings share -----------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TENSOR_TEXT_TEXT_H
#define DFOPS_LIB_RUNTIME_TENSOR_TEXT_TEXT_H

#include "../../Support/Failure.h"
#include "../Strings.h"

#include <cstring>

namespace dfops::runtime {

inline constexpr std::string_view kWhitespace = " \t\n\v\f\r";

inline std::string_view stripFront(std::string_view text) {
  return text.substr(
      std::min(text.find_first_not_of(kWhitespace), text.size()));
}
inline std::string_view strip(std::string_view text) {
  text = stripFront(text);
  return text.substr(0, text.find_last_not_of(kWhitespace) + 1);
}

/// The start of the text in quotes, for a message.
inline std::string quotedStart(std::string_view text) {
  constexpr size_t kLongest = 60;
  return quoted(text.substr(0, kLongest)) +
         (text.size() > kLongest ? "..." : "");
}

/// MurmurHash64A, with the seed that TensorFlow gives it.
inline uint64_t hashMurmur(std::string_view text) {
  constexpr uint64_t kSeed = 0xdecafcaffe, kFactor = 0xc6a4a7935bd1e995;
  auto fold = [](uint64_t word) { return word ^ word >> 47; };
  uint64_t hash = kSeed ^ text.size() * kFactor, word = 0;
  for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.begin(), sizeof word);
    hash = (hash ^ fold(word * kFactor) * kFactor) * kFactor;
  }
  for (size_t i = 0; i < text.size(); ++i)
    hash ^= uint64_t(uint8_t(text[i])) << 8 * i;
  return fold(fold(text.empty() ? hash : hash * kFactor) * kFactor);
}

/// Writes one element, if the text is a number of the dtype and white space.
bool parseNumber(std::string_view text, int64_t dtype, void *element);

/// The shape of those that are not scalars, on which they must agree.
inline Shape getCommonShape(std::span<const DfOpsTensor *const> tensors) {
  Shape common;
  for (const DfOpsTensor *tensor : tensors) {
    if (common.empty())
      common = shapeOf(*tensor);
    else if (tensor->rank && !sameShape(common, shapeOf(*tensor)))
      raise(DFOPS_INVALID_ARGUMENT, "the shapes ", common, " and ",
            shapeOf(*tensor), " disagree");
  }
  return common;
}

/// Reads a tensor of strings, of which a scalar stands at every position.
class Broadcast {
public:
  explicit Broadcast(const DfOpsTensor &tensor)
      : strings(tensor), stride(tensor.rank != 0) {}
  std::string_view operator[](int64_t i) const { return strings[i * stride]; }

private:
  Strings strings;
  int64_t stride;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TENSOR_TEXT_TEXT_H
