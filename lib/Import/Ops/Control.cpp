//===- Control.cpp - Calls, branches and loops ----------------------------===//

#include "OpInfo.h"
#include "Regions.h"
#include "Strings.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

/// Requires the attributes that name the node's callees.
static bool hasCallees(NodeBuilder &b, ArrayRef<StringRef> attrs) {
  for (StringRef name : attrs)
    b.getAttr(name);
  return !b.isRefused();
}

Values graph::inlineInto(NodeBuilder &b, Block &block, const Graph &function,
                         ValueRange arguments) {
  b.setInsertionPointToEnd(&block);
  FailureOr<Values> results =
      b.isRefused() ? FailureOr<Values>()
                    : b.file.inlineFunction(b, function, arguments);
  if (failed(results))
    b.markRefused();
  return results.value_or(Values());
}

/// A number is true unless it is zero, and anything else unless it is empty.
static Value toCondition(NodeBuilder &b, Value value) {
  if (!isValueType(value.getType())) {
    b.refuse() << "cannot have a condition of DT_RESOURCE";
    return b.number(0, b.getI1Type());
  }
  auto ofScalar = [&] {
    Value scalar = b.withRank(value, 0);
    return holdsStrings(scalar.getType()) ? hasCharacters(b, scalar)
                                          : b.castScalar(scalar, b.getI1Type());
  };
  auto ofTensor = [&] { return b.castScalar(b.getSize(value), b.getI1Type()); };
  if (hasRank(value))
    return getRank(value) == 0 ? ofScalar() : ofTensor();
  return scf::IfOp::create(
             b, b.equal(tensor::RankOp::create(b, value), 0),
             [&](OpBuilder &, Location) {
               scf::YieldOp::create(b, ofScalar());
             },
             [&](OpBuilder &, Location) {
               scf::YieldOp::create(b, ofTensor());
             })
      .getResult(0);
}

SmallVector<Type> graph::joinAll(NodeBuilder &b, TypeRange lhs, TypeRange rhs) {
  SmallVector<Type> joined;
  for (auto [one, other] : llvm::zip(lhs, rhs))
    joined.push_back(joinTypes(one, other));
  if (lhs.size() != rhs.size() || llvm::is_contained(joined, nullptr))
    b.refuse() << "cannot have both (" << lhs << ") and (" << rhs
               << ") as its results";
  return joined;
}

Values graph::convertAll(NodeBuilder &b, ValueRange values, TypeRange types) {
  Values converted;
  for (auto [value, type] : llvm::zip_equal(values, types))
    converted.push_back(b.convert(value, type));
  return converted;
}

static void convertCall(NodeBuilder &b) {
  // Loading has honoured them, in choosing the callee's nodes.
  for (StringRef name : {"f", "config", "config_proto"})
    b.markRead(name);
  if (b.node.callees.empty())
    return void(b.refuse() << "needs the attribute 'f'");
  // A call would consume a lock that its function only waits for.
  const Graph &callee = *b.node.callees.front();
  FailureOr<Values> results =
      llvm::any_of(ValueRange(b.inputs).getTypes(), llvm::IsaPred<LockType>)
          ? b.file.inlineFunction(b, callee, b.inputs)
          : b.file.callFunction(b, callee, b.inputs);
  if (failed(results))
    return b.markRefused();
  b.results = *results;
}

static void convertIf(NodeBuilder &b) {
  if (!hasCallees(b, {"then_branch", "else_branch"}))
    return;
  Value condition = toCondition(b, b.input(0));
  ValueRange arguments = ArrayRef(b.inputs).drop_front();
  // The branches come first, since they decide the result types.
  auto draft = scf::IfOp::create(b, TypeRange(), condition,
                                 /*addThenBlock=*/true, /*addElseBlock=*/true);
  Values results[] = {
      inlineInto(b, *draft.thenBlock(), *b.node.callees[0], arguments),
      inlineInto(b, *draft.elseBlock(), *b.node.callees[1], arguments)};
  SmallVector<Type> types = joinAll(b, ValueRange(results[0]).getTypes(),
                                    ValueRange(results[1]).getTypes());
  if (b.isRefused())
    return;
  b.setInsertionPointAfter(draft);
  auto branch = scf::IfOp::create(b, types, condition, /*addThenBlock=*/false,
                                  /*addElseBlock=*/false);
  for (unsigned i : {0, 1}) {
    branch->getRegion(i).takeBody(draft->getRegion(i));
    b.setInsertionPointToEnd(&branch->getRegion(i).front());
    scf::YieldOp::create(b, convertAll(b, results[i], types));
  }
  draft.erase();
  b.setInsertionPointAfter(branch);
  b.results = branch.getResults();
}

