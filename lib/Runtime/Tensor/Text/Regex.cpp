//===- Regex.cpp - Regular expressions ------------------------------------===//
//
// TensorFlow's patterns are RE2's, of which PCRE2 reads nearly all alike. RE2
// itself cannot be had: Debian's archive of it does not link into a shared
// library, and its own would bind to the copy that TensorFlow exports.
//
//===----------------------------------------------------------------------===//

#include "../../Tasks/Task.h"
#include "Text.h"
#include "Utf8.h"

#include "DfOps/Runtime/Families/Strings.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

using namespace dfops::runtime;

/// In RE2, `\s` lacks the vertical tab, and `\v` is only that.
static std::string translate(std::string_view pattern) {
  std::string result;
  size_t classStart = pattern.npos;
  for (size_t i = 0, length = 1; i < pattern.size(); i += length) {
    std::string_view rest = pattern.substr(i);
    bool isInClass = classStart != pattern.npos;
    length = rest[0] == '\\' ? 2 : 1;
    if (rest.starts_with("\\Q"))
      length = std::min(rest.find("\\E"), rest.size()) + 2;
    else if (isInClass && rest.starts_with("[:") &&
             rest.find(":]") != rest.npos)
      length = rest.find(":]") + 2;
    else if (!isInClass && rest[0] == '[')
      classStart = i + 1 + rest.starts_with("[^");
    else if (rest[0] == ']' && i != classStart)
      classStart = pattern.npos;
    std::string_view piece = rest.substr(0, length);
    result += piece == "\\s"   ? (isInClass ? R"(\t\n\f\r )" : R"([\t\n\f\r ])")
              : piece == "\\S" ? (isInClass ? R"(\S\x0b)" : R"([\S\x0b])")
              : piece == "\\v" ? R"(\x0b)"
                               : piece;
  }
  return result;
}

static std::string describeError(int code) {
  PCRE2_UCHAR text[200] = {};
  pcre2_get_error_message(code, text, std::size(text));
  return reinterpret_cast<char *>(text);
}

/// How many of the first bytes are UTF-8.
static size_t countValid(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();)
    if (size_t done = text.size() - rest.size(); takeCharacter(rest) < 0)
      return done;
  return text.size();
}

namespace {

class Regex {
public:
  explicit Regex(const DfOpsTensor &given) : pattern(Strings(given)[0]) {
    std::string translated = translate(pattern);
    int error = 0;
    size_t offset = 0;
    code.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(translated.data()),
                             translated.size(),
                             PCRE2_UTF | PCRE2_DOLLAR_ENDONLY |
                                 PCRE2_ALT_CIRCUMFLEX | PCRE2_NEVER_BACKSLASH_C,
                             &error, &offset, nullptr));
    if (!code && error != PCRE2_ERROR_HEAP_FAILED)
      raise(DFOPS_INVALID_ARGUMENT, "the pattern ", quotedStart(pattern),
            " is malformed: ", describeError(error));
    if (code)
      match.reset(pcre2_match_data_create_from_pattern(code.get(), nullptr));
    if (!match)
      throw std::bad_alloc();
  }

  /// The text must be UTF-8.
  bool find(std::string_view text, size_t start, uint32_t options) {
    subject = text;
    int status = pcre2_match(
        code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
        start, options | PCRE2_NO_UTF_CHECK, match.get(), nullptr);
    if (status < PCRE2_ERROR_NOMATCH)
      raise(DFOPS_RESOURCE_EXHAUSTED, "the pattern ", quotedStart(pattern),
            " fails on ", quotedStart(text), ": ", describeError(status));
    return status > 0;
  }

  size_t countGroups() const { return pcre2_get_ovector_count(match.get()); }
  /// Of the last match, which is group 0.
  std::string_view getGroup(size_t number) const {
    const size_t *bounds = pcre2_get_ovector_pointer(match.get()) + 2 * number;
    return bounds[0] == PCRE2_UNSET
               ? ""
               : subject.substr(bounds[0], bounds[1] - bounds[0]);
  }

private:
  std::string_view pattern, subject;
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code{nullptr,
                                                               pcre2_code_free};
  std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match{
      nullptr, pcre2_match_data_free};
};

class Replacer {
public:
  Replacer(const DfOpsTensor &pattern, std::string_view replacement,
           bool isOnce)
      : regex(pattern), replacement(replacement), isOnce(isOnce) {
    for (size_t i = 0; (i = replacement.find('\\', i)) != replacement.npos;
         i += 2) {
      char next = i + 1 < replacement.size() ? replacement[i + 1] : ' ';
      if (next != '\\' && (next < '0' || next > '9'))
        raise(DFOPS_INVALID_ARGUMENT, "in the replacement ",
              quotedStart(replacement),
              ", a backslash needs a digit or another after it");
      namesMissingGroup |=
          next != '\\' && size_t(next - '0') >= regex.countGroups();
    }
  }

  /// Nothing matches across bytes that are not UTF-8.
  std::string replace(std::string_view text) {
    std::string result;
    isDone = namesMissingGroup;
    for (uint32_t options = 0;; options = PCRE2_NOTBOL) {
      size_t numValid = countValid(text);
      bool isLast = numValid == text.size();
      replaceInValid(text.substr(0, numValid),
                     options | (isLast ? 0 : PCRE2_NOTEOL), result);
      if (isLast)
        return result;
      result += text[numValid];
      text.remove_prefix(numValid + 1);
    }
  }

private:
  void replaceInValid(std::string_view text, uint32_t options,
                      std::string &result) {
    size_t copied = 0;
    for (size_t start = 0, lastEnd = text.npos;
         !isDone && regex.find(text, start, options);) {
      std::string_view found = regex.getGroup(0);
      auto begin = size_t(found.data() - text.data());
      // No empty match counts where another has ended.
      if (found.empty() && begin == lastEnd) {
        std::string_view rest = text.substr(begin);
        if (rest.empty())
          break;
        takeCharacter(rest);
        start = text.size() - rest.size();
        continue;
      }
      result += text.substr(copied, begin - copied);
      appendReplacement(result);
      copied = start = lastEnd = begin + found.size();
      isDone = isOnce;
    }
    result += text.substr(copied);
  }

  void appendReplacement(std::string &result) const {
    for (size_t i = 0; i < replacement.size(); ++i)
      if (replacement[i] == '\\' && replacement[++i] != '\\')
        result += regex.getGroup(replacement[i] - '0');
      else
        result += replacement[i];
  }

  Regex regex;
  const std::string_view replacement;
  const bool isOnce;
  /// RE2 then replaces nothing.
  bool namesMissingGroup = false;
  bool isDone = false;
};

} // namespace

DfOpsStatus dfopsStringReplace(DfOpsTask *task, const DfOpsSite *site,
                               DfOpsTensor *strings, DfOpsTensor *pattern,
                               DfOpsTensor *replacement, int64_t once,
                               DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    Replacer replacer(*pattern, Strings(*replacement)[0], once);
    Strings texts(*strings);
    std::vector<std::string> replaced(texts.size());
    for (int64_t i = 0; i < texts.size(); ++i)
      replaced[i] = replacer.replace(texts[i]);
    results[0].tensor =
        makeStrings(shapeOf(*strings), [&](int64_t i) -> std::string_view {
          return replaced[i];
        }).release();
    return DFOPS_OK;
  });
}
