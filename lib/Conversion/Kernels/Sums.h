//===- Sums.h - Adding floats without losing digits -----------------------===//

#ifndef DFOPS_LIB_CONVERSION_KERNELS_SUMS_H
#define DFOPS_LIB_CONVERSION_KERNELS_SUMS_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::dfops {

/// How many doubles are added plainly before their sum is compensated.
inline constexpr int64_t kTermsInBlock = 512;

/// Whether an element of the op's output may be made of more than so many.
inline bool mayHaveMoreTerms(linalg::LinalgOp op, int64_t most) {
  int64_t terms = 1;
  for (auto [size, kind] :
       llvm::zip_equal(op.getStaticLoopRanges(), op.getIteratorTypesArray()))
    if (kind == utils::IteratorType::reduction &&
        (ShapedType::isDynamic(size) || llvm::MulOverflow(terms, size, terms)))
      return true;
  return terms > most;
}

/// A compensated total is a sum, and the sum of its rounding errors. This is
/// Knuth's two-sum, which finds each error exactly.
inline scf::ValueVector addCompensated(ImplicitLocOpBuilder &builder,
                                       ValueRange total, Value term) {
  auto add = [&](Value a, Value b) -> Value {
    return arith::AddFOp::create(builder, a, b);
  };
  auto subtract = [&](Value a, Value b) -> Value {
    return arith::SubFOp::create(builder, a, b);
  };
  Value sum = add(total[0], term), added = subtract(sum, total[0]);
  Value lostOfTotal = subtract(total[0], subtract(sum, added));
  return {sum, add(total[1], add(lostOfTotal, subtract(term, added)))};
}

/// An infinite sum has NaN for its error, and keeps its value, as does -0.
inline Value roundCompensated(ImplicitLocOpBuilder &builder, ValueRange total) {
  Value zero = arith::ConstantOp::create(builder, builder.getF64FloatAttr(0));
  Value isInexact =
      arith::CmpFOp::create(builder, arith::CmpFPredicate::ONE, total[1], zero);
  return arith::SelectOp::create(
      builder, isInexact, arith::AddFOp::create(builder, total[0], total[1]),
      total[0]);
}

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_KERNELS_SUMS_H
