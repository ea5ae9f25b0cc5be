//===- Vocabulary.cpp - The entries of a static table ---------------------===//

#include "Vocabulary.h"

#include "../../Tensor/Text/Text.h"

#include "DfOps/Runtime/Families/Tables.h"

using namespace dfops::runtime;

bool dfops::runtime::addOnce(Entries &entries, std::string_view key,
                             std::string_view value) {
  if (int64_t entry = entries.find(key); entry != Entries::kAbsent)
    return entries.values[entry] == value;
  entries.insert({&key, 1}, {&value, 1});
  return true;
}

namespace {

struct Line {
  template <typename... Parts>
  [[noreturn]] void fail(DfOpsStatus code, const Parts &...parts) const {
    raise(code, "line ", number + 1, " of ", file.name, " ", parts...);
  }

  std::string_view getColumn(int64_t column) const {
    if (column == DFOPS_WHOLE_LINE)
      return text;
    std::string_view rest = text;
    for (int64_t i = 0; i < column; ++i) {
      size_t end = rest.find(format.delimiter);
      if (end == std::string_view::npos)
        fail(DFOPS_INVALID_ARGUMENT, "has no column ", column,
             ", counted from 0");
      rest.remove_prefix(end + 1);
    }
    return rest.substr(0, rest.find(format.delimiter));
  }

  /// A number is kept in `word`.
  std::string_view getCell(int64_t column, const CellType &type,
                           uint64_t &word) const {
    if (type.holdsStrings())
      return getColumn(column);
    word = number;
    if (column != DFOPS_LINE_NUMBER &&
        !parseNumber(getColumn(column), type.dtype, &word))
      fail(DFOPS_INVALID_ARGUMENT, "has ", quotedStart(getColumn(column)),
           ", which is not a valid number of the table's type");
    if (column == DFOPS_LINE_NUMBER || type.dtype == DFOPS_I32)
      word += format.offset;
    return {reinterpret_cast<const char *>(&word), type.bytes};
  }

  const TextFile &file;
  const VocabularyFormat &format;
  std::string_view text;
  int64_t number;
};

} // namespace

void dfops::runtime::readVocabulary(TextFile &file,
                                    const VocabularyFormat &format,
                                    Entries &entries) {
  int64_t count = 0;
  for (; count != format.numLines; ++count) {
    std::optional<std::string_view> text = file.readLine();
    if (!text)
      break;
    Line line{file, format, *text, count};
    if (text->empty())
      line.fail(DFOPS_INVALID_ARGUMENT, "is empty");
    uint64_t words[2];
    std::string_view key =
        line.getCell(format.keyColumn, entries.keys.type, words[0]);
    if (!addOnce(
            entries, key,
            line.getCell(format.valueColumn, entries.values.type, words[1])))
      line.fail(DFOPS_FAILED_PRECONDITION,
                "repeats a key with another value: ", quotedStart(*text));
  }
  if (count < format.numLines)
    raise(DFOPS_INVALID_ARGUMENT, file.name, " has ", count, " lines, not the ",
          format.numLines, " that are expected");
  if (count == 0)
    raise(DFOPS_OUT_OF_RANGE, "no line was read from ", file.name);
}
