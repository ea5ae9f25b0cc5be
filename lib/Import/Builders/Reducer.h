//===- Reducer.h - Sums, products and extremes over axes ------------------===//

#ifndef DFOPS_LIB_IMPORT_BUILDERS_REDUCER_H
#define DFOPS_LIB_IMPORT_BUILDERS_REDUCER_H

#include "TensorBuilder.h"

#include "llvm/ADT/SmallBitVector.h"

namespace mlir::dfops::graph {

enum class Reduction : uint8_t { Sum, Mean, Product, Max, Min };

/// One reduction over one element type.
struct Reducer {
  Type getAccumulatorType() const;
  Value getInitial() const;
  /// The worst finite element for `Max` or `Min`.
  Value getFiniteInitial() const;
  Value accumulate(Value soFar, Value item) const;
  /// From accumulators, each of `count` items, to results.
  Value finish(Value totals, Value count) const;

  Value reduceRanked(Value value, const llvm::SmallBitVector &isReduced,
                     bool keepDims) const;
  /// For a rank or axes that are known only at run time.
  Value reduceFlat(Value value, Value axes, bool keepDims) const;

  TensorBuilder &b;
  Reduction kind;
  Type element;
};

/// A vector along `axis`, of a value whose rank is known.
Value reduceAllBut(TensorBuilder &b, Reduction kind, Value value,
                   unsigned axis);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_BUILDERS_REDUCER_H
