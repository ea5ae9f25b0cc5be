//===- Items.h - The tensors in lists and arrays --------------------------===//
//
// What fails here throws a `Failure`.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_LIST_ITEMS_H
#define DFOPS_LIB_RUNTIME_RESOURCES_LIST_ITEMS_H

#include "../../Support/Failure.h"
#include "../../Tensor/Tensor.h"

#include <optional>

namespace dfops::runtime {

/// TensorFlow counts items in 32 bits.
inline constexpr int64_t kMostItems = INT32_MAX;

template <typename... Parts>
[[noreturn]] void raiseInvalid(const Parts &...parts) {
  raise(DFOPS_INVALID_ARGUMENT, parts...);
}

/// Checks the size of a list or an array, or the index of its new last item.
int64_t checkItemCount(int64_t size);

/// A shape whose rank or sizes may be unknown.
class PartialShape {
public:
  PartialShape() = default;
  explicit PartialShape(Shape shape)
      : dims(std::in_place, shape.begin(), shape.end()) {}
  /// Reads a vector of sizes, or the scalar -1. Null says nothing either.
  static PartialShape read(const DfOpsTensor *tensor);
  static PartialShape read(int64_t rank, const DfOpsValue *values);

  bool hasRank() const { return dims.has_value(); }
  bool isFull() const;
  /// The rank must be known.
  Shape get() const { return *dims; }
  std::string str() const;

  /// Fails unless an item of this shape fits.
  void check(Shape shape) const;
  /// Adds what the other shape knows. Fails if they disagree.
  void refine(Shape other);
  void refine(const PartialShape &other);
  /// That of an item's rows. Fails for a scalar.
  PartialShape dropFirst() const;

private:
  bool admits(Shape shape) const;

  std::optional<std::vector<int64_t>> dims;
};

/// The elements of a vector of `int32_t` or `int64_t`.
std::vector<int64_t> readVector(const DfOpsTensor &tensor,
                                std::string_view what);
TensorRef makeVector(Shape elements);

// These give frozen tensors, on the host.

TensorRef makeZeros(int64_t dtype, Shape shape);
TensorRef addItems(int64_t dtype, const DfOpsTensor &lhs,
                   const DfOpsTensor &rhs);
/// The rows of a batch, which must have `count` of them if that is given.
std::vector<TensorRef> unstack(const DfOpsTensor &batch,
                               std::optional<size_t> count);
std::vector<TensorRef> split(const DfOpsTensor &batch,
                             const DfOpsTensor &lengths);

/// An item, and the row of a larger tensor at which it starts.
struct PlacedItem {
  int64_t row;
  const DfOpsTensor *item;
};

/// A tensor of `numRows` rows of that shape, with zeros between the items,
/// which must be in order.
TensorRef joinItems(int64_t dtype, int64_t numRows, Shape row,
                    std::span<const PlacedItem> items);
/// The sum of the lengths, none of which may be negative.
int64_t sumLengths(Shape lengths);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_LIST_ITEMS_H
