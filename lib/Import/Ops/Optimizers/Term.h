//===- Term.h - Formulas on tensors, as one kernel ------------------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_OPTIMIZERS_TERM_H
#define DFOPS_LIB_IMPORT_OPS_OPTIMIZERS_TERM_H

#include "../../Builders/Scalar.h"

#include <functional>

namespace mlir::dfops::graph {

/// An element-wise formula on numbers and on tensors of one shape. Nothing is
/// built until it is evaluated.
class Term {
public:
  /// Gives numbers in the type in which the formula is worked out.
  struct Context {
    function_ref<Scalar(Value operand)> getElement;
    function_ref<Scalar(double number)> getConstant;
  };

  Term(double number)
      : evaluate([=](Context context) { return context.getConstant(number); }) {
  }
  explicit Term(Value operand)
      : evaluate([=](Context context) { return context.getElement(operand); }) {
    if (isa<TensorType>(operand.getType()))
      tensors.insert(operand);
  }

  /// Applies a function of scalars.
  template <typename Function, typename... Terms>
  static Term of(Function function, const Terms &...terms) {
    Term result(0.0);
    (result.tensors.insert_range(terms.tensors), ...);
    result.evaluate = [=](Context context) {
      // Braces fix the order in which the ops are built.
      return std::apply(function, std::tuple{terms.evaluate(context)...});
    };
    return result;
  }

  SetVector<Value> tensors;
  std::function<Scalar(Context)> evaluate;
};

inline Term operator+(const Term &a, const Term &b) {
  return Term::of([](Scalar x, Scalar y) { return x + y; }, a, b);
}
inline Term operator-(const Term &a, const Term &b) {
  return Term::of([](Scalar x, Scalar y) { return x - y; }, a, b);
}
inline Term operator*(const Term &a, const Term &b) {
  return Term::of([](Scalar x, Scalar y) { return x * y; }, a, b);
}
inline Term operator/(const Term &a, const Term &b) {
  return Term::of([](Scalar x, Scalar y) { return x / y; }, a, b);
}
inline Term operator-(const Term &a) {
  return Term::of([](Scalar x) { return -x; }, a);
}
inline Term operator>(const Term &a, const Term &b) {
  return Term::of([](Scalar x, Scalar y) { return x > y; }, a, b);
}
inline Term operator>=(const Term &a, const Term &b) {
  return Term::of([](Scalar x, Scalar y) { return x >= y; }, a, b);
}
inline Term equal(const Term &a, const Term &b) {
  return Term::of([](Scalar x, Scalar y) { return equal(x, y); }, a, b);
}
inline Term maximum(const Term &a, const Term &b) {
  return Term::of([](Scalar x, Scalar y) { return maximum(x, y); }, a, b);
}
inline Term where(const Term &condition, const Term &a, const Term &b) {
  return Term::of([](Scalar c, Scalar x, Scalar y) { return where(c, x, y); },
                  condition, a, b);
}

/// An op of the `math` dialect.
template <typename Op, typename... Terms>
Term applyOp(const Terms &...terms) {
  return Term::of(
      [](Scalar x, auto... others) { return x.apply<Op>(others...); },
      terms...);
}

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_OPTIMIZERS_TERM_H
