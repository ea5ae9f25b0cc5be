//===- LinearPaths.h - What is held on each path through a function -------===//

#ifndef DFOPS_LIB_TRANSFORMS_CHECKS_LINEARPATHS_H
#define DFOPS_LIB_TRANSFORMS_CHECKS_LINEARPATHS_H

#include "DfOps/Dialect/DfOps/DfOpsTypes.h"
#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <vector>

namespace mlir::dfops {

/// That a condition has some truth value. Negations and inverted comparisons of
/// one condition have the same `subject`, since canonicalization makes them.
struct Fact {
  static Fact get(Value condition, bool truth, Operation *branch);

  std::tuple<Value, Value, int> subject;
  bool subjectTruth;
  /// The op that tested the condition, and what it saw.
  Operation *branch;
  bool branchTruth;
};

/// A temporary that a running task may use.
struct Loan {
  bool operator==(const Loan &) const = default;

  /// Whether `temporary` is really a task that the function was given, and
  /// stands for whatever that borrowed.
  bool isInherited() const { return isa<TaskType>(temporary.getType()); }
  Value task, temporary;
};

/// All executions that hold the same linear values at some point.
struct Path {
  std::optional<bool> getTruth(Value condition) const;
  /// Looks through selects, whose conditions must be known.
  Value resolve(Value value) const;

  DenseSet<Value> held;
  SmallVector<Loan, 0> loans;
  /// What is true of all those executions.
  SmallVector<Fact, 0> facts;
};

/// The paths that reach a point; none if it cannot be reached.
class Paths {
public:
  /// Past this many, the checker gives up.
  static constexpr size_t kLimit = 512;

  Paths() = default;
  explicit Paths(Path path) { paths.push_back(std::move(path)); }

  auto begin() { return paths.begin(); }
  auto end() { return paths.end(); }
  bool empty() const { return paths.empty(); }
  bool isOverLimit() const { return paths.size() > kLimit; }

  /// Returns whether that added any execution.
  bool merge(Paths other);
  /// Keeps the executions in which `branch` sees this truth value.
  void assume(Value condition, bool truth, Operation *branch);
  /// Splits paths until each knows which operand the selects behind `value`
  /// pick.
  void splitOnSelects(Value value);
  /// Drops what was known of values that are defined anew.
  void forget(ValueRange values);

private:
  std::vector<Path> paths;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_TRANSFORMS_CHECKS_LINEARPATHS_H
