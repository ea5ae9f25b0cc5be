//===- NodeBuilder.h - What an op's conversion works with -----------------===//

#ifndef DFOPS_LIB_IMPORT_NODEBUILDER_H
#define DFOPS_LIB_IMPORT_NODEBUILDER_H

#include "Graph.h"
#include "OpTable.h"
#include "TensorBuilder.h"

namespace mlir::dfops::graph {

class Importer;

/// Builds the ops of one node. A refusal is sticky: after it, attributes have
/// harmless values, and whatever was built is thrown away.
class NodeBuilder : public TensorBuilder {
public:
  NodeBuilder(Importer &importer, const Node &node, const OpBuilder &at,
              Values inputs);

  /// Checks the inputs against the op's signature, and converts the op.
  LogicalResult build();

  Value input(size_t i) const { return inputs[i]; }
  void setResult(Value value) { results = {value}; }

  /// Starts an error about the graph, which will not be run.
  InFlightDiagnostic refuse();
  /// For an error that has been reported already.
  void markRefused() { refused = true; }
  bool isRefused() const { return refused; }

  // Attributes. Without a default, they are required.
  const tf::AttrValue &getAttr(StringRef name, tf::AttrValue::ValueCase kind,
                               bool isRequired = true);
  int64_t getInt(StringRef name,
                 std::optional<int64_t> otherwise = std::nullopt);
  bool getBool(StringRef name, bool otherwise = false);
  double getFloat(StringRef name, double otherwise);
  /// Empty by default.
  StringRef getString(StringRef name);
  /// Empty by default.
  const tf::AttrValue::ListValue &getList(StringRef name);
  Type getDType(StringRef name, Type otherwise = nullptr);
  Type convertDType(int dtype);
  /// An attribute that must be int32 or int64.
  Type getIndexDType(StringRef name, unsigned defaultWidth);
  /// Refuses the node if it has the attribute, with another type than `actual`.
  void expectDType(StringRef name, Type actual);

  /// An axis that must be known when the graph is imported.
  int64_t getConstantAxis(Value axis);
  /// Makes the axis count from the first. Fails the step, and returns nothing,
  /// if there is no such axis.
  std::optional<int64_t> normalizeAxis(int64_t axis, int64_t rank);
  /// Fails the step, with a first result that fits any use.
  void failNode(const Twine &problem, Type element);
  /// An integer vector as a vector of sizes, which must not be negative.
  Value toShape(Value vector);

  Importer &importer;
  const Node &node;
  Values inputs, results;

private:
  void checkInput(size_t position, char letter, Type &element);

  bool refused = false;
};

/// Whether the output is a variable that ordinary inputs read.
bool isRef(Output output);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_NODEBUILDER_H
