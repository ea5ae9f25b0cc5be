//===- RankedBuilder.h - Tensors of known rank ----------------------------===//
//
// A value of rank 0 is always a scalar, never a tensor.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_IMPORT_BUILDERS_RANKEDBUILDER_H
#define DFOPS_LIB_IMPORT_BUILDERS_RANKEDBUILDER_H

#include "ScalarBuilder.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::dfops::graph {

inline bool hasRank(Value value) {
  return !isa<UnrankedTensorType>(value.getType());
}
inline int64_t getRank(Value value) {
  return asTensorType(value.getType()).getRank();
}

/// Whether the compiler can see the value's elements: it is a scalar, a
/// constant or is made of scalars.
bool hasVisibleElements(Value value);

class RankedBuilder : public ScalarBuilder {
public:
  using ScalarBuilder::ScalarBuilder;
  using ElementFunction = function_ref<Value(ValueRange)>;

  Dims getDims(Value value);
  Type getTypeOf(ArrayRef<Value> dims, Type element);
  Value extract(Value value, ValueRange indices);
  Value empty(ArrayRef<Value> dims, Type element);
  Value fill(ArrayRef<Value> dims, Value scalar);
  /// Computes each element from its indices, and from `sources`, which decide
  /// whether the result is worth working out at compile time.
  Value generate(ArrayRef<Value> dims, Type element, ValueRange sources,
                 ElementFunction function);
  Value makeVector(ValueRange scalars, Type element);
  /// Those of `count` candidates that `function` keeps: it returns a condition
  /// and an index.
  Value filter(Value count,
               function_ref<std::pair<Value, Value>(Value i)> function);
  /// The elements of an integer scalar or vector as indices, if their number is
  /// known.
  std::optional<Dims> getIndices(Value value);
  /// A `linalg.generic` with one output, whose element comes last in
  /// `function`.
  Value generic(ValueRange inputs, Value output, ArrayRef<AffineMap> maps,
                ArrayRef<utils::IteratorType> iterators,
                ElementFunction function);
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_BUILDERS_RANKEDBUILDER_H
