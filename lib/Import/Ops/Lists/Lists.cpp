//===- Lists.cpp - TensorLists and optionals ------------------------------===//
//
// A list's type has the shape that its maker declares, and a read adds the
// shape that the reader declares. An optional is a list of one item or none.
//
//===----------------------------------------------------------------------===//

#include "Lists.h"

#include "Items.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

/// A loop that wraps a list in another would widen its type for ever.
static constexpr int kDeepestNesting = 8;

/// That of a variant of which nothing is known.
static Type getVariantType(NodeBuilder &b) {
  return ListType::get(b.getNoneType());
}

/// The least that a dtype says of an item.
static Type getVagueType(NodeBuilder &b, int dtype, StringRef attr) {
  if (dtype == tf::DT_VARIANT)
    return getVariantType(b);
  return UnrankedTensorType::get(b.convertDType(dtype, attr));
}

static Type getVagueType(NodeBuilder &b) {
  return getVagueType(b, b.getAttr("element_dtype").type(), "element_dtype");
}

/// For the ops that need tensors as items.
static Type getVagueTensor(NodeBuilder &b) {
  return UnrankedTensorType::get(b.getDType("element_dtype"));
}

static Type getDeclaredType(NodeBuilder &b, Value shape, Type vague) {
  return isa<ListType>(vague)
             ? vague
             : describeItems(b, shape, getElementTypeOrSelf(vague));
}

static Value getList(NodeBuilder &b, size_t position = 0) {
  Value list = b.input(position);
  if (isa<ListType>(list.getType()))
    return list;
  b.refuse() << "needs a list as input " << position << ", not "
             << list.getType();
  return b.fail("", getVariantType(b));
}

/// The first input as a list of items like `item`. If its type has others, the
/// op fails when it finds that they are so.
static Value getListOf(NodeBuilder &b, Type item) {
  Value list = getList(b);
  Type own = getItemType(list.getType());
  if (isa<ListType>(item))
    return isa<ListType>(own)
               ? list
               : b.convert(list, ListType::get(getVariantType(b)));
  Type element = getElementTypeOrSelf(item);
  if (getElementTypeOrSelf(own) == element)
    return list;
  return b.convert(list, ListType::get(UnrankedTensorType::get(element)));
}

static Value getItem(NodeBuilder &b, size_t position) {
  Value item = b.input(position);
  int depth = 0;
  for (Type type = item.getType(); isa<ListType>(type);
       type = getItemType(type))
    ++depth;
  if (depth == 0 && !isValueType(item.getType()))
    b.refuse() << "cannot put a " << getKindName(item.getType())
               << " in a list";
  else if (depth > kDeepestNesting)
    b.refuse() << "nests lists more than " << kDeepestNesting << " deep";
  return b.isRefused() ? b.number(0, b.getI32Type()) : item;
}

/// The first input and the item at `position`, with types that agree.
static std::pair<Value, Value> getListAndItem(NodeBuilder &b, size_t position) {
  Value item = getItem(b, position), list = getListOf(b, item.getType());
  if (isa<ListType>(item.getType()))
    list = b.convert(list,
                     joinTypes(list.getType(), ListType::get(item.getType())));
  return {list, b.convert(item, getItemType(list.getType()))};
}

static Value narrowItem(NodeBuilder &b, Value item, Value shape) {
  if (isa<ListType>(item.getType()))
    return item;
  return narrow(b, item, describeItems(b, shape, getElementType(item)));
}

static Value makeList(NodeBuilder &b, Type vague, Value shape, Value size,
                      Value limit = nullptr) {
  return ListNewOp::create(b, ListType::get(getDeclaredType(b, shape, vague)),
                           size, shape, limit);
}

static Value getSize(NodeBuilder &b, Value list) {
  return ListSizeOp::create(b, list);
}

static Value toVector(NodeBuilder &b, Value indices) {
  return hasRank(indices) && getRank(indices) == 1 ? indices
                                                   : b.flatten(indices);
}

/// The ops that join or cut items fail on scalars, but only when they run.
static Value withAxes(NodeBuilder &b, Value list) {
  Type item = getItemType(list.getType());
  if (!hasRankZero(item))
    return list;
  return b.convert(list, ListType::get(UnrankedTensorType::get(item)));
}

