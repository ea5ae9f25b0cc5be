//===- Staging.cpp - Staging areas, with keys and without -----------------===//
//
// There are no handles: each node names its area, and says what it holds.
//
//===----------------------------------------------------------------------===//

#include "Containers.h"
#include "Handles.h"
#include "OpInfo.h"

#include "DfOps/Dialect/DfOps/Families/Staging.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

/// Each has its own names. Empty for an op that is not about a staging area.
static StringRef getFamily(StringRef op) {
  if (op.starts_with("OrderedMap"))
    return "ordered map";
  if (op.starts_with("Map"))
    return "map";
  return op.starts_with("Stage") || op == "Unstage" ? "list" : "";
}

/// Whether its `dtypes` are only those of the components that it returns.
static bool namesSomeDTypes(StringRef op) {
  return op.contains("MapUnstage") || op.contains("MapPeek");
}

/// The attribute as the first node of the area that `states` it has it.
template <typename States>
static const tf::AttrValue &getStated(NodeBuilder &b, StringRef name,
                                      States states) {
  const tf::AttrValue &own = b.getAttr(name);
  if (states(b.node.getOp(), own))
    return own;
  for (const tf::NodeDef *other : b.file.resources.getNamesakes(b.node))
    if (const tf::AttrValue &given = getGivenAttr(other->attr(), name);
        getFamily(other->op()) == getFamily(b.node.getOp()) &&
        states(other->op(), given))
      return given;
  return own;
}

static int64_t getBound(NodeBuilder &b, StringRef name) {
  auto isSet = [](StringRef, const tf::AttrValue &bound) {
    return bound.i() > 0;
  };
  return getStated(b, name, isSet).i();
}

static SmallVector<Type> getTypes(NodeBuilder &b, const tf::AttrValue &dtypes) {
  return llvm::map_to_vector(dtypes.list().type(), [&](int dtype) -> Type {
    return UnrankedTensorType::get(b.convertDType(dtype, "dtypes"));
  });
}

/// Null if the node is refused.
static TypedValue<StagingType> createArea(NodeBuilder &b) {
  SmallVector<Type> components =
      getTypes(b, getStated(b, "dtypes", [](StringRef op, const auto &) {
                 return !namesSomeDTypes(op);
               }));
  if (components.empty())
    b.refuse() << "needs 'dtypes'";
  if (b.isRefused())
    return nullptr;
  auto area = createHandle<StagingAreaOp>(
      b, StagingType::get(b.getContext(), components));
  b.results.clear();
  // It only keeps references, so its tensors stay on the device that has them.
  area.removeDeviceAttr();
  if (int64_t capacity = getBound(b, "capacity"); capacity > 0)
    area.setCapacity(capacity);
  if (int64_t bytes = getBound(b, "memory_limit"); bytes > 0)
    area.setMemoryLimit(bytes);
  StringRef family = getFamily(b.node.getOp());
  if (llvm::any_of(b.file.resources.getNamesakes(b.node),
                   [&](const tf::NodeDef *other) {
                     return !llvm::is_contained({family, StringRef()},
                                                getFamily(other->op()));
                   }))
    area.setSharedName((area.getSharedName() + " (" + family + ")").str());
  return area.getResult();
}

/// In order, whatever its shape. None unless it is a constant.
static std::optional<SmallVector<int64_t>> getConstantItems(NodeBuilder &b,
                                                            Value indices) {
  if (DenseIntElementsAttr items; matchPattern(indices, m_Constant(&items)))
    return llvm::map_to_vector(
        items, [](const APInt &item) { return item.getSExtValue(); });
  std::optional<Dims> items = b.getIndices(indices);
  return items ? getConstantIntValues(getAsOpFoldResult(*items)) : std::nullopt;
}

/// The components that `indices` names, which must have the `given` dtypes.
/// Null if the node is refused, or fails in place of giving its `results`.
static DenseI64ArrayAttr getComponents(NodeBuilder &b, StagingType area,
                                       Value indices, TypeRange given,
                                       TypeRange results) {
  ArrayRef<Type> all = area.getComponentTypes();
  std::optional<SmallVector<int64_t>> components = getConstantItems(b, indices);
  if (!components) {
    b.refuse() << "needs indices that are a constant";
    return nullptr;
  }
  if (components->empty() || components->front() < 0 ||
      components->back() >= std::ssize(all) ||
      std::ranges::adjacent_find(*components, std::greater_equal()) !=
          components->end()) {
    std::string problem = "the indices must be one or more of 0 to " +
                          std::to_string(all.size() - 1) + ", in rising order";
    b.results = RaiseOp::create(b, results, ErrorCode::InvalidArgument, problem)
                    .getResults();
    return nullptr;
  }
  expectComponents(b, given, llvm::map_to_vector(*components, [&](int64_t i) {
                     return all[i];
                   }));
  return b.isRefused() ? nullptr : b.getDenseI64ArrayAttr(*components);
}

