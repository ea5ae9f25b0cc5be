//===- Queries.h - Ops that ask a resource for one number -----------------===//

#ifndef DFOPS_LIB_CONVERSION_TORUNTIME_QUERIES_H
#define DFOPS_LIB_CONVERSION_TORUNTIME_QUERIES_H

#include "Lowering.h"

namespace mlir::dfops {

/// Replaces an op whose result is what the function returns for its operand.
inline void lowerQuery(RuntimeBuilder &builder, Operation *op,
                       const RuntimeFunction &function) {
  Value answer = builder.call(function, op->getOperand(0)).getReturned();
  Type type = op->getResult(0).getType();
  replace(op,
          type.isIndex()
              ? arith::IndexCastOp::create(builder, type, answer).getResult()
              : arith::TruncIOp::create(builder, type, answer).getResult());
}

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_TORUNTIME_QUERIES_H
