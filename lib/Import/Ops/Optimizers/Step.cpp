//===- Step.cpp - One step of an optimiser --------------------------------===//
//
// A step checks everything before its first write, and holds a mutex from its
// first read to its last write. A function does not know which variable it is
// passed, but all handles of a variable have one type, so the mutex is named
// after that.
//
//===----------------------------------------------------------------------===//

#include "Step.h"

#include "../Variables.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static Value lockVariablesOfType(NodeBuilder &b, Type stored) {
  std::string name = "optimizer of ";
  llvm::raw_string_ostream(name) << stored;
  MutexOp::Properties properties = {};
  properties.shared_name = b.getStringAttr(name);
  Value mutex = MutexOp::create(b, TypeRange(b.getType<MutexType>()),
                                ValueRange(), properties);
  return MutexLockOp::create(b, mutex, Value(), IntegerAttr());
}

/// The slot of an open hash table that has the last position of `row` in
/// `indices`, or else is free.
static Value findSlot(NodeBuilder &b, Value table, Value indices, Value row) {
  constexpr int64_t kScatteringFactor = 0x4f1bbcdc'bfa53e0b;
  Value size = b.getLength(table),
        hash = arith::ShRUIOp::create(b, b.mul(row, b.index(kScatteringFactor)),
                                      b.index(20));
  auto isTaken = [&](OpBuilder &, Location, ValueRange slot) {
    Value seen = b.extract(table, slot),
          other = b.toIndex(b.extract(indices, b.max(seen, b.index(0))));
    scf::ConditionOp::create(
        b,
        b.both(b.less(b.index(-1), seen),
               b.compare(arith::CmpIPredicate::ne, other, row)),
        slot);
  };
  auto advance = [&](OpBuilder &, Location, ValueRange slot) {
    scf::YieldOp::create(b, b.rem(b.add(slot[0], b.index(1)), size));
  };
  Value first = b.rem(hash, size);
  return scf::WhileOp::create(b, b.getIndexType(), first, isTaken, advance)
      .getResult(0);
}

/// Checks the indices, and cuts them into runs in which none repeats. Returns
/// where each run starts and the last one ends, and the number of runs.
static std::pair<Value, Value> findRuns(NodeBuilder &b, Value indices,
                                        Value numRows) {
  Value count = b.getLength(indices), one = b.index(1);
  Value table = b.fill(b.add(b.add(count, count), one), b.index(-1)),
        bounds = b.fill(b.add(count, b.index(2)), b.index(0));
  Values found = b.loop(
      count, {table, bounds, one}, [&](Value i, ValueRange soFar) -> Values {
        Value row = b.toIndex(b.extract(indices, i));
        b.require(b.isBelow(row, numRows), "an index is out of range");
        Value slot = findSlot(b, soFar[0], indices, row),
              isNew = b.less(b.extract(soFar[0], slot),
                             b.extract(soFar[1], b.sub(soFar[2], one))),
              numRuns = b.select(isNew, soFar[2], b.add(soFar[2], one));
        return {tensor::InsertOp::create(b, i, soFar[0], slot),
                tensor::InsertOp::create(b, b.add(i, one), soFar[1], numRuns),
                numRuns};
      });
  return {found[1], found[2]};
}

Step::Step(NodeBuilder &b, size_t numVariables)
    : b(b), numVariables(numVariables),
      element(getElementTypeOrSelf(getStored(b))), values(b.inputs.size()) {}

size_t Step::find(StringRef name) const {
  const auto &inputs = b.node.signature->input_arg();
  return llvm::find_if(inputs,
                       [&](const tf::OpDef::ArgDef &input) {
                         return input.name() == name ||
                                (name == "grad" && input.name() == "delta");
                       }) -
         inputs.begin();
}

void Step::convert(NodeBuilder &b, size_t numVariables, Formula formula) {
  if (b.inputs.size() != size_t(b.node.signature->input_arg_size()))
    return void(b.refuse() << "cannot have " << b.inputs.size() << " inputs");
  Step step(b, numVariables);
  if (Type given = getElementType(b.input(step.find("grad")));
      given != step.element)
    return void(b.refuse() << "needs inputs of one element type, but has "
                           << step.element << " and " << given);
  Value lock = lockVariablesOfType(b, getStored(b));
  for (size_t position : llvm::seq(numVariables))
    requireValue(b, /*anotherErrorMayFollow=*/true, position);
  for (size_t position : llvm::seq(numVariables, b.inputs.size()))
    if (position != step.find("grad") && position != step.find("indices"))
      step.values[position] = b.withRank(b.input(position), 0);

  if (step.isSparse())
    step.applyToRows(formula);
  else
    step.applyToAll(formula);
  ConsumeMutexLockOp::create(b, lock);
  forwardRef(b);
}

Value Step::getCommonShape() {
  Value shape = b.getShape(getShapedLike(b, b.input(0)));
  for (size_t slot : llvm::seq<size_t>(1, numVariables))
    b.requireSameShape(shape, b.getShape(getShapedLike(b, b.input(slot))),
                       "the variable and a slot have different shapes");
  return shape;
}

void Step::setShape(ArrayRef<Value> leading, Value inner) {
  std::optional<Dims> known = b.getIndices(inner);
  dims.assign(leading.begin(), leading.end());
  dims.append(known ? *known : Dims{b.getShapeSize(inner)});
  if (!known)
    fullShape =
        b.concatVectors({b.makeVector(leading, b.getIndexType()), inner});
}

