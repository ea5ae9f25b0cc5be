//===- Terms.cpp - Symbolic values of handles and indices -----------------===//

#include "DfOps/Analysis/Symbolic/Terms.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;
using Kind = Term::Kind;

// These keep every walk over a term short.
static constexpr unsigned kMaxDepth = 8;
static constexpr unsigned kMaxOperands = 3;
static constexpr unsigned kMaxAlternatives = 64;

bool Term::isWorker() const {
  return is(Kind::Induction) && isa<ParallelOp>(getOp());
}

std::pair<const Term *, int64_t> Term::splitOffset() const {
  if (is(Kind::Constant))
    return {nullptr, number};
  return is(Kind::Offset) ? std::pair(operands.front(), number)
                          : std::pair(this, int64_t(0));
}

SmallVector<const Term *, 2> Term::getAlternatives() const {
  if (is(Kind::OneOf))
    return operands;
  if (!is(Kind::Select))
    return {this};
  SmallVector<const Term *, 2> all = operands[1]->getAlternatives();
  for (const Term *other : operands[2]->getAlternatives())
    if (!llvm::is_contained(all, other))
      all.push_back(other);
  return all;
}

bool Term::mayBeUnknown() const {
  return llvm::any_of(getAlternatives(),
                      [](const Term *term) { return term->is(Kind::Opaque); });
}

int64_t Term::getCapacity() const {
  if (const Resource *resource = getResource())
    return resource->getCapacity();
  auto maker = is(Kind::Instance)
                   ? dyn_cast_or_null<InstanceOpInterface>(getOp())
                   : nullptr;
  return maker ? maker.getCapacity() : -1;
}

std::string Term::describe() const {
  if (is(Kind::OneOf) || is(Kind::Select))
    return llvm::join(
        llvm::map_range(getAlternatives(), std::mem_fn(&Term::describe)),
        " or ");
  if (const Term *index = getIndex())
    return getResource()->describe() + "[" +
           (index->is(Kind::Constant) ? std::to_string(index->number) : "?") +
           "]";
  if (is(Kind::Handle))
    return getResource()->describe();
  if (!is(Kind::Instance))
    return "an unknown resource";
  auto maker = dyn_cast_or_null<InstanceOpInterface>(getOp());
  return maker ? maker.describe() : "a task";
}

static bool mayBeEqual(const Term *lhs, const Term *rhs) {
  auto [left, leftOffset] = lhs->splitOffset();
  auto [right, rightOffset] = rhs->splitOffset();
  if (!left && !right)
    return leftOffset == rightOffset;
  // Two visits to one loop stand for different rounds of it.
  return !(left && right && left != right && left->is(Kind::Induction) &&
           right->is(Kind::Induction) && left->subject == right->subject &&
           left->task == right->task && leftOffset == rightOffset);
}

bool dfops::mayAlias(const Term *lhs, const Term *rhs) {
  for (const Term *left : lhs->getAlternatives())
    for (const Term *right : rhs->getAlternatives())
      if (left == right || left->is(Kind::Opaque) || right->is(Kind::Opaque) ||
          (left->getIndex() && left->getResource() == right->getResource() &&
           mayBeEqual(left->getIndex(), right->getIndex())))
        return true;
  return false;
}

const Term *TermTable::leaf(Term term) {
  term.id = term.newestLeaf = getNextId();
  if (!term.task)
    term.task = currentTask;
  return &terms.emplace_back(std::move(term));
}

const Term *TermTable::intern(Term term) {
  std::array<const Term *, kMaxOperands> operands = {};
  for (auto [i, operand] : llvm::enumerate(term.operands)) {
    operands[i] = operand;
    term.newestLeaf = std::max(term.newestLeaf, operand->newestLeaf);
    term.depth = std::max(term.depth, operand->depth + 1);
  }
  if (term.depth > kMaxDepth && !term.is(Kind::Handle))
    return opaque();
  const Term *&known = interned[{unsigned(term.kind), term.number, term.subject,
                                 operands[0], operands[1], operands[2]}];
  if (!known) {
    term.id = getNextId();
    known = &terms.emplace_back(std::move(term));
  }
  return known;
}

const Term *TermTable::constant(int64_t value) {
  return intern({Kind::Constant, value});
}

const Term *TermTable::handle(const Resource &resource, const Term *index) {
  Term term{Kind::Handle, 0, &resource};
  if (resource.indexed)
    term.operands = {index};
  return intern(std::move(term));
}

