//===- Numbers.cpp - From strings to numbers and back ---------------------===//

#include "../../Tasks/Task.h"
#include "../Elements.h"
#include "Text.h"

#include "DfOps/Runtime/Families/Strings.h"

#include <charconv>
#include <clocale>
#include <cstdio>

using namespace dfops::runtime;

namespace {
/// While it lives, this thread's decimal point is a dot, whatever the host set.
class PlainLocale {
public:
  PlainLocale() {
    static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    previous = uselocale(plain);
  }
  PlainLocale(const PlainLocale &) = delete;
  ~PlainLocale() { uselocale(previous); }

private:
  locale_t previous;
};
} // namespace

template <typename T>
static std::optional<T> parseInteger(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  T number = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number)
                                                   : std::nullopt;
}

/// Unlike `from_chars`, this rounds what is out of range to infinity or zero.
template <typename T>
static std::optional<T> parseFloat(const std::string &text) {
  PlainLocale locale;
  char *end = nullptr;
  std::optional<T> number;
  if constexpr (std::is_same_v<T, double>)
    number = std::strtod(text.c_str(), &end);
  else
    number = T(std::strtof(text.c_str(), &end));
  return !text.empty() && end == text.c_str() + text.size() ? number
                                                            : std::nullopt;
}

bool dfops::runtime::parseNumber(std::string_view text, int64_t dtype,
                                 void *element) {
  bool isNumber = false;
  withElementType(dtype, [&]<typename T>() {
    std::optional<T> number;
    if constexpr (!std::is_integral_v<T>)
      number = parseFloat<T>(std::string(strip(text)));
    else if constexpr (!std::is_same_v<T, bool>)
      number = parseInteger<T>(strip(text));
    if (!number)
      return;
    isNumber = true;
    std::memcpy(element, &*number, sizeof(T));
  });
  return isNumber;
}

DfOpsStatus dfopsStringParse(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsTensor *strings, int64_t dtype,
                             DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    Strings texts(*strings);
    int64_t size = dfopsElementSize(dtype);
    TensorRef numbers = allocateTensor(size, shapeOf(*strings));
    for (int64_t i = 0; i < texts.size(); ++i)
      if (!parseNumber(texts[i], dtype, bytesOf(*numbers) + i * size))
        return call.fail(DFOPS_INVALID_ARGUMENT, quotedStart(texts[i]),
                         ", at position ", i, ", is not a number of this type");
    results[0].tensor = freeze(std::move(numbers)).release();
    return DFOPS_OK;
  });
}

template <typename Argument>
static std::string spell(const std::string &format, Argument argument) {
  char buffer[64];
  int size = std::snprintf(buffer, sizeof buffer, format.c_str(), argument);
  if (size < 0)
    throw std::bad_alloc();
  if (size_t(size) < sizeof buffer)
    return {buffer, size_t(size)};
  std::string text(size, 0);
  std::snprintf(text.data(), text.size() + 1, format.c_str(), argument);
  return text;
}

template <typename T>
static void spellAll(std::string format, std::span<const T> numbers,
                     std::vector<std::string> &texts) {
  if constexpr (std::is_integral_v<T>)
    format.replace(format.size() - 1, 1, std::is_signed_v<T> ? "jd" : "ju");
  for (T number : numbers) {
    if constexpr (std::is_same_v<T, double>)
      texts.push_back(spell(format, number));
    else if constexpr (!std::is_integral_v<T>)
      texts.push_back(spell(format, double(float(number))));
    else if constexpr (std::is_signed_v<T>)
      texts.push_back(spell(format, intmax_t{number}));
    else
      texts.push_back(spell(format, uintmax_t{number}));
  }
}

DfOpsStatus dfopsStringFormat(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsTensor *input, int64_t dtype,
                              const char *format, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    PlainLocale locale;
    toHost(*input);
    std::vector<std::string> texts;
    withElementType(dtype, [&]<typename T>() {
      spellAll(format, elementsOf<const T>(*input), texts);
    });
    if (dtype == DFOPS_STRING) {
      Strings strings(*input);
      for (int64_t i = 0; i < strings.size(); ++i)
        texts.push_back(spell(format, std::string(strings[i]).c_str()));
    }
    results[0].tensor = makeStrings(shapeOf(*input), [&](int64_t i) {
                          return std::string_view(texts[i]);
                        }).release();
    return DFOPS_OK;
  });
}
