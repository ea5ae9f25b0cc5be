//===- Summary.cpp - A tensor as TensorFlow spells it ---------------------===//

#include "../../Tasks/Task.h"
#include "../Elements.h"
#include "Text.h"

#include "DfOps/Runtime/Families/Strings.h"

using namespace dfops::runtime;

/// With few digits if those read back as the number, and otherwise with enough.
template <typename Real>
static void appendReal(std::string &text, Real number) {
  char digits[32];
  for (int precision : {std::numeric_limits<Real>::digits10,
                        std::numeric_limits<Real>::max_digits10}) {
    char *end = std::to_chars(digits, std::end(digits), number,
                              std::chars_format::general, precision)
                    .ptr;
    Real read = 0;
    std::from_chars(digits, end, read);
    *end = 0;
    if (read == number)
      break;
  }
  text += digits;
}

static void appendEscaped(std::string &text, std::string_view raw) {
  constexpr std::string_view kSpecial = "\n\r\t\"'\\", kLetters = "nrt\"'\\";
  text += '"';
  for (uint8_t byte : raw) {
    if (size_t which = kSpecial.find(char(byte)); which != kSpecial.npos)
      text += {'\\', kLetters[which]};
    else if (byte < ' ' || byte == 0x7f)
      text += {'\\', char('0' + byte / 64), char('0' + byte / 8 % 8),
               char('0' + byte % 8)};
    else
      text += char(byte);
  }
  text += '"';
}

namespace {
struct Summary {
  void addElement(int64_t position) {
    if (dtype == DFOPS_STRING)
      return appendEscaped(text, Strings(tensor)[position]);
    withElementType(dtype, [&]<typename T> {
      T element = static_cast<const T *>(tensor.data)[position];
      if constexpr (std::is_integral_v<T>)
        text += std::to_string(element);
      else
        appendReal(text,
                   std::conditional_t<sizeof(T) == 8, double, float>(element));
    });
  }

  /// `position` counts the blocks that have the axes from `axis` on.
  void addBlock(int64_t axis, int64_t position) {
    if (axis == tensor.rank)
      return addElement(position);
    int64_t size = tensor.dims[axis], numInner = tensor.rank - axis - 1;
    std::string gap =
        std::string(numInner, '\n') + std::string(numInner ? axis + 1 : 1, ' ');
    text += '[';
    for (int64_t i = 0; i < size; ++i) {
      if (i > 0 || edge == 0)
        text += gap;
      if (i == edge && i < size - edge) {
        text += "...";
        i = size - edge - 1;
      } else {
        addBlock(axis + 1, position * size + i);
      }
    }
    text += ']';
  }

  const DfOpsTensor &tensor;
  const int64_t dtype, edge;
  std::string text = {};
};
} // namespace

DfOpsStatus dfopsStringSummary(DfOpsTask *task, const DfOpsSite *site,
                               DfOpsTensor *input, int64_t dtype, int64_t edge,
                               DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    toHost(*input);
    int64_t count = numElements(*input);
    Summary summary{*input, dtype, edge < 0 ? count : std::min(edge, count)};
    summary.addBlock(0, 0);
    results[0].tensor = makeStrings({}, [&](int64_t) -> std::string_view {
                          return summary.text;
                        }).release();
    return DFOPS_OK;
  });
}
