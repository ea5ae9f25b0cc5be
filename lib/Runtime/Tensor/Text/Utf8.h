//===- Utf8.h - Reading one character -------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TENSOR_TEXT_UTF8_H
#define DFOPS_LIB_RUNTIME_TENSOR_TEXT_UTF8_H

#include <cstdint>
#include <string_view>

namespace dfops::runtime {

/// Removes the first character of a text that has one, and returns its code
/// point. If that is not UTF-8, it removes as much as could begin a character,
/// as Unicode recommends, and returns -1.
inline int32_t takeCharacter(std::string_view &text) {
  uint8_t lead = text.front();
  text.remove_prefix(1);
  if (lead < 0x80)
    return lead;
  if (lead < 0xc2 || lead > 0xf4)
    return -1;
  int numMore = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
  int32_t code = lead & 0x3f >> numMore;
  // The second byte rules out long forms, surrogates and what is too large.
  uint8_t least = lead == 0xe0   ? 0xa0
                  : lead == 0xf0 ? 0x90
                                 : 0x80,
          most = lead == 0xed   ? 0x9f
                 : lead == 0xf4 ? 0x8f
                                : 0xbf;
  for (; numMore > 0; --numMore, least = 0x80, most = 0xbf) {
    if (text.empty() || uint8_t(text.front()) < least ||
        uint8_t(text.front()) > most)
      return -1;
    code = code << 6 | (text.front() & 0x3f);
    text.remove_prefix(1);
  }
  return code;
}

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TENSOR_TEXT_UTF8_H
