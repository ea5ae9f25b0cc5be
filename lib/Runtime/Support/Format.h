//===- Format.h - Values as text ------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_FORMAT_H
#define DFOPS_LIB_RUNTIME_FORMAT_H

#include "Tensor.h"

namespace dfops::runtime {

/// Puts text in quotes, with MLIR's escapes for what could be misread.
std::string quoted(std::string_view text);

/// As nested lists.
void appendTensor(std::string &text, const DfOpsTensor &tensor, int64_t dtype);

inline void appendPart(std::string &text, std::string_view part) {
  text += part;
}
inline void appendPart(std::string &text, int64_t part) {
  text += std::to_string(part);
}
inline void appendPart(std::string &text, Shape part) {
  text += toString(part);
}

/// Appends strings, integers and shapes.
template <typename... Parts>
void append(std::string &text, const Parts &...parts) {
  (appendPart(text, parts), ...);
}

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_FORMAT_H
