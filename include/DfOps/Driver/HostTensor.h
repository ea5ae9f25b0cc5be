//===- HostTensor.h - Tensors that the host owns --------------------------===//

#ifndef DFOPS_DRIVER_HOSTTENSOR_H
#define DFOPS_DRIVER_HOSTTENSOR_H

#include "DfOps/Runtime/Session.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <memory>
#include <string>
#include <vector>

namespace mlir::dfops {

/// A dense tensor. Copies share its elements.
class HostTensor {
public:
  /// Takes over a result of the runtime.
  HostTensor(DfOpsDType dtype, DLManagedTensor *result);
  /// Numbers that the caller fills in.
  HostTensor(DfOpsDType dtype, llvm::ArrayRef<int64_t> shape);
  HostTensor(std::vector<std::string> strings, llvm::ArrayRef<int64_t> shape);

  DfOpsDType getDType() const { return dtype; }
  /// Its `data` is dense and row-major, with a `DfOpsString` for each string.
  const DLTensor &get() const { return *tensor; }
  llvm::ArrayRef<int64_t> getShape() const {
    return {tensor->shape, size_t(tensor->ndim)};
  }
  int64_t getNumElements() const;
  /// As in MLIR: `f32`, `tensor<2xi64>`.
  std::string describeType() const;
  /// As nested lists. Throws `std::bad_alloc` if the text is too large.
  std::string format() const;
  /// One element, by its row-major position.
  std::string formatElement(int64_t position) const;

private:
  DfOpsDType dtype;
  std::shared_ptr<DLTensor> tensor;
};

/// `float32`, `bool` and so on, with `bfloat16` and `string`.
llvm::StringRef getNumPyName(DfOpsDType dtype);

} // namespace mlir::dfops

#endif // DFOPS_DRIVER_HOSTTENSOR_H
