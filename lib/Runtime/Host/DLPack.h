//===- DLPack.h - Tensors that cross to and from the host -----------------===//

#ifndef DFOPS_LIB_RUNTIME_HOST_DLPACK_H
#define DFOPS_LIB_RUNTIME_HOST_DLPACK_H

#include "../Tensor/Tensor.h"

#include "DfOps/Runtime/Session.h"

namespace dfops::runtime {

/// A tensor of the host, checked against a type.
class Argument {
public:
  enum class Use : uint8_t { Borrowed, Kept };

  /// Throws a failure that starts with `what` if the tensor does not fit.
  Argument(const DLTensor &given, const DfOpsType &type, Use use,
           std::string_view what);

  DfOpsTensor *getTensor() { return copy ? copy.get() : &lent; }
  /// A number in its bits, and anything else as its tensor.
  DfOpsValue getValue();

private:
  DfOpsTensor lent = {};
  TensorRef copy;
  bool holdsNumber;
};

/// The outputs of an operation. They are made first, so that little can fail
/// once it has had effects.
class Results {
public:
  explicit Results(std::vector<DfOpsType> types);
  ~Results();

  DfOpsValue *getValues() { return values.data(); }
  /// Takes over the values, and hands them to the host.
  void exportTo(std::span<DLManagedTensor *> outputs);

private:
  struct Exported;

  std::vector<DfOpsType> types;
  std::vector<DfOpsValue> values;
  std::vector<std::unique_ptr<Exported>> exported;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_HOST_DLPACK_H
