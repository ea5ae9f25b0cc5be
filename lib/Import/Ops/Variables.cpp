//===- Variables.cpp - Resource variables, ref variables and temporaries --===//

#include "Variables.h"

#include "../Builders/Scalar.h"
#include "../Graph/Temporaries.h"
#include "Handles.h"
#include "OpInfo.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static Type getDeclaredType(NodeBuilder &b) {
  Type element = b.getDType("dtype");
  return getValueType(b.getAttr("shape").shape(), element);
}

static void convertVariable(NodeBuilder &b) {
  Type stored = b.file.resources.getStoredType(b.node, getDeclaredType(b));
  auto handle =
      createHandle<VarHandleOp>(b, VarType::get(b.getContext(), stored));
  if (b.node.has(kMakesRef))
    return;
  SmallVector<StringRef> allowed(b.getList("allowed_devices").s().begin(),
                                 b.getList("allowed_devices").s().end());
  if (!allowed.empty())
    handle.setAllowedDevicesAttr(b.getStrArrayAttr(allowed));
}

static void convertTemporary(NodeBuilder &b) {
  b.markRead("var_name");
  Type declared = getDeclaredType(b),
       stored = b.file.resources.getStoredType(b.node, declared);
  if (!asTensorType(declared).hasStaticShape())
    return void(b.refuse() << "needs a shape that is fully known");
  b.setResult(TemporaryVariableOp::create(
      b, TempType::get(b.getContext(), stored), getTemporaryName(b.node)));
  if (stored == declared)
    return;
  Dims dims = llvm::map_to_vector(asTensorType(declared).getShape(),
                                  [&](int64_t dim) { return b.index(dim); });
  AssignOp::create(
      b, b.results.front(),
      b.convert(b.fill(dims, b.number(0, getElementTypeOrSelf(declared))),
                stored));
}

static bool actsOnRef(NodeBuilder &b) { return isRef(b.node.inputs.front()); }

void graph::requireValue(NodeBuilder &b, bool anotherErrorMayFollow,
                         size_t position) {
  Value variable = b.input(position);
  if (isa<TempType>(variable.getType()) ||
      !(actsOnRef(b) || anotherErrorMayFollow))
    return;
  Value isMissing = (!Scalar{&b, IsInitializedOp::create(b, variable)}).value;
  scf::IfOp::create(b, isMissing, [&](OpBuilder &, Location) {
    RaiseOp::create(
        b, TypeRange(),
        actsOnRef(b) ? ErrorCode::FailedPrecondition : ErrorCode::NotFound,
        "variable \"" + skipIdentities(b.node.inputs[position]).node->name +
            "\" has no value; assign it first");
    scf::YieldOp::create(b);
  });
}

Value graph::getShapedLike(NodeBuilder &b, Value variable) {
  Type stored = getStoredType(variable.getType());
  TensorType type = asTensorType(stored);
  if (!type.hasStaticShape() || isa<StringType>(type.getElementType()))
    return ReadOp::create(b, variable);
  return type.getRank() == 0 ? b.number(0, type.getElementType())
                             : tensor::EmptyOp::create(b, type, ValueRange());
}

void graph::forwardRef(NodeBuilder &b) {
  b.results.clear();
  if (actsOnRef(b))
    b.setResult(b.input(0));
}

static void convertAssign(NodeBuilder &b) {
  bool validate = b.getBool("validate_shape") &&
                  !asTensorType(getStored(b)).hasStaticShape();
  AssignOp::create(b, b.input(0), b.convert(b.input(1), getStored(b)),
                   validate);
  forwardRef(b);
}

template <typename Op>
static void update(NodeBuilder &b, Value operand) {
  requireValue(b, joinTypes(operand.getType(), getStored(b)) != getStored(b));
  Op::create(b, b.input(0), b.convert(operand, getStored(b)));
  forwardRef(b);
}

template <typename Op>
static void convertUpdate(NodeBuilder &b) {
  update<Op>(b, b.input(1));
}

static void convertGradientDescent(NodeBuilder &b) {
  Value rate = b.withRank(b.input(1), 0);
  update<AssignSubOp>(b,
                      b.map(b.input(2), rate.getType(), [&](ValueRange item) {
                        return (Scalar{&b, item[0]} * Scalar{&b, rate}).value;
                      }));
}

static void convertCountUpTo(NodeBuilder &b) {
  TensorType stored = asTensorType(getStored(b));
  Type element = stored.getElementType();
  if (!element.isSignlessInteger(32) && !element.isSignlessInteger(64))
    return void(b.refuse() << "counts only int32 and int64");
  int64_t limit = b.getInt("limit");
  if (!llvm::isIntN(element.getIntOrFloatBitWidth(), limit))
    return b.setResult(
        b.fail("the limit " + Twine(limit) + " does not fit the counter's type",
               element));
  bool holdsNoScalar = stored.hasRank() && stored.getRank() != 0;
  requireValue(b, holdsNoScalar);
  if (holdsNoScalar)
    return b.setResult(b.fail("a counter must be a scalar", element));
  b.setResult(CountUpToOp::create(
      b, b.input(0), arith::ConstantIntOp::create(b, element, limit)));
}

