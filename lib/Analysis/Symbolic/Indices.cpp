//===- Indices.cpp - Whether two tasks may have one index -----------------===//

#include "DfOps/Analysis/Symbolic/Indices.h"

#include "mlir/Analysis/Presburger/IntegerRelation.h"

using namespace mlir;
using namespace mlir::dfops;
using llvm::DynamicAPInt;
using Kind = Term::Kind;

/// Keeps the solver quick.
static constexpr unsigned kMaxUnknowns = 16;

namespace {

/// The factor of each unknown, and last a constant.
struct Sum : std::array<DynamicAPInt, kMaxUnknowns + 1> {
  Sum(int64_t constant = 0) { back() = constant; }
  Sum add(const Sum &other, int64_t factor) const {
    Sum sum = *this;
    for (auto [into, part] : llvm::zip_equal(sum, other))
      into += part * factor;
    return sum;
  }
  Sum operator+(const Sum &other) const { return add(other, 1); }
  Sum operator-(const Sum &other) const { return add(other, -1); }
  Sum operator*(int64_t factor) const { return Sum().add(*this, factor); }
};

class Equation {
public:
  explicit Equation(const Task *repeated) : repeated(repeated) {}

  bool isSolvable(const Term *lhs, const Term *rhs) {
    zero.push_back(expand(lhs, 0) - expand(rhs, 1));
    for (const Unknown &left : leaves)
      for (const Unknown &right : leaves)
        if (left.side == 0 && right.side == 1 && differ(left, right))
          return isSolvableBelow(left, right) || isSolvableBelow(right, left);
    return isSolvableWith({});
  }

private:
  /// A leaf, or with a `factor` its product with that.
  struct Unknown {
    const Term *leaf;
    unsigned side;
    Sum value;
    std::optional<Sum> factor = std::nullopt;
    const Term *factorTerm = nullptr;
  };

  static bool differ(const Unknown &lhs, const Unknown &rhs) {
    const Term *left = lhs.leaf, *right = rhs.leaf;
    if (!left->subject || left->subject != right->subject ||
        lhs.value == rhs.value)
      return false;
    // Tickets, workers, or two visits to one loop, which stand for two rounds.
    return left->is(Kind::Opaque) ||
           (left->task == right->task && left->isWorker() == (left == right));
  }

  bool isSolvableBelow(const Unknown &low, const Unknown &high) const {
    const Term *step = low.leaf->step;
    int64_t gap = low.leaf->is(Kind::Opaque) && step && step == high.leaf->step
                      ? step->number
                      : 1;
    SmallVector<Sum, 0> more = {high.value - low.value -
                                std::max<int64_t>(gap, 1)};
    for (const Unknown &lhs : products)
      for (const Unknown &rhs : products)
        if (lhs.leaf == low.leaf && lhs.side == low.side &&
            rhs.leaf == high.leaf && rhs.side == high.side &&
            lhs.factorTerm == rhs.factorTerm)
          more.push_back(rhs.value - lhs.value - lhs.factor.value_or(0));
    return isSolvableWith(more);
  }

  bool isSolvableWith(ArrayRef<Sum> more) const {
    if (numUnknowns > kMaxUnknowns)
      return true;
    presburger::IntegerPolyhedron set(
        presburger::PresburgerSpace::getSetSpace(numUnknowns));
    auto trim = [&](const Sum &sum) {
      SmallVector<DynamicAPInt, 0> row(sum.begin(), sum.begin() + numUnknowns);
      row.push_back(sum.back());
      return row;
    };
    for (const Sum &sum : zero)
      set.addEquality(trim(sum));
    for (ArrayRef<Sum> sums : {ArrayRef(notNegative), more})
      for (const Sum &sum : sums)
        set.addInequality(trim(sum));
    return !set.isEmptyByGCDTest() && !set.isIntegerEmpty();
  }

  Sum createUnknown() {
    Sum sum;
    if (numUnknowns < kMaxUnknowns)
      sum[numUnknowns] = 1;
    ++numUnknowns;
    return sum;
  }

  /// Whether each instance has a value of its own.
  bool isPrivate(const Term *term) const {
    if (term->isLeaf())
      return repeated && isWithin(term->task, repeated);
    return llvm::any_of(term->operands, [&](const Term *operand) {
      return isPrivate(operand);
    });
  }