static void convertElementShape(NodeBuilder &b) {
  Value list = getList(b), shape = ListShapeOp::create(b, list);
  Type element = b.getDType("shape_type");
  if (!hasRank(shape))
    return b.setResult(b.map(shape, element, [&](ValueRange size) {
      return b.castScalar(size[0], element);
    }));
  Values sizes;
  for (auto [axis, dim] :
       llvm::enumerate(asTensorType(getItemType(list.getType())).getShape()))
    sizes.push_back(b.castScalar(ShapedType::isDynamic(dim)
                                     ? b.extract(shape, b.index(int64_t(axis)))
                                     : b.index(dim),
                                 element));
  b.setResult(b.makeVector(sizes, element));
}

static void convertGetItem(NodeBuilder &b) {
  Value list = getListOf(b, getVagueType(b));
  // It takes an index of any rank, unlike the others.
  Value index = b.toIndex(b.reshape(b.input(1), {}));
  b.setResult(
      narrowItem(b, ListGetOp::create(b, list, index, b.input(2)), b.input(2)));
}

static void convertSetItem(NodeBuilder &b) {
  auto [list, item] = getListAndItem(b, 2);
  b.setResult(ListSetOp::create(b, list, toCount(b, b.input(1)), item,
                                b.getBool("resize_if_index_out_of_bounds")));
}

static void convertPushBack(NodeBuilder &b) {
  auto [list, item] = getListAndItem(b, 1);
  b.setResult(ListPushOp::create(b, list, item));
}

static void convertPopBack(NodeBuilder &b) {
  auto pop = ListPopOp::create(b, getListOf(b, getVagueType(b)), b.input(1));
  b.results = {pop.getUpdated(), narrowItem(b, pop.getItem(), b.input(1))};
}

static void gather(NodeBuilder &b, Value list, Value indices, Value count,
                   Value shape) {
  Value batch = ListGatherOp::create(b, list, indices, shape);
  b.setResult(narrowBatch(b, batch, count,
                          describeItems(b, shape, getElementType(batch))));
}

static void convertStack(NodeBuilder &b) {
  Value list = getListOf(b, getVagueTensor(b));
  int64_t count = b.getInt("num_elements");
  if (count != -1)
    b.require(b.equal(getSize(b, list), count),
              "the list does not have " + Twine(count) + " items");
  gather(b, list, nullptr, b.index(count), b.input(1));
}

static void convertGather(NodeBuilder &b) {
  Value list = getListOf(b, getVagueTensor(b)),
        indices = toVector(b, b.input(1));
  gather(b, list, indices, b.getLength(indices), b.input(2));
}

static Value scatterIntoNew(NodeBuilder &b, Value indices, Value shape,
                            Value size) {
  return ListScatterOp::create(b,
                               makeList(b, b.input(0).getType(), shape, size),
                               indices, toTensor(b, b.input(0)));
}

static void convertScatter(NodeBuilder &b) {
  Value size = b.inputs.size() > 3 ? toCount(b, b.input(3)) : b.index(-1);
  Value isOpen = b.equal(size, -1);
  Value list = scatterIntoNew(b, toVector(b, b.input(1)), b.input(2),
                              b.select(isOpen, b.index(0), size));
  b.require(b.either(isOpen, b.equal(getSize(b, list), size)),
            "an index is not below 'num_elements'");
  b.setResult(list);
}

static void concat(NodeBuilder &b, Value shape, Value unsetLengths) {
  Value list = withAxes(b, getListOf(b, getVagueTensor(b)));
  auto op = ListConcatOp::create(b, list, shape, unsetLengths);
  Type hint = describeItems(b, shape, getElementType(op.getJoined()));
  b.results = {hasRankZero(hint)
                   ? op.getJoined()
                   : narrow(b, op.getJoined(), getConcatType(hint)),
               op.getLengths()};
}

static void convertFirstConcat(NodeBuilder &b) {
  Type declared =
      getValueType(b.getAttr("element_shape").shape(), b.getI32Type());
  concat(b, spellShape(b, getConcatType(declared)), nullptr);
}

static void convertSplit(NodeBuilder &b) {
  Value list = makeList(b, b.input(0).getType(), b.input(1), b.index(0));
  b.setResult(ListSplitOp::create(b, withAxes(b, list), toTensor(b, b.input(0)),
                                  toTensor(b, b.input(2))));
}

static void convertAddN(NodeBuilder &b) {
  Value sum = getList(b);
  for (size_t i = 1; i < b.inputs.size(); ++i) {
    Value term = getList(b, i);
    // The sum's items fit both shapes, or else it fails.
    Type own = getItemType(sum.getType()), other = getItemType(term.getType());
    Type type = isValueType(own) && isValueType(other)
                    ? ListType::get(refineType(own, other))
                    : joinTypes(sum.getType(), term.getType());
    sum = ListAddOp::create(b, b.convert(sum, type), b.convert(term, type));
  }
  b.setResult(sum);
}

