//===- OpInfo.h - How an op is imported -----------------------------------===//

#ifndef DFOPS_LIB_IMPORT_OPS_OPINFO_H
#define DFOPS_LIB_IMPORT_OPS_OPINFO_H

#include "../Graph/Graph.h"

#include "llvm/ADT/StringMap.h"

#include <functional>

namespace mlir::dfops::graph {

class NodeBuilder;

/// Sets of element types.
enum DTypes : uint8_t {
  kFloat = 1,
  kInteger = 2,
  kBool = 4,
  kString = 8,
  kNumber = kFloat | kInteger,
  kAnyDType = kNumber | kBool | kString,
};

struct OpInfo {
  /// One letter for each input; `*` repeats the one before, any number of
  /// times.
  ///
  ///   T  a value with the op's element type   t  any value
  ///   i  a value of signed integers           b  a value of bool
  ///   v  a variable handle                    r  a ref
  ///   m  a mutex     l  a lock     q  a queue     k  a (keyed) barrier
  ///   a  any value or handle                  h  a (hash) table
  ///
  /// The inputs are checked against it, and against TensorFlow's registry,
  /// before `convert` runs.
  StringRef signature;
  /// An attribute that it does not read is refused, unless it has its default.
  std::function<void(NodeBuilder &)> convert;
  /// What `T` may be. A variable's element type is `T` too.
  unsigned dtypes = kAnyDType;
  /// `OpFlags`.
  unsigned flags = 0;
};

using OpTable = llvm::StringMap<OpInfo>;

void addElementwiseOps(OpTable &table);
void addShapeOps(OpTable &table);
void addSliceOps(OpTable &table);
void addReductionOps(OpTable &table);
void addVariableOps(OpTable &table);
void addSyncOps(OpTable &table);
void addControlOps(OpTable &table);
void addTableOps(OpTable &table);
void addStringOps(OpTable &table);
void addQueueOps(OpTable &table);
void addStagingOps(OpTable &table);
void addAccumulatorOps(OpTable &table);
void addListOps(OpTable &table);
void addTensorArrayOps(OpTable &table);
void addOptimizerOps(OpTable &table);
void addScatterNdOps(OpTable &table);
void addRandomOps(OpTable &table);
void addSamplingOps(OpTable &table);
void addNeuralOps(OpTable &table);
void addArrayOps(OpTable &table);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPS_OPINFO_H
