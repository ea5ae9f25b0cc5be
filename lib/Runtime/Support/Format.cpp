//===- Format.cpp - The parts of a message --------------------------------===//

#include "Format.h"

std::string dfops::runtime::toString(Shape shape) {
  std::string text = "[";
  for (const int64_t &dim : shape) {
    if (&dim != shape.data())
      text += ", ";
    text += dim == DFOPS_UNKNOWN_SIZE ? "?" : std::to_string(dim);
  }
  return text + "]";
}

std::string dfops::runtime::quoted(std::string_view text) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  std::string result = "\"";
  for (unsigned char c : text) {
    if (c == '"' || c == '\\')
      result += {'\\', char(c)};
    else if (c < ' ' || c == 0x7f)
      result += {'\\', kHex[c >> 4], kHex[c & 15]};
    else
      result += char(c);
  }
  return result + '"';
}
