//===- Kernels.h - Computing with tensors of known rank -------------------===//

#ifndef DFOPS_LIB_IMPORT_BUILDERS_KERNELS_H
#define DFOPS_LIB_IMPORT_BUILDERS_KERNELS_H

#include "Scalar.h"
#include "TensorBuilder.h"

namespace mlir::dfops::graph {

/// An element of a result, from one element of each operand.
using Formula = function_ref<Scalar(ArrayRef<Scalar>)>;

/// Fails the step unless the value has these sizes. Those of `dims` that the
/// value's type knows become constants, so that tensors which are fitted one
/// after another may be operands of one op.
Value fit(TensorBuilder &b, Value value, MutableArrayRef<Value> dims,
          const Twine &problem);

/// Builds only the value that the condition picks.
Value choose(TensorBuilder &b, Value condition, function_ref<Value()> ifTrue,
             function_ref<Value()> ifFalse);
/// Visits the positions from `begin` up to `end`, in row-major order.
Values
loopOverBox(TensorBuilder &b, ValueRange begin, ValueRange end,
            ValueRange initial,
            function_ref<Values(ValueRange at, ValueRange carried)> body);

Value castElements(TensorBuilder &b, Value value, Type element);
/// Axis `i` of the result is axis `order[i]` of the value.
Value permute(TensorBuilder &b, Value value, ArrayRef<unsigned> order);
/// Pads and crops the value to `dims`. Its first element goes to `origin`.
Value reframe(TensorBuilder &b, Value value, ArrayRef<Value> dims,
              ArrayRef<Value> origin, Value filler);

/// Applies the formula, in the working type, to operands that each have the
/// shape of the first or are a vector along its `axis`.
Value mapAlong(TensorBuilder &b, unsigned axis, ValueRange operands,
               Type element, Formula formula);

/// Where an operand is read or written, as a function of the loops.
using Subscripts = SmallVector<AffineExpr>;
/// Multiplies the operands, and sums over the loops that `resultAt` lacks. The
/// result has the working type.
Value contract(TensorBuilder &b, unsigned numLoops, ValueRange operands,
               ArrayRef<Subscripts> operandsAt, ArrayRef<Value> dims,
               const Subscripts &resultAt);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_BUILDERS_KERNELS_H
