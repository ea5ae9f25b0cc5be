//===- OpTable.h - The TensorFlow ops that can be imported ----------------===//

#ifndef DFOPS_LIB_IMPORT_OPTABLE_H
#define DFOPS_LIB_IMPORT_OPTABLE_H

#include "mlir/Support/LLVM.h"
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

enum OpFlags : uint8_t {
  /// Its result depends on what other ops have done.
  kObservesState = 1,
  kMayBlock = 2 | kObservesState,
  /// It makes a ref: a variable that ordinary inputs read.
  kMakesRef = 4,
  /// Its output is the ref that is its first input.
  kForwardsRef = 8,
};

struct OpInfo {
  bool has(OpFlags wanted) const { return (flags & wanted) == wanted; }

  /// One letter for each input; `*` repeats the one before, any number of
  /// times.
  ///
  ///   T  a value with the op's element type   t  any value
  ///   i  a value of int32 or int64            b  a value of bool
  ///   v  a variable handle                    r  a ref
  ///   m  a mutex     l  a lock     q  a queue     k  a (keyed) barrier
  ///   a  any value or handle
  ///
  /// The inputs are checked against it before `convert` runs.
  StringRef signature;
  std::function<void(NodeBuilder &)> convert;
  /// What `T` may be. A variable's element type is `T` too.
  unsigned dtypes = kAnyDType;
  unsigned flags = 0;
  /// Needed only if the outputs have several names, which functions use.
  SmallVector<StringRef, 0> outputNames = {};
};

using OpTable = llvm::StringMap<OpInfo>;

const OpTable &getOpTable();

void addElementwiseOps(OpTable &table);
void addShapeOps(OpTable &table);
void addSliceOps(OpTable &table);
void addReductionOps(OpTable &table);
void addVariableOps(OpTable &table);
void addSyncOps(OpTable &table);
void addControlOps(OpTable &table);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_OPTABLE_H