/// An index that names no branch chooses the last.
static void convertCase(NodeBuilder &b) {
  if (!hasCallees(b, {"branches"}))
    return;
  Value chosen = b.toIndex(b.withRank(b.input(0), 0));
  size_t count = b.node.callees.size();
  auto cases = llvm::to_vector(llvm::seq<int64_t>(int64_t(count) - 1));
  auto draft =
      scf::IndexSwitchOp::create(b, TypeRange(), chosen, cases, cases.size());
  SmallVector<Values> results;
  SmallVector<Type> types;
  // The default region comes first.
  for (auto [i, region] : llvm::enumerate(draft->getRegions())) {
    TypeRange own = ValueRange(results.emplace_back(inlineInto(
        b, region.emplaceBlock(), *b.node.callees[(i + count - 1) % count],
        ArrayRef(b.inputs).drop_front())));
    types = i ? joinAll(b, types, own) : llvm::to_vector(own);
    if (b.isRefused())
      return;
  }
  b.setInsertionPointAfter(draft);
  auto choice =
      scf::IndexSwitchOp::create(b, types, chosen, cases, cases.size());
  for (auto [i, region] : llvm::enumerate(choice->getRegions())) {
    region.takeBody(draft->getRegion(i));
    b.setInsertionPointToEnd(&region.front());
    scf::YieldOp::create(b, convertAll(b, results[i], types));
  }
  draft.erase();
  b.setInsertionPointAfter(choice);
  b.results = choice.getResults();
}

/// Builds the loop with the types that its values start with. If a round
/// changes one, it widens the type and builds the loop again.
static void convertWhile(NodeBuilder &b) {
  if (!hasCallees(b, {"cond", "body"}))
    return;
  const Graph &cond = *b.node.callees[0], &body = *b.node.callees[1];
  if (body.results.size() != b.inputs.size() ||
      body.arguments.size() != b.inputs.size())
    return void(b.refuse() << "has " << b.inputs.size()
                           << " inputs, unlike the signature of its body");
  // What the body only passes on is not carried, so that constants stay
  // visible.
  auto carried =
      llvm::filter_to_vector(llvm::seq(b.inputs.size()), [&](size_t i) {
        return skipIdentities(body.results[i]).node != body.arguments[i];
      });
  auto pick = [&](ValueRange all) {
    return llvm::map_to_vector(carried, [&](size_t i) { return all[i]; });
  };
  auto withCarried = [&](ValueRange values) {
    Values all = b.inputs;
    for (auto [i, value] : llvm::zip_equal(carried, values))
      all[i] = value;
    return all;
  };

  Values initial = pick(b.inputs);
  SmallVector<Type> types(ValueRange(initial).getTypes());
  while (true) {
    auto loop = scf::WhileOp::create(b, types, convertAll(b, initial, types),
                                     nullptr, nullptr);
    Values next = inlineInto(b, *loop.getAfterBody(), body,
                             withCarried(loop.getAfterArguments()));
    if (b.isRefused())
      return;
    next = pick(next);
    SmallVector<Type> widened = joinAll(b, types, ValueRange(next).getTypes());
    if (b.isRefused())
      return;
    if (widened != types) {
      types = widened;
      b.setInsertionPointAfter(loop);
      loop.erase();
      continue;
    }
    scf::YieldOp::create(b, convertAll(b, next, types));
    Values condition = inlineInto(b, *loop.getBeforeBody(), cond,
                                  withCarried(loop.getBeforeArguments()));
    if (condition.size() != 1)
      return void(b.refuse() << "needs a condition with one result");
    scf::ConditionOp::create(b, toCondition(b, condition.front()),
                             loop.getBeforeArguments());
    b.setInsertionPointAfter(loop);
    b.results = withCarried(loop.getResults());
    return;
  }
}

static void convertAssert(NodeBuilder &b) {
  std::string message = "assertion failed";
  for (Value datum : llvm::drop_begin(b.inputs))
    if (auto text = datum.getDefiningOp<StringConstantOp>();
        text && text.getValues().size() == 1)
      message +=
          (": " + cast<StringAttr>(text.getValues()[0]).getValue()).str();
  b.require(b.withRank(b.input(0), 0), message);
}

static void convertPrint(NodeBuilder &b) {
  StringRef label = b.getString("message");
  if (label.contains('\0'))
    return void(
        b.refuse() << "has a null character in its attribute 'message'");
  PrintOp::create(b, label, ArrayRef(b.inputs).drop_front());
  b.setResult(b.input(0));
}

void graph::addControlOps(OpTable &table) {
  table["PartitionedCall"] =
      table["StatefulPartitionedCall"] = {"a*", convertCall};
  table["If"] = table["StatelessIf"] = {"ta*", convertIf};
  table["Case"] = table["StatelessCase"] = {"ia*", convertCase};
  table["While"] = table["StatelessWhile"] = {"a*", convertWhile};
  table["Assert"] = {"bt*", convertAssert};
  table["Print"] = {"Tt*", convertPrint};
  table["PrintV2"] = {"t", [](NodeBuilder &b) {
                        PrintOp::create(b, "", b.withRank(b.input(0), 0));
                      }};
}