bool graph::requireRows(NodeBuilder &b) {
  bool holdsScalar = hasRankZero(getStored(b));
  requireValue(b, holdsScalar);
  if (holdsScalar)
    b.failNode("the variable holds a scalar, which has no rows",
               getElementTypeOrSelf(getStored(b)));
  return !holdsScalar;
}

/// The runtime refuses only an integer zero, but this op refuses any.
static void requireNoZero(NodeBuilder &b, Value divisors) {
  Value flat = b.flatten(divisors);
  b.loop(b.getLength(flat), {}, [&](Value i, ValueRange) {
    Scalar divisor{&b, b.extract(flat, i)};
    b.require((!equal(divisor, divisor.like(0))).value, "a divisor is zero");
    return Values();
  });
}

static OpInfo scatter(StringRef signature, Combiner combiner) {
  auto convert = [=](NodeBuilder &b) {
    Value updates = b.input(2);
    if (combiner == Combiner::Div && !actsOnRef(b) &&
        isa<FloatType>(getElementType(updates))) {
      requireValue(b, /*anotherErrorMayFollow=*/true);
      requireNoZero(b, updates);
    }
    if (requireRows(b))
      ScatterOp::create(b, combiner, b.input(0), b.input(1),
                        isa<TensorType>(updates.getType())
                            ? forgetShape(b, updates)
                            : updates);
    forwardRef(b);
  };
  return {signature, convert,
          combiner == Combiner::Update ? kAnyDType : kNumber,
          signature.front() == 'r' ? kForwardsRef : 0U};
}

static void convertIsInitialized(NodeBuilder &b) {
  b.setResult(isa<TempType>(b.input(0).getType())
                  ? b.number(1, b.getI1Type())
                  : IsInitializedOp::create(b, b.input(0)));
}

static void convertVariableShape(NodeBuilder &b) {
  Type type = b.getDType("out_type");
  requireValue(b, /*anotherErrorMayFollow=*/true);
  b.setResult(
      b.map(b.getShape(ReadOp::create(b, b.input(0))), type,
            [&](ValueRange dim) { return b.castScalar(dim[0], type); }));
}

static void convertDestroyTemporary(NodeBuilder &b) {
  // `verifyTemporaries` has compared it with that of the temporary.
  b.markRead("var_name");
  if (!isa<TempType>(b.input(0).getType()))
    return void(b.refuse() << "needs the ref of a TemporaryVariable");
  b.setResult(DestroyTemporaryVariableOp::create(b, b.input(0)));
}

void graph::addVariableOps(OpTable &table) {
  table["VarHandleOp"] = {"", convertVariable};
  table["ReadVariableOp"] = {
      "v", [](NodeBuilder &b) { b.setResult(ReadOp::create(b, b.input(0))); },
      kAnyDType, kObservesState};
  table["AssignVariableOp"] = {"vT", convertAssign};
  table["AssignAddVariableOp"] = {"vT", convertUpdate<AssignAddOp>, kNumber};
  table["AssignSubVariableOp"] = {"vT", convertUpdate<AssignSubOp>, kNumber};
  table["ResourceApplyGradientDescent"] = {"vTT", convertGradientDescent,
                                           kNumber};
  table["VarIsInitializedOp"] = {"v", convertIsInitialized, kAnyDType,
                                 kObservesState};
  table["VariableShape"] = {"v", convertVariableShape, kAnyDType,
                            kObservesState};
  table["DestroyResourceOp"] = {
      "v", [](NodeBuilder &b) {
        DestroyOp::create(b, b.input(0), b.getBool("ignore_lookup_error"));
      }};
  table["ResourceCountUpTo"] = {"v", convertCountUpTo, kInteger,
                                kObservesState};

  // A read never copies.
  table["DisableCopyOnRead"] = {
      "v",
      [](NodeBuilder &b) { requireValue(b, /*anotherErrorMayFollow=*/true); }};

  for (StringRef name : {"Variable", "VariableV2"})
    table[name] = {"", convertVariable, kAnyDType, kMakesRef | kObservesState};
  table["TemporaryVariable"] = {"", convertTemporary, kAnyDType, kMakesRef};
  table["DestroyTemporaryVariable"] = {"r", convertDestroyTemporary};
  table["Assign"] = {"rT", convertAssign, kAnyDType, kForwardsRef};
  table["AssignAdd"] = {"rT", convertUpdate<AssignAddOp>, kNumber,
                        kForwardsRef};
  table["AssignSub"] = {"rT", convertUpdate<AssignSubOp>, kNumber,
                        kForwardsRef};
  table["ApplyGradientDescent"] = {"rTT", convertGradientDescent, kNumber,
                                   kForwardsRef};
  table["IsVariableInitialized"] = {"r", convertIsInitialized, kAnyDType,
                                    kObservesState};
  table["CountUpTo"] = {"r", convertCountUpTo, kInteger, kObservesState};

  for (auto [name, combiner] : {std::pair{"Update", Combiner::Update},
                                {"Add", Combiner::Add},
                                {"Sub", Combiner::Sub},
                                {"Mul", Combiner::Mul},
                                {"Div", Combiner::Div},
                                {"Min", Combiner::Min},
                                {"Max", Combiner::Max}}) {
    table[std::string("ResourceScatter") + name] = scatter("viT", combiner);
    table[std::string("Scatter") + name] = scatter("riT", combiner);
  }
}
