//===- Tables.cpp - Lookup tables -----------------------------------------===//

#include "Handles.h"
#include "OpInfo.h"

#include "DfOps/Dialect/DfOps/Families/Tables.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

/// The elements of a key that is a constant, or null.
static ArrayAttr getConstantKey(NodeBuilder &b, Value key) {
  if (auto strings = key.getDefiningOp<StringConstantOp>())
    return strings.getValues();
  std::optional<Dims> items =
      holdsStrings(key.getType()) ? std::nullopt : b.getIndices(key);
  std::optional<SmallVector<int64_t>> numbers =
      items ? getConstantIntValues(getAsOpFoldResult(*items)) : std::nullopt;
  return numbers ? b.getI64ArrayAttr(*numbers) : nullptr;
}

namespace {

/// What a node that makes a table says of it.
struct Declaration {
  void readDense(NodeBuilder &b);
  template <typename Op>
  void applyTo(Op op) const {
    if (!emptyKey)
      return;
    op.setEmptyKeyAttr(emptyKey);
    op.setDeletedKeyAttr(deletedKey);
    op.setNumBuckets(numBuckets);
    op.setMaxLoadFactor(APFloat(maxLoadFactor));
  }

  Type key, value;
  ArrayAttr emptyKey = nullptr, deletedKey = nullptr;
  int64_t numBuckets = 0;
  float maxLoadFactor = 0;
  /// Why TensorFlow's kernel fails.
  const char *problem = nullptr;
};

} // namespace

void Declaration::readDense(NodeBuilder &b) {
  numBuckets = b.getInt("initial_num_buckets");
  maxLoadFactor = b.getAttr("max_load_factor").f();
  TensorType given = asTensorType(b.input(0).getType());
  if (given.hasRank() && given.getRank() > 1) {
    problem = "the empty key must be a scalar or a vector";
    return;
  }
  emptyKey = getConstantKey(b, b.input(0));
  deletedKey = getConstantKey(b, b.input(1));
  if (!emptyKey || !deletedKey)
    return void(b.refuse() << "needs an empty and a deleted key that are "
                              "constants of at most 254 elements");
  problem = b.input(0).getType() != b.input(1).getType()
                ? "the empty and the deleted key must have the same shape"
                : findDenseTableProblem(emptyKey, deletedKey, numBuckets,
                                        maxLoadFactor);
  if (!problem)
    key = b.input(0).getType();
}

/// TensorFlow's loader makes a model's anonymous table once, not at each call.
static bool isOfModel(NodeBuilder &b) {
  return !b.file.folder.empty() && b.node.name == b.node.def->name();
}

static void convertTable(NodeBuilder &b, TableKind kind) {
  Declaration table{b.getDType("key_dtype"), b.getDType("value_dtype")};
  if (!table.key.isSignlessInteger(32) && !table.key.isSignlessInteger(64) &&
      !isa<StringType>(table.key))
    return void(b.refuse() << "cannot have " << getDTypeName(toDType(table.key))
                           << " as its attribute 'key_dtype'");
  // TensorFlow has no kernel for these in any kind of table.
  if (table.key.isSignlessInteger(32) &&
      (table.value.isInteger(64) || table.value.isInteger(1)))
    return void(b.refuse() << "cannot map DT_INT32 to "
                           << getDTypeName(toDType(table.value))
                           << "; use keys of DT_INT64");
  if (kind == TableKind::Dense)
    table.readDense(b);
  if (findAttrDef(*b.node.signature, "value_shape")) {
    table.value = getValueType(b.getAttr("value_shape").shape(), table.value);
    if (hasRankZero(table.value) ? kind != TableKind::Dense
                                 : asTensorType(table.value).hasRank() &&
                                       asTensorType(table.value).getRank() > 1)
      table.problem = "a value must be a vector";
  }
  auto type = TableType::getChecked([&] { return b.refuse(); }, b.getContext(),
                                    kind, table.key, table.value);
  if (b.isRefused())
    return;
  if (!findAttrDef(*b.node.signature, "shared_name")) {
    if (table.problem)
      return b.setResult(b.fail(table.problem, type));
    auto create = [&]<typename Op>(typename Op::Properties properties) {
      auto op = Op::create(b, TypeRange(type), ValueRange(), properties);
      table.applyTo(op);
      b.setResult(op);
    };
    if (!isOfModel(b))
      return create.operator()<NewTableOp>({});
    TableOp::Properties named = {};
    named.shared_name = b.getStringAttr(b.file.resources.getName(b.node));
    return create.operator()<TableOp>(named);
  }
  // `ResourceNames` honours it.
  b.markRead("use_node_name_sharing");
  auto handle = createHandle<TableOp>(b, type);
  table.applyTo(handle);
  if (table.problem) {
    b.setResult(b.fail(table.problem, type));
    handle.erase();
  }
}

static TableType getTable(NodeBuilder &b) {
  return cast<TableType>(b.input(0).getType());
}

