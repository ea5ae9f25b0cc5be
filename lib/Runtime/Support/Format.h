//===- Format.h - The parts of a message ----------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_SUPPORT_FORMAT_H
#define DFOPS_LIB_RUNTIME_SUPPORT_FORMAT_H

#include "DfOps/Runtime/Session.h"

#include <span>
#include <string>
#include <string_view>

namespace dfops::runtime {

using Shape = std::span<const int64_t>;

std::string toString(Shape shape);

/// Puts text in quotes, with MLIR's escapes for what could be misread.
std::string quoted(std::string_view text);

inline DfOpsString toDfOpsString(std::string_view text) {
  return {text.begin(), int64_t(text.size())};
}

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

#endif // DFOPS_LIB_RUNTIME_SUPPORT_FORMAT_H
