//===- Combine.cpp - Element-wise updates of stored tensors ---------------===//

#include "Combine.h"

#include "Elements.h"

#include <algorithm>
#include <type_traits>

using namespace dfops::runtime;

template <DfOpsCombiner combiner, typename T>
[[gnu::always_inline]] static inline T combine(T old, T operand) {
  if constexpr (combiner == DFOPS_COMBINE_UPDATE) {
    return operand;
  } else if constexpr (!std::is_integral_v<T> && sizeof(T) < sizeof(float)) {
    return T(combine<combiner>(float(old), float(operand)));
  } else if constexpr (combiner == DFOPS_COMBINE_MIN) {
    return std::min(old, operand);
  } else if constexpr (combiner == DFOPS_COMBINE_MAX) {
    return std::max(old, operand);
  } else if constexpr (combiner == DFOPS_COMBINE_DIV) {
    // The least integer divided by -1 wraps.
    if (std::is_integral_v<T> && std::is_signed_v<T> && operand == T(-1))
      return combine<DFOPS_COMBINE_MUL>(old, operand);
    return T(old / operand);
  } else {
    // Unsigned, so that integers wrap.
    using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
    auto lhs = Wide(old), rhs = Wide(operand);
    return T(combiner == DFOPS_COMBINE_ADD   ? lhs + rhs
             : combiner == DFOPS_COMBINE_SUB ? lhs - rhs
                                             : lhs * rhs);
  }
}

template <DfOpsCombiner combiner, typename T, bool broadcast>
[[gnu::always_inline]] static inline void
combineAll(void *target, const void *source, int64_t count) {
  auto *__restrict out = static_cast<T *>(target);
  const auto *__restrict in = static_cast<const T *>(source);
  for (int64_t i = 0; i < count; ++i)
    out[i] = combine<combiner>(out[i], in[broadcast ? 0 : i]);
}

#if defined(__x86_64__)
template <DfOpsCombiner combiner, typename T, bool broadcast>
[[gnu::target("avx2,f16c")]] static void
combineAllAvx2(void *target, const void *source, int64_t count) {
  combineAll<combiner, T, broadcast>(target, source, count);
}
#endif

template <DfOpsCombiner combiner, typename T>
static CombineFunction choose(bool broadcast) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2"))
    return broadcast ? combineAllAvx2<combiner, T, true>
                     : combineAllAvx2<combiner, T, false>;
#endif
  return broadcast ? combineAll<combiner, T, true>
                   : combineAll<combiner, T, false>;
}

CombineFunction dfops::runtime::getCombineFunction(int64_t dtype,
                                                   int64_t combiner,
                                                   bool broadcast) {
  CombineFunction function = nullptr;
  withElementType(dtype, [&]<typename T>() {
    static constexpr CombineFunction (*kChoosers[])(bool) = {
        choose<DFOPS_COMBINE_UPDATE, T>, choose<DFOPS_COMBINE_ADD, T>,
        choose<DFOPS_COMBINE_SUB, T>,    choose<DFOPS_COMBINE_MUL, T>,
        choose<DFOPS_COMBINE_MIN, T>,    choose<DFOPS_COMBINE_MAX, T>,
        choose<DFOPS_COMBINE_DIV, T>};
    function = kChoosers[combiner](broadcast);
  });
  return function;
}