static void convertZerosLike(NodeBuilder &b) {
  b.setResult(ListZerosLikeOp::create(b, getList(b)));
}

/// To TensorFlow, a list is a scalar.
static void convertShape(NodeBuilder &b) {
  b.setResult(b.makeVector({}, b.getDType("out_type")));
}

static void convertOptionalFromValue(NodeBuilder &b) {
  if (b.inputs.size() != 1)
    return void(b.refuse() << "supports only one component");
  Value item = getItem(b, 0);
  Value none = ListNewOp::create(b, ListType::get(item.getType()), b.index(0),
                                 Value(), Value());
  b.setResult(ListPushOp::create(b, none, item));
}

static void convertOptionalGetValue(NodeBuilder &b) {
  const auto &dtypes = b.getList("output_types").type();
  if (dtypes.size() != 1)
    return void(b.refuse() << "supports only one component");
  Value list = getListOf(b, getVagueType(b, dtypes[0], "output_types"));
  b.require(b.equal(getSize(b, list), 1), "the optional has no value");
  b.setResult(ListGetOp::create(b, list, b.index(0), Value()));
}

void graph::addListOps(OpTable &table) {
  table["EmptyTensorList"] = {"ii", [](NodeBuilder &b) {
                                b.setResult(makeList(b, getVagueType(b),
                                                     b.input(0), b.index(0),
                                                     toCount(b, b.input(1))));
                              }};
  table["TensorListReserve"] = {"ii", [](NodeBuilder &b) {
                                  b.setResult(makeList(b, getVagueType(b),
                                                       b.input(0),
                                                       toCount(b, b.input(1))));
                                }};
  table["TensorListFromTensor"] = {
      "Ti", [](NodeBuilder &b) {
        b.setResult(scatterIntoNew(b, nullptr, b.input(1), b.index(0)));
      }};
  table["TensorListScatter"] = {"Tii", convertScatter};
  table["TensorListScatterV2"] = {"Tiii", convertScatter};
  table["TensorListScatterIntoExistingList"] = {
      "aTi", [](NodeBuilder &b) {
        Value list = getListOf(b, b.input(1).getType()),
              indices = toTensor(b, b.input(2));
        b.setResult(
            ListScatterOp::create(b, list, indices, toTensor(b, b.input(1))));
      }};
  table["TensorListSplit"] = {"Tii", convertSplit};
  table["TensorListLength"] = {
      "a", [](NodeBuilder &b) {
        b.setResult(b.castScalar(getSize(b, getList(b)), b.getI32Type()));
      }};
  table["TensorListElementShape"] = {"a", convertElementShape};
  table["TensorListResize"] = {
      "ai", [](NodeBuilder &b) {
        Value list = getList(b);
        b.setResult(ListResizeOp::create(b, list, toCount(b, b.input(1))));
      }};
  table["TensorListGetItem"] = {"aii", convertGetItem};
  table["TensorListSetItem"] = {"aia", convertSetItem};
  table["TensorListPushBack"] = {"aa", convertPushBack};
  table["TensorListPopBack"] = {"ai", convertPopBack};
  table["TensorListStack"] = {"ai", convertStack};
  table["TensorListGather"] = {"aii", convertGather};
  table["TensorListConcat"] = {"a", convertFirstConcat};
  table["TensorListConcatV2"] = {
      "aii",
      [](NodeBuilder &b) { concat(b, b.input(1), toTensor(b, b.input(2))); }};

  table["OptionalNone"] = {"", [](NodeBuilder &b) {
                             b.setResult(ListNewOp::create(b, getVariantType(b),
                                                           b.index(0), Value(),
                                                           Value()));
                           }};
  table["OptionalFromValue"] = {"a*", convertOptionalFromValue};
  table["OptionalGetValue"] = {"a", convertOptionalGetValue};
  table["OptionalHasValue"] = {
      "a",
      [](NodeBuilder &b) { b.setResult(b.equal(getSize(b, getList(b)), 1)); }};
}

const OpInfo *graph::findListOverload(const NodeBuilder &node) {
  static const OpTable overloads = {{"AddN", {"aa*", convertAddN}},
                                    {"ZerosLike", {"a", convertZerosLike}},
                                    {"Shape", {"a", convertShape}}};
  if (node.inputs.empty() || !isa<ListType>(node.input(0).getType()))
    return nullptr;
  auto entry = overloads.find(node.node.getOp());
  return entry == overloads.end() ? nullptr : &entry->second;
}
