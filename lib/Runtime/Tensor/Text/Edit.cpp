//===- Edit.cpp - Ops on each string --------------------------------------===//

#include "../../Tasks/Task.h"
#include "Text.h"

#include "DfOps/Runtime/Families/Strings.h"

#include <array>

using namespace dfops::runtime;

/// Whether the byte continues a character of UTF-8.
static bool continues(char byte) { return (byte & 0xc0) == 0x80; }

/// Each drops up to `count` characters, and says whether there were so many.
static bool dropFront(std::string_view &text, uint64_t count) {
  for (; count && !text.empty(); --count)
    do
      text.remove_prefix(1);
    while (!text.empty() && continues(text.front()));
  return count == 0;
}
static bool dropBack(std::string_view &text, uint64_t count) {
  for (; count && !text.empty(); --count) {
    while (text.size() > 1 && continues(text.back()))
      text.remove_suffix(1);
    text.remove_suffix(1);
  }
  return count == 0;
}

static std::optional<std::string_view> cutBytes(std::string_view text,
                                                int64_t start, int64_t length) {
  size_t first = start < 0 ? text.size() + start : start;
  if (first > text.size())
    return std::nullopt;
  return text.substr(first, length);
}

/// As in TensorFlow, a negative length gives nothing, and cannot go with a
/// negative start.
static std::optional<std::string_view>
cutCharacters(std::string_view text, int64_t start, int64_t length) {
  std::string_view front = text;
  if (start >= 0 ? !dropFront(text, start)
                 : length < 0 || !dropBack(front, -uint64_t(start)))
    return std::nullopt;
  if (start < 0)
    text.remove_prefix(front.size());
  std::string_view rest = text;
  dropFront(rest, std::max<int64_t>(length, 0));
  return text.substr(0, text.size() - rest.size());
}

DfOpsStatus dfopsSubstring(DfOpsTask *task, const DfOpsSite *site,
                           DfOpsTensor *strings, DfOpsTensor *starts,
                           DfOpsTensor *lengths, int64_t utf8,
                           DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    Shape shape = getCommonShape(
        std::array<const DfOpsTensor *, 3>{strings, starts, lengths});
    toHost(*starts);
    toHost(*lengths);
    auto cut = [&, texts = Broadcast(*strings)](int64_t i) {
      auto at = [&](const DfOpsTensor *numbers) {
        return static_cast<int64_t *>(numbers->data)[numbers->rank ? i : 0];
      };
      std::optional<std::string_view> part =
          (utf8 ? cutCharacters : cutBytes)(texts[i], at(starts), at(lengths));
      if (!part)
        raise(DFOPS_INVALID_ARGUMENT, "the start ", at(starts), " is outside ",
              quotedStart(texts[i]), ", at position ", i);
      return *part;
    };
    results[0].tensor = makeStrings(shape, cut).release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsStringEqual(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsTensor *lhs, DfOpsTensor *rhs,
                             DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    Shape shape = getCommonShape(std::array<const DfOpsTensor *, 2>{lhs, rhs});
    auto compare = [left = Broadcast(*lhs), right = Broadcast(*rhs)](
                       int64_t i) { return left[i] == right[i]; };
    results[0].tensor = makeNumbers<bool>(shape, compare).release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsStringLength(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsTensor *strings, int64_t utf8,
                              DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    auto measure = [&, texts = Strings(*strings)](int64_t i) {
      return std::ssize(texts[i]) -
             (utf8 ? std::ranges::count_if(texts[i], continues) : 0);
    };
    results[0].tensor =
        makeNumbers<int64_t>(shapeOf(*strings), measure).release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsStringChangeCase(DfOpsTask *task, const DfOpsSite *site,
                                  DfOpsTensor *strings, int64_t toUpper,
                                  DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    Strings texts(*strings);
    size_t bytes = 0;
    for (int64_t i = 0; i < texts.size(); ++i)
      bytes += texts[i].size();
    auto change = [from = toUpper ? 'a' : 'A'](char byte) {
      return uint8_t(byte - from) < 26 ? char(byte ^ ('a' - 'A')) : byte;
    };
    auto write = [&](int64_t i, char *start) {
      return std::ranges::transform(texts[i], start, change).out;
    };
    results[0].tensor = writeStrings(shapeOf(*strings), bytes, write).release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsStringStrip(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsTensor *strings, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    auto stripped = [texts = Strings(*strings)](int64_t i) {
      return strip(texts[i]);
    };
    results[0].tensor = makeStrings(shapeOf(*strings), stripped).release();
    return DFOPS_OK;
  });
}
