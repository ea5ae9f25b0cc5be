//===- Step.h - One step of an optimiser ----------------------------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_OPTIMIZERS_STEP_H
#define DFOPS_LIB_IMPORT_OPS_OPTIMIZERS_STEP_H

#include "../NodeBuilder.h"
#include "Term.h"

namespace mlir::dfops::graph {

/// What an optimiser's formula reads and writes: whole variables, or some
/// distinct rows of them. Inputs go by their names in TensorFlow's registry.
class Step {
public:
  using Formula = void (*)(Step &);

  /// Builds the node, whose first inputs are the variable and its slots.
  static void convert(NodeBuilder &b, size_t numVariables, Formula formula);

  /// An input. A variable is as the writes so far have left it.
  Term operator[](StringRef name);
  bool has(StringRef name) const { return find(name) < b.inputs.size(); }
  bool isSparse() const { return has("indices"); }
  bool isSet(StringRef attribute) { return b.getBool(attribute); }

  /// Fails the step unless a condition on scalars holds. It must come before
  /// the first write.
  void require(const Term &condition, const Twine &problem);

  void assign(StringRef name, const Term &term);
  /// These work in place, if the term does not read the variable.
  void add(StringRef name, const Term &term);
  void subtract(StringRef name, const Term &term);

private:
  Step(NodeBuilder &b, size_t numVariables);

  size_t find(StringRef name) const;
  void applyToAll(Formula formula);
  void applyToRows(Formula formula);
  /// Checks that all variables have one shape, and returns it.
  Value getCommonShape();
  /// Sets `dims`, with `leading` before those of `inner`.
  void setShape(ArrayRef<Value> leading, Value inner);
  Value toWorkingShape(Value tensor);

  Scalar evaluate(const Term &term, ValueRange elements);
  Value compute(const Term &term);
  void write(StringRef name, Combiner combiner, const Term &term);

  NodeBuilder &b;
  size_t numVariables;
  Type element;
  /// By input: what the formula sees, or null for a variable yet to be read.
  Values values;
  /// For a sparse step, the rows that it is at.
  Value rows;
  /// The tensors in `values` have `dims`. If the rank is unknown they are
  /// flattened, and `fullShape` is what they stand for.
  Dims dims;
  Value fullShape;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_OPTIMIZERS_STEP_H
