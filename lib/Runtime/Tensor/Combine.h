//===- Combine.h - Element-wise updates of stored tensors -----------------===//

#ifndef DFOPS_LIB_RUNTIME_TENSOR_COMBINE_H
#define DFOPS_LIB_RUNTIME_TENSOR_COMBINE_H

#include <cstdint>

namespace dfops::runtime {

/// Sets `target[i] = target[i] op source[i]` for `count` elements.
using CombineFunction = void (*)(void *target, const void *source,
                                 int64_t count);

/// With `broadcast`, the source is one element. Not for strings, nor for an
/// integer division by zero.
CombineFunction getCombineFunction(int64_t dtype, int64_t combiner,
                                   bool broadcast);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TENSOR_COMBINE_H
