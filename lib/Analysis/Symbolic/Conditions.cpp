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

static std::optional<int64_t> evaluate(const Term *term, const Term *leaf,
                                       int64_t value) {
  if (term == leaf || term->is(Kind::Constant))
    return term == leaf ? value : term->number;
  if (term->isLeaf())
    return std::nullopt;
  SmallVector<int64_t, 3> values;
  for (const Term *operand : term->operands) {
    std::optional<int64_t> known = evaluate(operand, leaf, value);
    if (!known)
      return std::nullopt;
    values.push_back(*known);
  }
  if (term->isEquality())
    return -int64_t(values[0] == values[1]);
  switch (term->kind) {
  case Kind::Offset:
    return int64_t(uint64_t(values[0]) + uint64_t(term->number));
  case Kind::Less:
    return -int64_t(term->number ? uint64_t(values[0]) < uint64_t(values[1])
                                 : values[0] < values[1]);
  case Kind::Not:
    return -int64_t(values[0] == 0);
  case Kind::Select:
    return values[0] ? values[1] : values[2];
  default:
    return std::nullopt;
  }
}

std::optional<bool> dfops::isTakenWith(const Condition &branch,
                                       const Term *leaf, const Term *value) {
  if (!leaf || !value || !value->is(Kind::Constant))
    return std::nullopt;
  std::optional<int64_t> test = evaluate(branch.test, leaf, value->number);
  return test ? std::optional((*test != 0) == branch.outcome) : std::nullopt;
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
