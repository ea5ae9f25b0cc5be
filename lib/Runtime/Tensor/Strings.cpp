//===- Strings.cpp - Tensors of strings -----------------------------------===//

#include "Strings.h"

#include "../Tasks/Task.h"
#include "Elements.h"

#include <charconv>
#include <numeric>

using namespace dfops::runtime;

/// Of a 64-bit integer, with its sign.
static constexpr size_t kMostDigits = 20;

DfOpsStatus dfopsSplitStrings(DfOpsTask *task, const DfOpsSite *site,
                              const char *bytes, DfOpsTensor *lengths,
                              DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    auto sizes = elementsOf<const int64_t>(*lengths);
    auto next = [&](int64_t i) {
      return std::string_view(std::exchange(bytes, bytes + sizes[i]), sizes[i]);
    };
    results[0].tensor =
        makeStrings(shapeOf(*lengths), std::reduce(sizes.begin(), sizes.end()),
                    next)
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
