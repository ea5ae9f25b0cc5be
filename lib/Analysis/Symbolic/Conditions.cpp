//===- Conditions.cpp - What the branches taken imply ---------------------===//

#include "DfOps/Analysis/Symbolic/Conditions.h"

using namespace mlir;
using namespace mlir::dfops;
using Kind = Term::Kind;

static bool anyRecent(const Condition *last,
                      function_ref<bool(const Condition &)> predicate) {
  for (unsigned i = 0; last && i < Condition::kReach;
       ++i, last = last->previous)
    if (predicate(*last))
      return true;
  return false;
}

std::optional<bool> dfops::decide(const Term *test,
                                  const Condition *conditions) {
  if (test->is(Kind::Constant))
    return test->number != 0;
  bool isNegated = test->is(Kind::Not);
  std::optional<bool> value;
  anyRecent(conditions, [&](const Condition &condition) {
    if (condition.test == (isNegated ? test->operands.front() : test))
      value = condition.outcome != isNegated;
    return value.has_value();
  });
  return value;
}

static bool proveAtMost(const Term *lhs, const Term *rhs,
                        const Condition *conditions, unsigned stepsLeft) {
  auto [left, leftOffset] = lhs->splitOffset();
  auto [right, rightOffset] = rhs->splitOffset();
  if (left == right || (!left && rightOffset >= 0))
    return leftOffset <= rightOffset;
  if (anyRecent(conditions, [&](const Condition &condition) {
        const Term *test = condition.test;
        return test->is(Kind::Less) &&
               test->operands[!condition.outcome] == lhs &&
               test->operands[condition.outcome] == rhs;
      }))
    return true;
  if (stepsLeft == 0)
    return false;
  auto isAbove = [&](const Term *term) {
    return proveAtMost(lhs, term, conditions, stepsLeft - 1);
  };
  auto isBelow = [&](const Term *term) {
    return proveAtMost(term, rhs, conditions, stepsLeft - 1);
  };
  return (lhs->is(Kind::Min) && llvm::any_of(lhs->operands, isBelow)) ||
         (rhs->is(Kind::Max) && llvm::any_of(rhs->operands, isAbove)) ||
         (rhs->is(Kind::Induction) && llvm::any_of(rhs->operands, isAbove)) ||
         (left && leftOffset < 0 && isBelow(left)) ||
         (right && rightOffset > 0 && isAbove(right));
}

bool dfops::isAtMost(const Term *lhs, const Term *rhs,
                     const Condition *conditions) {
  return proveAtMost(lhs, rhs, conditions, /*stepsLeft=*/4);
}

const Condition *dfops::getCommonConditions(const Condition *lhs,
                                            const Condition *rhs) {
  while (lhs && rhs && lhs != rhs) {
    const Condition *&deeper = lhs->depth > rhs->depth ? lhs : rhs;
    deeper = deeper->previous;
  }
  return lhs == rhs ? lhs : nullptr;
}