Value Step::toWorkingShape(Value tensor) {
  return fullShape ? b.reshape(tensor, dims)
                   : b.convert(tensor, b.getTypeOf(dims, element));
}

void Step::applyToAll(Formula formula) {
  Value shape = getCommonShape(), gradient = b.input(find("grad"));
  b.requireSameShape(shape, b.getShape(gradient),
                     "the variable and the gradient have different shapes");
  setShape({}, shape);
  values[find("grad")] = toWorkingShape(gradient);
  formula(*this);
}

/// A repeated index sees the row that its last occurrence left.
void Step::applyToRows(Formula formula) {
  Value shape = getCommonShape(), gradient = b.input(find("grad")),
        indices = b.withRank(b.input(find("indices")), 1);
  constexpr StringLiteral kNoRows = "a scalar variable has no rows";
  if (llvm::any_of(llvm::seq(numVariables), [&](size_t position) {
        return hasRankZero(getStored(b, position));
      })) {
    for (const auto &entry : b.node.def->attr())
      b.markRead(entry.first);
    return void(b.fail(kNoRows, element));
  }
  b.require(b.less(b.index(0), b.getLength(shape)), kNoRows);
  Value inner = b.sliceVector(shape, b.index(1), b.getLength(shape)),
        count = b.getLength(indices);
  b.requireSameShape(
      b.concatVectors({b.makeVector(count, b.getIndexType()), inner}),
      b.getShape(gradient), "the gradient does not have a row for each index");
  setShape(count, inner);
  gradient = toWorkingShape(gradient);

  auto [bounds, numRuns] = findRuns(b, indices, b.extract(shape, b.index(0)));
  b.loop(numRuns, {}, [&, &bounds = bounds](Value run, ValueRange) {
    Value first = b.extract(bounds, run);
    setShape(b.sub(b.extract(bounds, b.add(run, b.index(1))), first), inner);
    auto takeRun = [&](Value tensor) -> Value {
      SmallVector<OpFoldResult> sizes = tensor::getMixedSizes(b, b.getLoc(),
                                                              tensor),
                                offsets(sizes.size(), b.getIndexAttr(0)),
                                strides(sizes.size(), b.getIndexAttr(1));
      offsets.front() = first;
      sizes.front() = dims.front();
      return tensor::ExtractSliceOp::create(b, tensor, offsets, sizes, strides);
    };
    rows = takeRun(indices);
    values[find("grad")] =
        b.convert(takeRun(gradient), b.getTypeOf(dims, element));
    formula(*this);
    return Values();
  });
}

Term Step::operator[](StringRef name) {
  size_t position = find(name);
  assert(position < values.size() && "the op has no such input");
  if (!values[position]) {
    Value variable = b.input(position);
    values[position] =
        toWorkingShape(rows ? Value(GatherOp::create(b, variable, rows))
                            : Value(ReadOp::create(b, variable)));
  }
  return Term(values[position]);
}

Scalar Step::evaluate(const Term &term, ValueRange elements) {
  Type working = getWorkingType(element);
  auto getElement = [&](Value operand) {
    const Value *tensor = llvm::find(term.tensors.getArrayRef(), operand);
    if (term.tensors.contains(operand))
      operand = elements[tensor - term.tensors.getArrayRef().begin()];
    return Scalar{&b, operand}.to(working);
  };
  auto getConstant = [&](double number) {
    return Scalar{&b, b.number(number, working)};
  };
  return term.evaluate({getElement, getConstant});
}

void Step::require(const Term &condition, const Twine &problem) {
  b.require(evaluate(condition, {}).value, problem);
}

Value Step::compute(const Term &term) {
  auto computeElement = [&](ValueRange elements) {
    return evaluate(term, elements).to(element).value;
  };
  if (dims.empty())
    return computeElement({});
  return b.generic(
      term.tensors.getArrayRef(), b.empty(dims, element),
      SmallVector<AffineMap>(term.tensors.size() + 1,
                             b.getMultiDimIdentityMap(dims.size())),
      SmallVector<utils::IteratorType>(dims.size(),
                                       utils::IteratorType::parallel),
      computeElement);
}

void Step::write(StringRef name, Combiner combiner, const Term &term) {
  size_t position = find(name);
  Value variable = b.input(position), value = compute(term);
  values[position] = combiner == Combiner::Update ? value : nullptr;
  if (fullShape)
    value = b.reshapeTo(value, fullShape);
  if (rows)
    return void(
        ScatterOp::create(b, combiner, variable, rows, forgetShape(b, value)));
  value = b.convert(value, getStored(b, position));
  if (combiner == Combiner::Update)
    AssignOp::create(b, variable, value, /*validate_shape=*/false);
  else if (combiner == Combiner::Add)
    AssignAddOp::create(b, variable, value);
  else
    AssignSubOp::create(b, variable, value);
}

void Step::assign(StringRef name, const Term &term) {
  write(name, Combiner::Update, term);
}
void Step::add(StringRef name, const Term &term) {
  write(name, Combiner::Add, term);
}
void Step::subtract(StringRef name, const Term &term) {
  write(name, Combiner::Sub, term);
}
