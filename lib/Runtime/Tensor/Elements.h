//===- Elements.h - From a dtype to a C++ type ----------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TENSOR_ELEMENTS_H
#define DFOPS_LIB_RUNTIME_TENSOR_ELEMENTS_H

#include "DfOps/Runtime/ABI.h"

#include <bit>
#include <cmath>
#include <cstdint>

namespace dfops::runtime {

/// The upper half of a float.
class BFloat16 {
public:
  explicit BFloat16(float value) {
    auto wide = std::bit_cast<uint32_t>(value);
    // Round to nearest, ties to even; rounding could turn a NaN into infinity.
    bits = std::isnan(value) ? (wide >> 16) | 0x40
                             : (wide + 0x7fff + ((wide >> 16) & 1)) >> 16;
  }
  explicit operator float() const {
    return std::bit_cast<float>(uint32_t(bits) << 16);
  }

private:
  uint16_t bits;
};

/// Calls `function.operator()<T>()`, unless the dtype is the string.
template <typename Function>
void withElementType(int64_t dtype, Function function) {
  switch (dtype) {
  case DFOPS_BOOL:
    return function.template operator()<bool>();
  case DFOPS_I8:
    return function.template operator()<int8_t>();
  case DFOPS_I16:
    return function.template operator()<int16_t>();
  case DFOPS_I32:
    return function.template operator()<int32_t>();
  case DFOPS_I64:
    return function.template operator()<int64_t>();
  case DFOPS_U8:
    return function.template operator()<uint8_t>();
  case DFOPS_U16:
    return function.template operator()<uint16_t>();
  case DFOPS_U32:
    return function.template operator()<uint32_t>();
  case DFOPS_U64:
    return function.template operator()<uint64_t>();
  case DFOPS_F16:
    return function.template operator()<_Float16>();
  case DFOPS_BF16:
    return function.template operator()<BFloat16>();
  case DFOPS_F32:
    return function.template operator()<float>();
  case DFOPS_F64:
    return function.template operator()<double>();
  default:
    return;
  }
}

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TENSOR_ELEMENTS_H
