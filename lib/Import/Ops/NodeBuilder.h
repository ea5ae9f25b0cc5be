//===- NodeBuilder.h - What an op's conversion works with -----------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_NODEBUILDER_H
#define DFOPS_LIB_IMPORT_OPS_NODEBUILDER_H

#include "../Builders/RankedView.h"
#include "../Builders/TensorBuilder.h"
#include "../Formats/Attributes.h"
#include "../Formats/Types.h"
#include "../Graph/ResourceNames.h"

namespace mlir::dfops::graph {

/// What a node's conversion needs from the rest of the file.
class FileContext {
public:
  FileContext(const tf::GraphDef &file, MLIRContext *context)
      : resources(file, context), producer(file.versions().producer()) {}
  virtual ~FileContext() = default;

  /// Builds the function's body in place.
  virtual FailureOr<Values> inlineFunction(TensorBuilder &builder,
                                           const Graph &function,
                                           ValueRange arguments) = 0;
  virtual FailureOr<Values> callFunction(TensorBuilder &builder,
                                         const Graph &function,
                                         ValueRange arguments) = 0;

  const ResourceNames resources;
  /// The version of the TensorFlow that wrote the file.
  const int producer;
  /// As in `GraphImportOptions`.
  std::string folder;
};

/// Builds the ops of one node. A refusal is sticky: after it, attributes have
/// harmless values, and whatever was built is thrown away.
class NodeBuilder : public TensorBuilder {
public:
  NodeBuilder(FileContext &file, const Node &node, const OpBuilder &at,
              Values inputs);

  Value input(size_t i) const { return inputs[i]; }
  void setResult(Value value) { results = {value}; }

  /// Starts an error about the graph, which will not be run.
  InFlightDiagnostic refuse();
  /// For an error that has been reported already.
  void markRefused() { refused = true; }
  bool isRefused() const { return refused; }

  /// Checks the attributes' names and kinds, and that the op is not obsolete.
  void verifyDefinition();

  // Attributes. One that the node lacks has the op's default, or is refused.
  const tf::AttrValue &getAttr(StringRef name);
  int64_t getInt(StringRef name) { return getAttr(name).i(); }
  bool getBool(StringRef name) { return getAttr(name).b(); }
  StringRef getString(StringRef name) { return getAttr(name).s(); }
  const tf::AttrValue::ListValue &getList(StringRef name) {
    return getAttr(name).list();
  }
  Type getDType(StringRef name) {
    return convertDType(getAttr(name).type(), name);
  }
  /// `attrName` is where the dtype comes from.
  Type convertDType(int dtype, StringRef attrName);
  /// For an attribute that is honoured without `getAttr`.
  void markRead(StringRef name) { readAttrs.push_back(name); }
  /// Refuses each attribute that nothing has read, unless it has its default or
  /// cannot change a result.
  void refuseUnreadAttrs();

  /// An axis that must be known when the graph is imported.
  int64_t getConstantAxis(Value axis);
  /// Makes the axis count from the first. Fails the step, and returns nothing,
  /// if there is no such axis.
  std::optional<int64_t> normalizeAxis(int64_t axis, int64_t rank);
  /// Fails the step, with a first result that fits any use.
  void failNode(const Twine &problem, Type element);
  /// An integer vector as a vector of sizes, which must not be negative.
  Value toShape(Value vector);

  FileContext &file;
  const Node &node;
  Values inputs, results;

private:
  SmallVector<StringRef> readAttrs;
  bool refused = false;
};

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_NODEBUILDER_H