const Term *TermTable::global(Attribute symbol) {
  return intern({Kind::Part, 0, symbol.getAsOpaquePointer()});
}

const Term *TermTable::part(const Term *memory, const Term *index, size_t way) {
  return intern({Kind::Part, int64_t(way), nullptr, {memory, index}});
}

const Term *TermTable::offset(const Term *term, int64_t amount) {
  auto [base, sum] = term->splitOffset();
  if (llvm::AddOverflow(sum, amount, sum))
    return opaque();
  return sum ? intern({Kind::Offset, sum, nullptr, {base}}) : base;
}

const Term *TermTable::negate(const Term *condition) {
  return condition->is(Kind::Not)
             ? condition->operands.front()
             : intern({Kind::Not, 0, nullptr, {condition}});
}

const Term *TermTable::symmetric(Kind kind, int64_t number, const Term *lhs,
                                 const Term *rhs) {
  if (lhs->id > rhs->id)
    std::swap(lhs, rhs);
  return intern({kind, number, nullptr, {lhs, rhs}});
}

const Term *TermTable::select(const Term *condition, const Term *onTrue,
                              const Term *onFalse) {
  if (condition->is(Kind::Constant) || onTrue == onFalse)
    return condition->number ? onTrue : onFalse;
  if (condition->is(Kind::Not))
    return select(condition->operands.front(), onFalse, onTrue);
  if (onTrue->getIndex() && onTrue->getResource() == onFalse->getResource())
    return handle(*onTrue->getResource(),
                  select(condition, onTrue->getIndex(), onFalse->getIndex()));
  if (condition->is(Kind::Less) &&
      std::ranges::is_permutation(condition->operands,
                                  std::array{onTrue, onFalse}))
    return symmetric(condition->operands.front() == onTrue ? Kind::Min
                                                           : Kind::Max,
                     condition->number, onTrue, onFalse);
  const Term *term =
      intern({Kind::Select, 0, nullptr, {condition, onTrue, onFalse}});
  bool isTooDeep = term->is(Kind::Opaque);
  return isTooDeep ? oneOf({onTrue, onFalse}) : term;
}

const Term *TermTable::oneOf(ArrayRef<const Term *> choices) {
  if (llvm::all_equal(choices))
    return choices.front();
  llvm::SmallSetVector<const Term *, 4> all;
  for (const Term *choice : choices) {
    for (const Term *term : choice->getAlternatives()) {
      if (const Term *index = term->getIndex(); index && index->newestLeaf)
        term = handle(*term->getResource(), anyIndex);
      bool isKnown = term->is(Kind::Handle) || term->is(Kind::Instance);
      all.insert(isKnown ? term : anyIndex);
    }
  }
  const Term *first = all.front();
  if (first->getIndex() == anyIndex && all.size() == 1)
    return handle(*first->getResource(), opaque());
  if (all.size() > kMaxAlternatives || (first == anyIndex && all.size() == 1))
    return opaque();
  if (all.size() == 1)
    return first;
  return leaf({Kind::OneOf, 0, nullptr, {all.begin(), all.end()}});
}

const Term *TermTable::fold(Operation *op, ArrayRef<const Term *> operands) {
  SmallVector<Attribute> values;
  for (auto [type, term] : llvm::zip_equal(op->getOperandTypes(), operands))
    values.push_back(IntegerAttr::get(
        type,
        APInt(64, term->number)
            .sextOrTrunc(type.isIndex() ? 64 : type.getIntOrFloatBitWidth())));
  // A folder may change its op.
  OwningOpRef<Operation *> copy = op->clone();
  SmallVector<OpFoldResult> results;
  if (failed(copy->fold(values, results)) || results.empty())
    return opaque();
  if (auto value = dyn_cast<Value>(results.front())) {
    auto same = llvm::find(op->getOperands(), value);
    return same == op->operand_end() ? opaque()
                                     : operands[same - op->operand_begin()];
  }
  auto number = dyn_cast<IntegerAttr>(cast<Attribute>(results.front()));
  return number && number.getValue().isSignedIntN(64)
             ? constant(number.getValue().getSExtValue())
             : opaque();
}

