//===- Total.h - The sum of what an accumulator was given -----------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_ACCUMULATOR_TOTAL_H
#define DFOPS_LIB_RUNTIME_RESOURCES_ACCUMULATOR_TOTAL_H

#include "../State.h"

namespace dfops::runtime {

/// Each change is whole, or throws and changes nothing. Shapes are the caller's
/// to check.
class Total {
public:
  explicit Total(int64_t dtype) : dtype(dtype) {}

  /// How many values were added.
  int64_t size() const { return count; }
  /// The shape of the sum, or of its rows together. It must not be empty.
  Shape getShape() const { return shapeOf(*sum); }
  /// A new vector of the rows' indices.
  TensorRef getIndices() const;

  void add(const DfOpsTensor &value);
  /// Merges the rows with those that it has, as if both were sorted by index.
  void addRows(std::span<const int64_t> newIndices, const DfOpsTensor &rows);
  /// Leaves it empty. In a mean, each row is divided by its own count.
  TensorRef take(bool wantsMean);

  void save(State &state) const;
  /// Only for a new one.
  void load(const State &state, bool isSparse);

private:
  int64_t dtype, count = 0;
  TensorRef sum;
  /// For each row, if it is sparse.
  std::vector<int64_t> indices, counts;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_ACCUMULATOR_TOTAL_H
