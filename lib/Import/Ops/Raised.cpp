//===- Raised.cpp - Version 1 control flow, once it has a structure -------===//

#include "../Graph/Flow/Roles.h"
#include "Regions.h"

#include "DfOps/Dialect/DfOps/Families/Lists.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static bool isDefinedIn(Operation *op, Value value) {
  return op->isAncestor(value.getParentBlock()->getParentOp());
}

/// Moves a constant or a named handle before `op`, where it stays visible. A
/// bool stays inside, as it may tell that its branch ran.
static void hoist(Value value, Operation *op) {
  Operation *source = value.getDefiningOp();
  if (source && isDefinedIn(op, value) && !value.getType().isInteger(1) &&
      !source->getNumOperands() && !source->getNumRegions() &&
      (isPure(source) || isa<HandleOpInterface>(source)))
    source->moveBefore(op);
}

/// A value of the model's type for a branch that did not compute it, or null.
/// Nothing uses it, unless it is a bool, and then it is false.
static Value makeStandIn(NodeBuilder &b, Value model) {
  Type type = model.getType();
  if (isValueType(type)) {
    TensorType shaped = asTensorType(type);
    Dims dims;
    if (shaped.hasRank())
      for (int64_t size : shaped.getShape())
        dims.push_back(b.index(std::max<int64_t>(size, 0)));
    Type element = shaped.getElementType();
    return b.convert(dims.empty() || isa<StringType>(element)
                         ? b.fill(dims, b.number(0, element))
                         : b.empty(dims, element),
                     type);
  }
  if (isa<ListType>(type))
    return ListNewOp::create(b, type, b.index(0), Value(), Value());
  while (auto branch = model.getDefiningOp<scf::IfOp>())
    model =
        branch.thenYield().getOperand(cast<OpResult>(model).getResultNumber());
  // Another array or stack, which is empty.
  auto instance = model.getDefiningOp<InstanceOpInterface>();
  if (!instance || isLinearType(type))
    return nullptr;
  IRMapping sizes;
  for (Value operand : instance->getOperands()) {
    if (!operand.getType().isIndex())
      return nullptr;
    sizes.map(operand, b.index(0));
  }
  return b.clone(*instance, sizes)->getResult(0);
}

static void convertBranch(NodeBuilder &b) {
  auto draft = scf::IfOp::create(b, TypeRange(), b.input(0),
                                 /*addThenBlock=*/true, /*addElseBlock=*/true);
  Block *blocks[] = {draft.elseBlock(), draft.thenBlock()};
  Values results[2], yields[2];
  for (unsigned side : {0, 1})
    results[side] = inlineInto(b, *blocks[side], *b.node.callees[side],
                               ArrayRef(b.inputs).drop_front());
  if (b.isRefused())
    return;
  for (size_t i : llvm::seq(results[0].size())) {
    for (unsigned side : {0, 1}) {
      const Node &source = *b.node.callees[side]->results[i].node;
      if (getRole(source) != Role::Absent)
        continue;
      Value model = results[!side][i];
      hoist(model, draft);
      b.setInsertionPointToEnd(blocks[side]);
      results[side][i] =
          isDefinedIn(draft, model) ? makeStandIn(b, model) : model;
      if (results[side][i])
        continue;
      emitError(getLocation(source, b.getContext()))
          << "its " << model.getType()
          << " cannot be used in a second part of its branch, which must wait "
             "for something outside the branch";
      return b.markRefused();
    }
    // What both sides only pass on needs no result.
    bool isShared = results[0][i] == results[1][i];
    b.results.push_back(isShared ? results[0][i] : nullptr);
    for (unsigned side : {0, 1})
      if (!isShared)
        yields[side].push_back(results[side][i]);
  }
  SmallVector<Type> types = joinAll(b, ValueRange(yields[0]).getTypes(),
                                    ValueRange(yields[1]).getTypes());
  if (b.isRefused())
    return;
  for (unsigned side : {0, 1}) {
    b.setInsertionPointToEnd(blocks[side]);
    scf::YieldOp::create(b, convertAll(b, yields[side], types));
  }
  b.setInsertionPointAfter(draft);
  auto branch = scf::IfOp::create(b, types, b.input(0), /*addThenBlock=*/false,
                                  /*addElseBlock=*/false);
  for (unsigned i : {0, 1})
    branch->getRegion(i).takeBody(draft->getRegion(i));
  draft.erase();
  unsigned next = 0;
  for (Value &result : b.results)
    if (!result)
      result = branch.getResult(next++);
}

namespace {

/// One try at a loop, with given types for the variables that it carries.
struct LoopDraft {
  LoopDraft(NodeBuilder &b, ArrayRef<size_t> carried, TypeRange types) {
    Values initial =
        llvm::map_to_vector(carried, [&](size_t i) { return b.input(i); });
    loop = scf::WhileOp::create(b, TypeRange(), convertAll(b, initial, types),
                                nullptr, nullptr);
    Values arguments = b.inputs;
    for (auto [i, value] : llvm::zip_equal(carried, loop.getBeforeArguments()))
      arguments[i] = value;
    fromHeader =
        inlineInto(b, *loop.getBeforeBody(), *b.node.callees[0], arguments);
    for (Value value : llvm::drop_begin(fromHeader, !fromHeader.empty())) {
      hoist(value, loop);
      if (isDefinedIn(loop, value) &&
          passed.insert({value, passed.size()}).second)
        loop.getAfterBody()->addArgument(value.getType(), b.getLoc());
    }
    if (b.isRefused())
      return;
    Values all = inlineInto(b, *loop.getAfterBody(), *b.node.callees[1],
                            receive(loop.getAfterArguments()));
    if (!b.isRefused())
      next = llvm::map_to_vector(carried, [&](size_t i) { return all[i]; });
  }

