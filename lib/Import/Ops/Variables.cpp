//===- Variables.cpp - Resource variables, ref variables and temporaries --===//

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

static Type getStored(NodeBuilder &b) {
  return getStoredType(b.input(0).getType());
}
static bool actsOnRef(NodeBuilder &b) { return isRef(b.node.inputs.front()); }

/// Fails as TensorFlow does if the variable has no value: for a ref always,
/// since the code differs from ours, and otherwise only if that must come
/// before an error that the types show.
static void requireValue(NodeBuilder &b, bool anotherErrorMayFollow) {
  if (isa<TempType>(b.input(0).getType()) ||
      !(actsOnRef(b) || anotherErrorMayFollow))
    return;
  Value isMissing = (!Scalar{&b, IsInitializedOp::create(b, b.input(0))}).value;
  scf::IfOp::create(b, isMissing, [&](OpBuilder &, Location) {
    RaiseOp::create(
        b, TypeRange(),
        actsOnRef(b) ? ErrorCode::FailedPrecondition : ErrorCode::NotFound,
        "variable \"" + skipIdentities(b.node.inputs.front()).node->name +
            "\" has no value; assign it first");
    scf::YieldOp::create(b);
  });
}

static void forwardRef(NodeBuilder &b) {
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

/// Checks what gather and scatter share. Returns whether there may be rows.
static bool requireRows(NodeBuilder &b) {
  bool holdsScalar = hasRankZero(getStored(b));
  requireValue(b, holdsScalar);
  if (holdsScalar)
    b.failNode("the variable holds a scalar, which has no rows",
               getElementTypeOrSelf(getStored(b)));
  return !holdsScalar;
}

static void convertGather(NodeBuilder &b) {
  if (!requireRows(b))
    return;
  Value rows = GatherOp::create(b, b.input(0), b.input(1));
  b.setResult(hasRankZero(rows.getType())
                  ? b.convert(rows, getElementType(rows))
                  : rows);
}

static OpInfo scatter(StringRef signature, Combiner combiner) {
  auto convert = [=](NodeBuilder &b) {
    if (requireRows(b)) {
      // The runtime compares the shapes, whatever the types say.
      Value updates = b.input(2);
      if (isa<TensorType>(updates.getType()))
        updates = b.convert(updates,
                            UnrankedTensorType::get(getElementType(updates)));
      ScatterOp::create(b, combiner, b.input(0), b.input(1), updates);
    }
    b.results.clear();
    forwardRef(b);
  };
  return {signature, convert,
          combiner == Combiner::Update ? unsigned(kNumber | kBool) : kNumber,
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
  table["ResourceGather"] = {"vi", convertGather, kNumber | kBool,
                             kObservesState};

  table["VariableV2"] = {"", convertVariable, kAnyDType,
                         kMakesRef | kObservesState};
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
                                {"Min", Combiner::Min},
                                {"Max", Combiner::Max}}) {
    table[std::string("ResourceScatter") + name] = scatter("viT", combiner);
    table[std::string("Scatter") + name] = scatter("riT", combiner);
  }
}