  Sum expand(const Term *term, unsigned side) {
    if (term->is(Kind::Constant) || numUnknowns > kMaxUnknowns)
      return term->number;
    std::pair key(term, isPrivate(term) ? side : 0);
    if (auto found = known.find(key); found != known.end())
      return found->second;
    Sum sum = term->isLeaf() ? expandLeaf(term, side) : expandOp(term, side);
    return known[key] = sum;
  }

  Sum expandLeaf(const Term *term, unsigned side) {
    Sum value = createUnknown();
    leaves.push_back({term, side, value});
    if (!term->is(Kind::Induction))
      return value;
    Sum progress = term->operands.empty()
                       ? value
                       : value - expand(term->operands.front(), side);
    notNegative.push_back(progress);
    if (term->bound)
      notNegative.push_back(expand(term->bound, side) - value - 1);
    if (term->step && term->step->is(Kind::Constant) && term->step->number > 1)
      zero.push_back(progress - createUnknown() * term->step->number);
    return value;
  }

  /// As in `worker * size`, for a size that is the same for all.
  std::optional<Sum> expandProduct(const Term *lhs, const Term *rhs,
                                   unsigned side) {
    auto [worker, offset] = lhs->splitOffset();
    if (!worker)
      return expand(rhs, side) * offset;
    if (!worker->isWorker() || isPrivate(rhs) || rhs->is(Kind::Constant))
      return std::nullopt;
    expand(worker, side);
    Sum factor = expand(rhs, side);
    for (const Unknown &product : products)
      if (product.leaf == worker && product.factorTerm == rhs &&
          (product.side == side || !isPrivate(worker)))
        return product.value + factor * offset;
    products.push_back({worker, side, createUnknown(), factor, rhs});
    return products.back().value + factor * offset;
  }

  Sum expandOp(const Term *term, unsigned side) {
    if (term->operands.empty())
      return createUnknown();
    const Term *lhs = term->operands.front(), *rhs = term->operands.back();
    if (term->is(Kind::Offset))
      return expand(lhs, side) + term->number;
    if (term->is(Kind::Min) || term->is(Kind::Max)) {
      Sum value = createUnknown();
      for (const Term *operand : term->operands)
        notNegative.push_back((value - expand(operand, side)) *
                              (term->is(Kind::Max) ? 1 : -1));
      return value;
    }
    StringRef name = term->getOpName();
    if (name.starts_with("index_cast") || name.starts_with("cast") ||
        name.starts_with("ext"))
      return expand(lhs, side);
    if (name == "addi" || name == "add" || name == "subi" || name == "sub")
      return expand(lhs, side).add(expand(rhs, side), name[0] == 'a' ? 1 : -1);
    if (name == "muli" || name == "mul")
      for (auto [left, right] : {std::pair(rhs, lhs), std::pair(lhs, rhs)})
        if (std::optional<Sum> product = expandProduct(left, right, side))
          return *product;
    int64_t constant = rhs->is(Kind::Constant) ? rhs->number : 0;
    if (name.starts_with("shl") && constant > 0 && constant < 32)
      return expand(lhs, side) * (int64_t(1) << constant);
    if (constant <= 0 || !(name.starts_with("div") || name.starts_with("rem")))
      return createUnknown();
    Sum quotient = createUnknown(),
        rest = expand(lhs, side) - quotient * constant;
    notNegative.append({rest, Sum(constant - 1) - rest});
    return name[0] == 'd' ? quotient : rest;
  }

  const Task *repeated;
  unsigned numUnknowns = 0;
  DenseMap<std::pair<const Term *, unsigned>, Sum> known;
  std::vector<Unknown> leaves, products;
  SmallVector<Sum, 0> zero, notNegative;
};

} // namespace

/// Whether it counts from a worker's index in steps of the number of workers.
static bool isDealtInTurn(const Term *term, const Task *repeated) {
  if (!term->is(Kind::Induction) || term->operands.empty())
    return false;
  const Term *first = term->operands.front();
  return first->isWorker() && first->task == repeated &&
         first->bound == term->step;
}

bool dfops::mayBeSameIndex(const Term *lhs, const Term *rhs,
                           const Task *repeated) {
  return !(isDealtInTurn(lhs, repeated) && isDealtInTurn(rhs, repeated)) &&
         Equation(repeated).isSolvable(lhs, rhs);
}