static Value getKey(NodeBuilder &b) { return b.withRank(b.input(0), 0); }

static void stage(NodeBuilder &b, bool hasKey) {
  TypedValue<StagingType> area = createArea(b);
  if (!area)
    return;
  Values values =
      llvm::map_to_vector(llvm::drop_begin(b.inputs, hasKey ? 2 : 0),
                          [&](Value value) { return hideShape(b, value); });
  Value key;
  DenseI64ArrayAttr components;
  if (hasKey) {
    key = getKey(b);
    components = getComponents(b, area.getType(), b.input(1),
                               ValueRange(values).getTypes(), {});
  }
  if (components || !hasKey)
    StageOp::create(b, area, key, values, components, Value(), IntegerAttr());
}

/// For the ops that may have a key, and then have indices.
template <typename Op>
static void getFromMap(NodeBuilder &b) {
  TypedValue<StagingType> area = createArea(b);
  if (!area)
    return;
  Value key = b.inputs.size() > 1 ? getKey(b) : nullptr;
  SmallVector<Type> given = getTypes(b, b.getAttr("dtypes")), results = given;
  if (!key)
    results.insert(results.begin(), b.getI64Type());
  DenseI64ArrayAttr components =
      getComponents(b, area.getType(), b.inputs.back(), given, results);
  if (!components)
    return;
  Op get;
  if constexpr (std::is_same_v<Op, UnstageOp>)
    get = Op::create(b, area, key, components, Value(), IntegerAttr());
  else
    get = Op::create(b, area, key, Value(), components, Value(), IntegerAttr());
  b.results = get.getResults().drop_front(key ? 1 : 0);
}

static void convertUnstage(NodeBuilder &b) {
  if (Value area = createArea(b))
    b.results = UnstageOp::create(b, area, Value(), DenseI64ArrayAttr(),
                                  Value(), IntegerAttr())
                    .getValues();
}

static void convertPeek(NodeBuilder &b) {
  if (Value area = createArea(b))
    b.results =
        StagingPeekOp::create(b, area, Value(), b.toIndex(getKey(b)),
                              DenseI64ArrayAttr(), Value(), IntegerAttr())
            .getValues();
}

template <typename Op>
static void count(NodeBuilder &b) {
  if (Value area = createArea(b))
    b.setResult(b.castScalar(Op::create(b, area), b.getI32Type()));
}

static void convertClear(NodeBuilder &b) {
  if (Value area = createArea(b))
    StagingClearOp::create(b, area);
}

void graph::addStagingOps(OpTable &table) {
  auto add = [&](const std::string &name, StringRef signature,
                 void (*convert)(NodeBuilder &), OpFlags flags) {
    table[name] = {signature, convert, kAnyDType, flags};
  };
  add(
      "Stage", "t*", [](NodeBuilder &b) { stage(b, /*hasKey=*/false); },
      kMayBlock);
  add("Unstage", "", convertUnstage, kMayBlock);
  add("StagePeek", "i", convertPeek, kMayBlock);
  add("StageSize", "", count<StagingSizeOp>, kObservesState);
  add("StageClear", "", convertClear, kObservesState);
  for (std::string map : {"Map", "OrderedMap"}) {
    add(
        map + "Stage", "iit*",
        [](NodeBuilder &b) { stage(b, /*hasKey=*/true); }, kMayBlock);
    add(map + "Unstage", "ii", getFromMap<UnstageOp>, kMayBlock);
    add(map + "UnstageNoKey", "i", getFromMap<UnstageOp>, kMayBlock);
    add(map + "Peek", "ii", getFromMap<StagingPeekOp>, kMayBlock);
    add(map + "Size", "", count<StagingSizeOp>, kObservesState);
    add(map + "IncompleteSize", "", count<StagingIncompleteSizeOp>,
        kObservesState);
    add(map + "Clear", "", convertClear, kObservesState);
  }
}
