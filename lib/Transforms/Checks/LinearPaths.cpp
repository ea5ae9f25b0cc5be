//===- LinearPaths.cpp - What is held on each path through a function -----===//

#include "LinearPaths.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dfops;

/// A long run of early exits would otherwise make every step slower.
static constexpr size_t kMostFacts = 32;

Fact Fact::get(Value condition, bool truth, Operation *branch) {
  bool subjectTruth = truth;
  Value negated;
  while (matchPattern(
      condition, m_Op<arith::XOrIOp>(matchers::m_Any(&negated), m_One()))) {
    condition = negated;
    subjectTruth = !subjectTruth;
  }
  auto compare = condition.getDefiningOp<arith::CmpIOp>();
  if (!compare)
    return {{condition, nullptr, -1}, subjectTruth, branch, truth};
  arith::CmpIPredicate predicate = compare.getPredicate(),
                       inverse = arith::invertPredicate(predicate);
  return {
      {compare.getLhs(), compare.getRhs(), int(std::min(predicate, inverse))},
      subjectTruth == (predicate < inverse),
      branch,
      truth};
}

std::optional<bool> Path::getTruth(Value condition) const {
  Fact wanted = Fact::get(condition, true, nullptr);
  for (const Fact &fact : facts)
    if (fact.subject == wanted.subject)
      return fact.subjectTruth == wanted.subjectTruth;
  return std::nullopt;
}

Value Path::resolve(Value value) const {
  while (auto select = value.getDefiningOp<arith::SelectOp>()) {
    std::optional<bool> truth = getTruth(select.getCondition());
    if (!truth)
      break;
    value = *truth ? select.getTrueValue() : select.getFalseValue();
  }
  return value;
}

bool Paths::merge(Paths other) {
  bool changed = false;
  for (Path &added : other) {
    if (added.facts.size() > kMostFacts)
      added.facts.erase(added.facts.begin(), added.facts.end() - kMostFacts);
    auto same = llvm::find_if(
        paths, [&](const Path &path) { return path.held == added.held; });
    if (same == paths.end()) {
      paths.push_back(std::move(added));
      changed = true;
      continue;
    }
    size_t numFacts = same->facts.size(), numLoans = same->loans.size();
    llvm::erase_if(same->facts, [&](const Fact &fact) {
      return llvm::none_of(added.facts, [&](const Fact &other) {
        return other.subject == fact.subject &&
               other.subjectTruth == fact.subjectTruth;
      });
    });
    for (const Loan &loan : added.loans)
      if (!llvm::is_contained(same->loans, loan))
        same->loans.push_back(loan);
    changed |= same->facts.size() != numFacts || same->loans.size() != numLoans;
  }
  return changed;
}

void Paths::assume(Value condition, bool truth, Operation *branch) {
  llvm::erase_if(paths, [&](const Path &path) {
    return path.getTruth(condition) == !truth;
  });
  for (Path &path : paths)
    if (!path.getTruth(condition))
      path.facts.push_back(Fact::get(condition, truth, branch));
}

void Paths::splitOnSelects(Value value) {
  for (size_t i = 0; i < paths.size() && !isOverLimit(); ++i) {
    while (auto select =
               paths[i].resolve(value).getDefiningOp<arith::SelectOp>()) {
      Path other = paths[i];
      other.facts.push_back(Fact::get(select.getCondition(), false, select));
      paths[i].facts.push_back(Fact::get(select.getCondition(), true, select));
      paths.push_back(std::move(other));
    }
  }
}

void Paths::forget(ValueRange values) {
  for (Path &path : paths)
    llvm::erase_if(path.facts, [&](const Fact &fact) {
      return llvm::is_contained(values, std::get<0>(fact.subject)) ||
             llvm::is_contained(values, std::get<1>(fact.subject));
    });
}