/// Hides the shape from the op's verifier, for the runtime to judge.
static Value getBatch(NodeBuilder &b, size_t position, Type cell) {
  Type element = getElementType(b.input(position));
  if (element != getElementTypeOrSelf(cell))
    b.refuse() << "has " << getDTypeName(toDType(element)) << " as input "
               << position << ", but its table has "
               << getDTypeName(toDType(getElementTypeOrSelf(cell)));
  return b.convert(b.input(position), UnrankedTensorType::get(element));
}
static Value getKeys(NodeBuilder &b) {
  return getBatch(b, 1, getTable(b).getKeyType());
}
static Value getValues(NodeBuilder &b) {
  return getBatch(b, 2, getTable(b).getValueType());
}

static void convertFind(NodeBuilder &b) {
  Value keys = getKeys(b), defaults = getValues(b);
  if (getTable(b).getValuesType(b.input(1).getType()))
    keys = b.input(1);
  b.setResult(TableFindOp::create(b, b.input(0), keys, defaults));
}

static bool requireMutable(NodeBuilder &b) {
  if (getTable(b).isStatic())
    RaiseOp::create(b, TypeRange(), ErrorCode::Unimplemented,
                    "a static table cannot be changed");
  return !getTable(b).isStatic();
}

static void convertInsert(NodeBuilder &b) {
  Value keys = getKeys(b), values = getValues(b);
  if (requireMutable(b))
    TableInsertOp::create(b, b.input(0), keys, values);
}

static void convertRemove(NodeBuilder &b) {
  Value keys = getKeys(b);
  if (requireMutable(b))
    TableRemoveOp::create(b, b.input(0), keys);
}

static void convertImport(NodeBuilder &b) {
  Value keys = getKeys(b);
  TableImportOp::create(b, b.input(0), keys, getValues(b));
}

static const char *findKindProblem(NodeBuilder &b) {
  return getTable(b).isStatic() ? nullptr
                                : "only a static table can be initialized";
}

static void convertInitialize(NodeBuilder &b) {
  if (const char *problem = findKindProblem(b))
    b.require(b.number(0, b.getI1Type()), problem);
  for (size_t i : {1, 2})
    b.inputs[i] = b.withRank(b.input(i), 1);
  convertImport(b);
}

static void convertLoad(NodeBuilder &b) {
  int64_t keyColumn = b.getInt("key_index"),
          valueColumn = b.getInt("value_index"),
          numLines = b.getInt("vocab_size"), offset = b.getInt("offset");
  StringRef delimiter = b.getString("delimiter"), folder = b.file.folder;
  TableType table = getTable(b);
  for (const char *problem :
       {delimiter.size() == 1 ? nullptr : "the delimiter must be one byte",
        findKindProblem(b),
        TableType::findColumnProblem(keyColumn, table.getKeyType()),
        TableType::findColumnProblem(valueColumn, table.getValueType())})
    if (problem)
      return b.require(b.number(0, b.getI1Type()), problem);
  TableLoadOp::create(b, b.input(0), b.withRank(b.input(1), 0), Value(),
                      uint64_t(keyColumn), uint64_t(valueColumn), delimiter,
                      numLines < 0 ? IntegerAttr()
                                   : b.getI64IntegerAttr(numLines),
                      uint64_t(offset),
                      folder.empty() ? StringAttr() : b.getStringAttr(folder));
}

void graph::addTableOps(OpTable &table) {
  auto declare = [](StringRef signature, TableKind kind) {
    return OpInfo{signature, [=](NodeBuilder &b) { convertTable(b, kind); }};
  };
  // An op of version 1 differs only in the dtype of its handle.
  auto addBoth = [&](const std::string &name, const OpInfo &info) {
    table[name] = table[name + "V2"] = info;
  };
  for (auto [name, kind] : {std::pair{"HashTable", TableKind::Static},
                            {"MutableHashTable", TableKind::Mutable},
                            {"MutableHashTableOfTensors", TableKind::Mutable}})
    addBoth(name, table[std::string("Anonymous") + name] = declare("", kind));
  table["MutableDenseHashTableV2"] = table["AnonymousMutableDenseHashTable"] =
      declare("TT", TableKind::Dense);

  addBoth("InitializeTable", {"htt", convertInitialize});
  addBoth("InitializeTableFromTextFile", {"ht", convertLoad});
  addBoth("LookupTableFind", {"htt", convertFind, kAnyDType, kObservesState});
  addBoth("LookupTableInsert", {"htt", convertInsert});
  addBoth("LookupTableImport", {"htt", convertImport});
  table["LookupTableRemoveV2"] = {"ht", convertRemove};
  addBoth("LookupTableSize",
          {"h",
           [](NodeBuilder &b) {
             b.setResult(b.castScalar(TableSizeOp::create(b, b.input(0)),
                                      b.getI64Type()));
           },
           kAnyDType, kObservesState});
  addBoth("LookupTableExport",
          {"h",
           [](NodeBuilder &b) {
             b.results = TableExportOp::create(b, b.input(0)).getResults();
           },
           kAnyDType, kObservesState});
}
