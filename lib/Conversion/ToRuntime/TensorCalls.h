//===- TensorCalls.h - Calls whose results are all tensors ----------------===//

#ifndef DFOPS_LIB_CONVERSION_TORUNTIME_TENSORCALLS_H
#define DFOPS_LIB_CONVERSION_TORUNTIME_TENSORCALLS_H

#include "Lowering.h"

namespace mlir::dfops {

/// Replaces the op with a call that gives each of its results as a tensor, even
/// a scalar.
inline void replaceWithTensors(RuntimeBuilder &builder, Operation *op,
                               const RuntimeFunction &function,
                               ValueRange arguments, ValueRange values = {}) {
  SmallVector<Value> results =
      builder
          .call(function, arguments, values,
                SmallVector<Type>(op->getNumResults(), builder.getObjectType()))
          .getOutputs();
  for (auto [result, type] : llvm::zip_equal(results, op->getResultTypes())) {
    bool isNumber = type.isIntOrIndexOrFloat();
    result = builder.fromObject(result, isNumber ? asTensorType(type) : type);
    if (isNumber)
      result = tensor::ExtractOp::create(builder, result, ValueRange());
  }
  replace(op, results);
}

/// The function takes the op's operands, and then `options`.
inline void lowerPlainly(RuntimeBuilder &builder, Operation *op,
                         const RuntimeFunction &function,
                         ArrayRef<int64_t> options = {}) {
  auto arguments = llvm::map_to_vector(
      op->getOperands(), [&](Value value) { return builder.lend(value); });
  arguments.append(builder.constants(options));
  replaceWithTensors(builder, op, function, arguments);
}

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_TORUNTIME_TENSORCALLS_H
