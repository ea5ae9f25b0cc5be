//===- Print.cpp - Tensors as text ----------------------------------------===//

#include "Print.h"

#include "../Tasks/Task.h"
#include "Elements.h"
#include "Strings.h"

#include <charconv>

using namespace dfops::runtime;

/// The fewest digits that read back as `value`.
template <typename T>
static std::string spellFloat(T value) {
  char digits[32];
  char *end = digits;
  if constexpr (sizeof(T) >= sizeof(float)) {
    end = std::to_chars(digits, std::end(digits), value).ptr;
  } else {
    float shortened = 0;
    for (int precision = 1; precision <= 5; ++precision) {
      end = std::to_chars(digits, std::end(digits), float(value),
                          std::chars_format::general, precision)
                .ptr;
      std::from_chars(digits, end, shortened);
      if (float(T(shortened)) == float(value))
        break;
    }
    return spellFloat(shortened);
  }
  std::string text(digits, end);
  if (text == "-nan")
    return "nan";
  return text.find_first_not_of("-0123456789") == std::string::npos
             ? text + ".0"
             : text;
}

static void appendElement(std::string &text, const DfOpsTensor &tensor,
                          int64_t count, int64_t dtype, int64_t position) {
  if (dtype == DFOPS_STRING)
    text += quoted(Strings(tensor, count)[position]);
  withElementType(dtype, [&]<typename T>() {
    T value = static_cast<const T *>(tensor.data)[position];
    if constexpr (std::is_same_v<T, bool>)
      text += value ? "true" : "false";
    else if constexpr (std::is_integral_v<T>)
      text += std::to_string(value);
    else
      text += spellFloat(value);
  });
}

void dfops::runtime::appendTensor(std::string &text, const DfOpsTensor &tensor,
                                  int64_t dtype) {
  int64_t count = numElements(tensor);
  if (count == 0)
    return void(text += "[]");
  // No recursion: the rank is the program's to choose.
  std::vector<int64_t> indices(tensor.rank);
  text.append(tensor.rank, '[');
  for (int64_t position = 0; position < count; ++position) {
    appendElement(text, tensor, count, dtype, position);
    int64_t axis = tensor.rank;
    while (axis > 0 && ++indices[axis - 1] == tensor.dims[axis - 1])
      indices[--axis] = 0;
    text.append(tensor.rank - axis, ']');
    if (axis > 0)
      text.append(", ").append(tensor.rank - axis, '[');
  }
}

DfOpsStatus dfopsPrint(DfOpsTask *task, const DfOpsSite *site,
                       const char *label, int64_t count,
                       const DfOpsValue *values) {
  return guarded(task, site, [&](Call call) {
    std::string line = label;
    for (int64_t i = 0; i < count; ++i) {
      if (!line.empty())
        line += ' ';
      appendTensor(line, *values[2 * i + 1].tensor, values[2 * i].bits);
    }
    line += '\n';
    call.task.context.printer->write(line);
    return DFOPS_OK;
  });
}
