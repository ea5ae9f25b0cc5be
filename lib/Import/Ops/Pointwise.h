//===- Pointwise.h - An op from a formula on elements ---------------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_POINTWISE_H
#define DFOPS_LIB_IMPORT_OPS_POINTWISE_H

#include "../Builders/Scalar.h"
#include "NodeBuilder.h"
#include "OpInfo.h"

namespace mlir::dfops::graph {

enum class Gives : uint8_t { SameType, Bool };
/// The type of a formula's arguments; see `getWorkingType`.
enum class Takes : uint8_t { WorkingType, SameType, Doubles };

/// An op that applies `formula` to its broadcast inputs.
template <typename... Scalars>
OpInfo pointwise(unsigned dtypes, Scalar (*formula)(Scalars...),
                 Gives gives = Gives::SameType,
                 Takes takes = Takes::WorkingType) {
  auto convert = [=](NodeBuilder &b) {
    Type element = getElementType(b.input(0)),
         result = gives == Gives::Bool ? b.getI1Type() : element,
         working = takes == Takes::SameType  ? element
                   : takes == Takes::Doubles ? b.getF64Type()
                                             : getWorkingType(element);
    b.setResult(b.map(b.inputs, result, [&](ValueRange values) {
      auto next = values.begin();
      std::tuple arguments{Scalars{&b, *next++}.to(working)...};
      return std::apply(formula, arguments).to(result).value;
    }));
  };
  return {StringRef("TTT", sizeof...(Scalars)), convert, dtypes};
}

template <typename Op>
Scalar applyOp(Scalar x) {
  return x.apply<Op>();
}

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_POINTWISE_H
