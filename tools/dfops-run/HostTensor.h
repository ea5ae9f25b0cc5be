//===- HostTensor.h - Tensors that the tool owns --------------------------===//

#ifndef DFOPS_TOOLS_DFOPS_RUN_HOSTTENSOR_H
#define DFOPS_TOOLS_DFOPS_RUN_HOSTTENSOR_H

#include "DfOps/Runtime/Session.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace mlir::dfops {

class HostTensor {
public:
  /// Takes over a reference.
  HostTensor(DfOpsDType dtype, DfOpsTensor *tensor);

  /// Numbers that the caller fills in.
  static llvm::Expected<HostTensor> create(DfOpsDType dtype,
                                           llvm::ArrayRef<int64_t> shape);
  static llvm::Expected<HostTensor> create(llvm::ArrayRef<std::string> strings,
                                           llvm::ArrayRef<int64_t> shape);

  DfOpsDType getDType() const { return dtype; }
  DfOpsTensor *get() const { return tensor.get(); }
  llvm::ArrayRef<int64_t> getShape() const {
    return {tensor->dims, size_t(tensor->rank)};
  }
  /// As in MLIR: `f32`, `tensor<2xi64>`.
  std::string describeType() const;

private:
  DfOpsDType dtype;
  std::shared_ptr<DfOpsTensor> tensor;
};

/// `float32`, `bool` and so on, with `bfloat16` and `string`.
llvm::StringRef getNumPyName(DfOpsDType dtype);

inline llvm::Error makeError(const llvm::Twine &message) {
  return llvm::createStringError(message);
}

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_DFOPS_RUN_HOSTTENSOR_H
