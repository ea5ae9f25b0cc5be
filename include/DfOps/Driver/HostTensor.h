//===- HostTensor.h - Tensors that the tool owns --------------------------===//

#ifndef DFOPS_TOOLS_DFOPS_RUN_HOSTTENSOR_H
#define DFOPS_TOOLS_DFOPS_RUN_HOSTTENSOR_H

#include "DfOps/Runtime/Session.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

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
  const DLTensor &get() const { return *tensor; }
  llvm::ArrayRef<int64_t> getShape() const {
    return {tensor->shape, size_t(tensor->ndim)};
  }
  int64_t getNumElements() const;
  /// As in MLIR: `f32`, `tensor<2xi64>`.
  std::string describeType() const;

private:
  DfOpsDType dtype;
  std::shared_ptr<DLTensor> tensor;
};

/// `float32`, `bool` and so on, with `bfloat16` and `string`.
llvm::StringRef getNumPyName(DfOpsDType dtype);

inline llvm::Error makeError(const llvm::Twine &message) {
  return llvm::createStringError(message);
}

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_DFOPS_RUN_HOSTTENSOR_H
