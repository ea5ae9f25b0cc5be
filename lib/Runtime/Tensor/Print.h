//===- Print.h - Tensors as text ------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TENSOR_PRINT_H
#define DFOPS_LIB_RUNTIME_TENSOR_PRINT_H

#include "Tensor.h"

namespace dfops::runtime {

/// As nested lists.
void appendTensor(std::string &text, const DfOpsTensor &tensor, int64_t dtype);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TENSOR_PRINT_H
