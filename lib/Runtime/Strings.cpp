//===- Strings.cpp - Tensors of strings -----------------------------------===//

#include "Strings.h"

#include "Elements.h"
#include "Task.h"

#include "DfOps/Runtime/Session.h"

#include <charconv>
#include <numeric>

using namespace dfops::runtime;

/// Of a 64-bit integer, with its sign.
static constexpr size_t kMostDigits = 20;

static TensorRef splitStrings(Shape shape, const char *bytes,
                              const int64_t *lengths) {
  auto next = [&](int64_t i) {
    return std::string_view(std::exchange(bytes, bytes + lengths[i]),
                            lengths[i]);
  };
  return makeStrings(shape, std::reduce(lengths, lengths + numElements(shape)),
                     next);
}

DfOpsTensor *dfopsTensorCreateStrings(int64_t rank, const int64_t *dims,
                                      const char *bytes,
                                      const int64_t *lengths) {
  try {
    return splitStrings({dims, size_t(rank)}, bytes, lengths).release();
  } catch (const std::bad_alloc &) {
    return nullptr;
  }
}

DfOpsStatus dfopsSplitStrings(DfOpsTask *task, const DfOpsSite *site,
                              const char *bytes, DfOpsTensor *lengths,
                              DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    results[0].tensor = splitStrings(shapeOf(*lengths), bytes,
                                     static_cast<int64_t *>(lengths->data))
                            .release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsToString(DfOpsTask *task, const DfOpsSite *site, int64_t dtype,
                          DfOpsTensor *integers, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    withElementType(dtype, [&]<typename T>() {
      if constexpr (std::is_integral_v<T>) {
        auto numbers = elementsOf<const T>(*integers);
        auto spell = [&](int64_t i, char *out) {
          if constexpr (std::is_same_v<T, bool>)
            return std::ranges::copy(
                       std::string_view(numbers[i] ? "true" : "false"), out)
                .out;
          else
            return std::to_chars(out, out + kMostDigits, numbers[i]).ptr;
        };
        results[0].tensor = writeStrings(shapeOf(*integers),
                                         numbers.size() * kMostDigits, spell)
                                .release();
      }
    });
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsPickStrings(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsTensor *positions, int64_t count,
                             const DfOpsValue *values, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    auto wanted = elementsOf<const uint64_t>(*positions);
    auto pick = [&](int64_t i) {
      uint64_t position = wanted[i];
      for (const DfOpsValue &source : std::span(values, count)) {
        Strings strings(*source.tensor);
        if (position < uint64_t(strings.size()))
          return strings[int64_t(position)];
        position -= strings.size();
      }
      return std::string_view();
    };
    results[0].tensor = makeStrings(shapeOf(*positions), pick).release();
    return DFOPS_OK;
  });
}

const char *dfopsTensorString(const DfOpsTensor *tensor, int64_t position,
                              int64_t *size) {
  std::string_view text = Strings(*tensor)[position];
  *size = int64_t(text.size());
  return text.data(); // NOLINT(bugprone-suspicious-stringview-data-usage)
}
