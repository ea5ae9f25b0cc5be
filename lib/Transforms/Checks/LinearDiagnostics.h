//===- LinearDiagnostics.h - Reports of the single-consumer check ---------===//

#ifndef DFOPS_LIB_TRANSFORMS_CHECKS_LINEARDIAGNOSTICS_H
#define DFOPS_LIB_TRANSFORMS_CHECKS_LINEARDIAGNOSTICS_H

#include "LinearPaths.h"

#include "llvm/ADT/DenseMap.h"

namespace mlir::dfops {

/// Reports at most one fault for each value, since the rest follow from it.
class LinearDiagnostics {
public:
  bool hasFailed() const { return failed; }

  /// Remembers the op that ends a value's life, for later notes.
  void recordConsumer(Value value, Operation *consumer) {
    consumers[value] = consumer;
  }

  void reportUseAfterConsume(Operation *user, Value value, bool consumes);
  /// `end` is where the path loses the value.
  void reportLeaks(SmallVector<Value> values, const Path &path, Operation *end);
  /// The region of `owner` may run any number of times.
  void reportConsumeInRepeatedRegion(Operation *consumer, Value value,
                                     Operation *owner);
  void reportConsumeWhileLent(Operation *consumer, const Loan &loan);
  void reportLoanToMember(Operation *spawn, Value temporary);
  void reportUnknownUser(Operation *op, Type type);
  void reportTooManyPaths(Operation *op);

private:
  bool isFirstFault(Value value);
  void noteDefinition(InFlightDiagnostic &diagnostic, Value value);

  DenseMap<Value, Operation *> consumers;
  DenseSet<Value> reported;
  bool failed = false;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_TRANSFORMS_CHECKS_LINEARDIAGNOSTICS_H