  /// What the header returns, given what has been passed out of it.
  Values receive(ValueRange values) const {
    return llvm::map_to_vector(llvm::drop_begin(fromHeader), [&](Value value) {
      return passed.contains(value) ? values[passed.lookup(value)] : value;
    });
  }

  /// Whether each round gives the same handle to the next.
  bool keepsHandle(size_t i) {
    Value first = loop.getBeforeArguments()[i];
    return !isValueType(first.getType()) && passed.contains(first) &&
           next[i] == loop.getAfterArguments()[passed.lookup(first)];
  }

  void finish(NodeBuilder &b) {
    Values given(passed.keys());
    b.setInsertionPointToEnd(loop.getAfterBody());
    scf::YieldOp::create(b, convertAll(b, next, loop.getOperandTypes()));
    b.setInsertionPointToEnd(loop.getBeforeBody());
    scf::ConditionOp::create(b, fromHeader.front(), given);
    b.setInsertionPointAfter(loop);
    auto typed = scf::WhileOp::create(b, ValueRange(given).getTypes(),
                                      loop.getInits(), nullptr, nullptr);
    for (unsigned i : {0, 1})
      typed->getRegion(i).takeBody(loop->getRegion(i));
    loop.erase();
    b.results = receive(typed.getResults());
  }

  scf::WhileOp loop;
  Values fromHeader, next;
  /// The values that the header computes and returns, numbered.
  llvm::MapVector<Value, size_t> passed;
};

} // namespace

/// As for a `While`, the loop is built again if a round changes a type. So it
/// is if a variable turns out to be one handle, which then stays visible.
static void convertLoop(NodeBuilder &b) {
  auto carried = llvm::to_vector(llvm::seq(b.node.callees[1]->results.size()));
  SmallVector<Type> types(
      ValueRange(b.inputs).take_front(carried.size()).getTypes());
  while (true) {
    LoopDraft draft(b, carried, types);
    if (b.isRefused())
      return;
    SmallVector<Type> widened =
        joinAll(b, types, ValueRange(draft.next).getTypes());
    if (b.isRefused())
      return;
    if (widened == types)
      for (size_t i : llvm::reverse(llvm::seq(types.size())))
        if (draft.keepsHandle(i)) {
          carried.erase(carried.begin() + i);
          widened.erase(widened.begin() + i);
        }
    if (widened == types)
      return draft.finish(b);
    types = widened;
    b.setInsertionPointAfter(draft.loop);
    draft.loop.erase();
  }
}

static void convertChoose(NodeBuilder &b) {
  size_t count = b.inputs.size() / 2;
  Value value = b.input(2 * count - 2), isAlive = b.inputs.back(),
        number = b.number(double(count - 1), b.getI32Type());
  for (size_t i : llvm::reverse(llvm::seq(count - 1))) {
    Value earlier = b.input(2 * i), wins = b.input(2 * i + 1);
    SmallVector<Type> types = joinAll(b, earlier.getType(), value.getType());
    if (b.isRefused())
      return;
    auto yield = [&](Value one) {
      return [&, one](OpBuilder &, Location) {
        scf::YieldOp::create(b, convertAll(b, one, types));
      };
    };
    if (earlier != value)
      value =
          scf::IfOp::create(b, wins, yield(earlier), yield(value)).getResult(0);
    number = b.select(wins, b.number(double(i), b.getI32Type()), number);
    isAlive = b.either(wins, isAlive);
  }
  b.results = {value, number, isAlive};
}

static void convertPredicate(NodeBuilder &b) {
  Type type = b.input(0).getType();
  if (!isValueType(type) || !getElementTypeOrSelf(type).isInteger(1))
    return void(b.refuse() << "needs bool as its predicate, not " << type);
  b.setResult(b.withRank(b.input(0), 0));
}

/// Checks a node of TensorFlow's own against its op.
static void verifyNode(NodeBuilder &b, Role role) {
  b.verifyDefinition();
  if (role == Role::Enter)
    b.getAttr("frame_name");
  const tf::AttrValue *dtype = b.node.findAttr("T");
  if (dtype && !b.inputs.empty() && isValueType(b.input(0).getType()) &&
      toDType(getElementType(b.input(0))) != dtype->type())
    b.refuse() << "has " << b.input(0).getType()
               << " as its data, which must be " << getDTypeName(dtype->type())
               << " by its attribute 'T'";
}

void graph::convertRaised(NodeBuilder &b) {
  Role role = getRole(b.node);
  if (role == Role::Branch)
    return convertBranch(b);
  if (role == Role::Loop)
    return convertLoop(b);
  if (role == Role::Choose)
    return convertChoose(b);
  if (!b.inputs.empty() && isRef(b.node.inputs.front()) &&
      !b.node.has(kMakesRef))
    b.inputs[0] = ReadOp::create(b, b.input(0));
  if (role < Role::Predicate)
    verifyNode(b, role);
  b.results = b.inputs;
  if (role == Role::Predicate) {
    convertPredicate(b);
  } else if (role == Role::Switch) {
    b.results[1] = b.input(0);
  } else if (role == Role::Offer || role == Role::Absent) {
    b.results.push_back(b.number(role == Role::Offer, b.getI1Type()));
  } else if (role == Role::Demand) {
    b.require(b.input(1), "the tensor is needed, but it is dead: its branch "
                          "did not run");
  }
}