const Term *TermTable::compare(Operation *op, const Term *lhs,
                               const Term *rhs) {
  using enum arith::CmpIPredicate;
  arith::CmpIPredicate predicate = cast<arith::CmpIOp>(op).getPredicate();
  auto isOneOf = [&](auto... wanted) { return ((predicate == wanted) || ...); };
  if (isOneOf(sgt, ugt, sle, ule))
    std::swap(lhs, rhs);
  const Term *test =
      isOneOf(eq, ne)
          ? equal(lhs, rhs)
          : intern(
                {Kind::Less, isOneOf(ult, ule, ugt, uge), nullptr, {lhs, rhs}});
  return isOneOf(ne, sle, ule, sge, uge) ? negate(test) : test;
}

const Term *TermTable::apply(Operation *op, ArrayRef<const Term *> operands) {
  auto isConstant = [](const Term *term) { return term->is(Kind::Constant); };
  Type type = op->getResult(0).getType();
  if (auto literal = dyn_cast<arith::ConstantOp>(op))
    if (APInt value = cast<IntegerAttr>(literal.getValue()).getValue();
        value.isSignedIntN(64))
      return constant(value.getSExtValue());
  if (llvm::all_of(operands, isConstant))
    return fold(op, operands);
  if (operands.size() > kMaxOperands)
    return opaque();

  SmallVector<const Term *, 2> inputs(operands);
  if (op->hasTrait<OpTrait::IsCommutative>())
    llvm::sort(inputs, [&](const Term *lhs, const Term *rhs) {
      return std::pair(isConstant(lhs), lhs->id) <
             std::pair(isConstant(rhs), rhs->id);
    });
  const Term *lhs = inputs.front(), *rhs = inputs.back();
  // Narrower sums wrap where these terms would not.
  bool isWide = type.isIndex() || type.isInteger(64);
  if (isWide && isa<arith::IndexCastOp, arith::ExtSIOp>(op))
    return lhs;
  if (isWide && isa<arith::AddIOp>(op) && isConstant(rhs))
    return offset(lhs, rhs->number);
  if (isWide && isa<arith::SubIOp>(op) && isConstant(rhs) &&
      rhs->number != INT64_MIN)
    return offset(lhs, -rhs->number);
  if (type.isInteger(1) && isa<arith::XOrIOp>(op) && isConstant(rhs))
    return rhs->number ? negate(lhs) : lhs;
  if (isa<arith::CmpIOp>(op))
    return compare(op, lhs, rhs);
  if (isa<arith::MinSIOp, arith::MinUIOp>(op))
    return symmetric(Kind::Min, isa<arith::MinUIOp>(op), lhs, rhs);
  if (isa<arith::MaxSIOp, arith::MaxUIOp>(op))
    return symmetric(Kind::Max, isa<arith::MaxUIOp>(op), lhs, rhs);
  size_t variant = llvm::hash_combine(type, op->getOperand(0).getType(),
                                      op->hashProperties());
  return intern({Kind::Apply, int64_t(variant),
                 op->getName().getAsOpaquePointer(), inputs});
}

const Term *TermTable::guardOf(const Term *variable,
                               const ResourceTable &resources) {
  if (const Resource *resource = variable->getResource()) {
    auto [entry, isNew] = guards.try_emplace(resource->number);
    if (isNew)
      entry->second = resources.getGuard(*resource);
    return entry->second ? handle(*entry->second, variable->getIndex())
                         : nullptr;
  }
  bool isSelect = variable->is(Kind::Select);
  if (!isSelect && !variable->is(Kind::OneOf))
    return nullptr;
  SmallVector<const Term *> found;
  for (const Term *choice : ArrayRef(variable->operands).drop_front(isSelect))
    if (const Term *guard = guardOf(choice, resources))
      found.push_back(guard);
  if (isSelect && found.size() == 2)
    return select(variable->operands.front(), found[0], found[1]);
  return found.empty() ? nullptr : oneOf(found);
}

const Term *TermTable::renew(const Term *term, unsigned firstId,
                             Substitution &replaced) {
  if (const Term *known = replaced.lookup(term))
    return known;
  if (!term->newestLeaf || term->is(Kind::Instance) ||
      (term->isLeaf() && term->id < firstId))
    return term;
  const Term *renewed = nullptr;
  if (term->isLeaf()) {
    renewed = term->is(Kind::OneOf) ? leaf(*term)
              : term->is(Kind::Opaque) && term->subject
                  ? leaf({.kind = Kind::Opaque,
                          .subject = term->subject,
                          .step = term->step})
                  : opaque();
  } else {
    Term copy{term->kind, term->number, term->subject};
    for (const Term *operand : term->operands)
      copy.operands.push_back(renew(operand, firstId, replaced));
    renewed = intern(std::move(copy));
  }
  return replaced[term] = renewed;
}
