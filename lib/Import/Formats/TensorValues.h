//===- TensorValues.h - The elements of a TensorProto ---------------------===//
//
// The elements are in `tensor_content`, or if that is empty, in the list for
// their dtype. A short list repeats its last value, an empty one means zeros,
// and a long one is cut. A tensor with no elements reads neither.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_IMPORT_FORMATS_TENSORVALUES_H
#define DFOPS_LIB_IMPORT_FORMATS_TENSORVALUES_H

#include "Proto.h"

#include "mlir/IR/BuiltinAttributes.h"

namespace mlir::dfops::graph {

/// The numbers of a tensor, as signless integers or floats. Null on failure.
DenseElementsAttr readNumbers(const tf::TensorProto &tensor,
                              RankedTensorType type, Complain complain);

/// The first of a tensor's `count` strings, the last of which stands for the
/// rest. They point into `tensor`.
FailureOr<SmallVector<StringRef>> readStrings(const tf::TensorProto &tensor,
                                              size_t count, Complain complain);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_FORMATS_TENSORVALUES_H
