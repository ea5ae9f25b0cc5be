//===- Tables.cpp - Lookup tables -----------------------------------------===//

#include "DfOps/Dialect/DfOps/Families/Tables.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

static constexpr StringLiteral kKinds[] = {"static", "mutable", "dense"};
static constexpr int64_t kWholeLine = -2, kLineNumber = -1;
static constexpr int64_t kDefaultBuckets = 8;
static constexpr float kDefaultLoadFactor = 0.8F;

static ParseResult parseTableKind(AsmParser &parser, TableKind &kind) {
  for (auto [i, name] : llvm::enumerate(kKinds)) {
    kind = TableKind(i);
    if (succeeded(parser.parseOptionalKeyword(name)))
      return success();
  }
  return parser.emitError(parser.getCurrentLocation(),
                          "expected 'static', 'mutable' or 'dense'");
}

static void printTableKind(AsmPrinter &printer, TableKind kind) {
  printer << kKinds[size_t(kind)];
}

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/Families/TablesTypes.cpp.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Tables.cpp.inc"

void DfOpsDialect::registerTables() {
  addTypesWithSyntax<
#define GET_TYPEDEF_LIST
#include "DfOps/Dialect/DfOps/Families/TablesTypes.cpp.inc"
      >({generatedTypeParser, generatedTypePrinter});
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/Families/Tables.cpp.inc"
      >();
}

static bool isCell(Type type) {
  constexpr int64_t kMostElements = 1 << 28;
  if (!isValueType(type) || !asTensorType(type).hasStaticShape())
    return false;
  int64_t count = 1;
  return llvm::all_of(asTensorType(type).getShape(), [&](int64_t dim) {
    return dim <= kMostElements && (count *= dim) <= kMostElements;
  });
}

LogicalResult TableType::verify(function_ref<InFlightDiagnostic()> emitError,
                                TableKind, Type keyType, Type valueType) {
  Type element = getElementTypeOrSelf(keyType);
  if (!isCell(keyType) || asTensorType(keyType).getRank() > 1 ||
      asTensorType(keyType).getNumElements() == 0 ||
      !(element.isSignlessInteger(32) || element.isSignlessInteger(64) ||
        isa<StringType>(element)))
    return emitError() << "a table's key is an i32, an i64, a !dfops.string or "
                          "a vector of them with a static size, not "
                       << keyType;
  if (!isCell(valueType))
    return emitError() << "a table's value needs a static shape of at most "
                          "2^28 numbers or strings, unlike "
                       << valueType;
  return success();
}

Type TableType::getValuesType(Type keysType) const {
  TensorType keys = asTensorType(keysType),
             value = asTensorType(getValueType());
  if (!keys.hasRank())
    return UnrankedTensorType::get(value.getElementType());
  ArrayRef<int64_t> key = asTensorType(getKeyType()).getShape();
  if (failed(verifyCompatibleShape(keys.getShape().take_back(key.size()), key)))
    return nullptr;
  SmallVector<int64_t> shape(keys.getShape().drop_back(key.size()));
  if (shape.empty())
    return getValueType();
  llvm::append_range(shape, value.getShape());
  return value.clone(shape);
}

const char *TableType::findColumnProblem(int64_t column, Type cellType) {
  Type element = getElementTypeOrSelf(cellType);
  if (column < kWholeLine)
    return "a column is -2 (the line), -1 (its number) or more";
  if (!hasRankZero(cellType) || element.isInteger(1))
    return "a file gives only single numbers and strings";
  if (column == kLineNumber && !element.isSignlessInteger(64))
    return "a line's number is an i64";
  if (column == kWholeLine && isa<FloatType>(element))
    return "a whole line is a string or an integer";
  return nullptr;
}

const char *dfops::findDenseTableProblem(ArrayAttr emptyKey,
                                         ArrayAttr deletedKey,
                                         int64_t numBuckets,
                                         float maxLoadFactor) {
  if (emptyKey == deletedKey)
    return "the empty and the deleted key cannot be equal";
  if (numBuckets < 4 || !llvm::isPowerOf2_64(numBuckets))
    return "the number of buckets must be a power of two, from 4 on";
  return maxLoadFactor > 0 && maxLoadFactor < 1
             ? nullptr
             : "the load factor must be between 0 and 1";
}

template <typename Op>
static float getLoadFactor(Op op) {
  return op.getMaxLoadFactor()
      .value_or(APFloat(kDefaultLoadFactor))
      .convertToFloat();
}

static bool spellsKey(ArrayAttr elements, TensorType key) {
  return elements && int64_t(elements.size()) == key.getNumElements() &&
         llvm::all_of(elements, [&](Attribute element) {
           if (holdsStrings(key))
             return isa<StringAttr>(element);
           auto number = dyn_cast<IntegerAttr>(element);
           return number && number.getType().isSignlessInteger(64) &&
                  number.getValue().isSignedIntN(key.getElementTypeBitWidth());
         });
}

template <typename Op>
static LogicalResult verifySettings(Op op) {
  ArrayAttr empty = op.getEmptyKeyAttr(), deleted = op.getDeletedKeyAttr();
  if (!op.getType().isDense()) {
    if (empty || deleted || op.getNumBuckets() || op.getMaxLoadFactor())
      return op.emitOpError("has attributes that only a dense table takes");
    return success();
  }
  TensorType key = asTensorType(op.getType().getKeyType());
  if (!spellsKey(empty, key) || !spellsKey(deleted, key))
    return op.emitOpError() << "needs an 'empty_key' and a 'deleted_key', each "
                               "a list of the elements of one "
                            << op.getType().getKeyType();
  if (const char *problem = findDenseTableProblem(
          empty, deleted, op.getNumBuckets().value_or(kDefaultBuckets),
          getLoadFactor(op)))
    return op.emitOpError("is invalid: ") << problem;
  return success();
}

/// As `DfOps/Runtime/Families/Tables.h` describes them.
template <typename Op>
static SmallVector<int64_t> encodeSettings(Op op) {
  SmallVector<int64_t> settings = {int64_t(op.getType().getKind())};
  if (!op.getType().isDense())
    return settings;
  settings.push_back(op.getNumBuckets().value_or(kDefaultBuckets));
  settings.push_back(llvm::bit_cast<uint32_t>(getLoadFactor(op)));
  for (ArrayAttr key : {op.getEmptyKeyAttr(), op.getDeletedKeyAttr()}) {
    for (Attribute element : key) {
      auto text = dyn_cast<StringAttr>(element);
      settings.push_back(text ? int64_t(text.size())
                              : cast<IntegerAttr>(element).getInt());
      if (text)
        llvm::append_range(settings, text.getValue().bytes());
    }
  }
  return settings;
}

LogicalResult TableOp::verify() { return verifySettings(*this); }
LogicalResult NewTableOp::verify() { return verifySettings(*this); }
SmallVector<int64_t> TableOp::getSettings() { return encodeSettings(*this); }
SmallVector<int64_t> NewTableOp::getSettings() { return encodeSettings(*this); }

static bool mayBe(Value value, Type type) {
  return getElementTypeOrSelf(value) == getElementTypeOrSelf(type) &&
         succeeded(verifyCompatibleShape(asTensorType(value.getType()),
                                         asTensorType(type)));
}

static LogicalResult require(Operation *op, StringRef what, Value value,
                             Type type) {
  if (mayBe(value, type))
    return success();
  return op->emitOpError() << "needs " << what << " of type " << type
                           << ", not " << value.getType();
}

static LogicalResult verifyKeys(Operation *op, TableType table, Value keys) {
  if (getElementTypeOrSelf(keys) == getElementTypeOrSelf(table.getKeyType()) &&
      table.getValuesType(keys.getType()))
    return success();
  return op->emitOpError() << "needs one " << table.getKeyType()
                           << " or a tensor of them as keys, not "
                           << keys.getType();
}

template <typename Op>
static LogicalResult verifyEntries(Op op) {
  TableType table = op.getTable().getType();
  if (failed(verifyKeys(op, table, op.getKeys())))
    return failure();
  return require(op, "values", op.getValues(),
                 table.getValuesType(op.getKeys().getType()));
}

static LogicalResult verifyMayChange(Operation *op, TableType table) {
  return table.isStatic() ? op->emitOpError("cannot change a static table")
                          : success();
}

static Type getExportedType(TableType table, Type cell) {
  TensorType type = asTensorType(cell);
  return table.isDense() ? TensorType(type.clone(
                               {ShapedType::kDynamic, type.getNumElements()}))
                         : getBatchType(cell);
}

LogicalResult TableFindOp::inferReturnTypes(MLIRContext *,
                                            std::optional<Location> loc,
                                            Adaptor adaptor,
                                            SmallVectorImpl<Type> &types) {
  auto table = dyn_cast<TableType>(adaptor.getTable().getType());
  Type keys = adaptor.getKeys().getType();
  if (!table || !isValueType(keys) ||
      !types.emplace_back(table.getValuesType(keys)))
    return emitOptionalError(
        loc,
        "'dfops.table_find' takes a table, and keys that end in its shape");
  return success();
}

LogicalResult TableFindOp::verify() {
  TableType table = getTable().getType();
  if (failed(verifyKeys(*this, table, getKeys())))
    return failure();
  return mayBe(getDefaults(), table.getValueType())
             ? success()
             : require(*this, "one value, or defaults", getDefaults(),
                       getType());
}

LogicalResult TableInsertOp::verify() {
  return success(succeeded(verifyMayChange(*this, getTable().getType())) &&
                 succeeded(verifyEntries(*this)));
}

LogicalResult TableRemoveOp::verify() {
  TableType table = getTable().getType();
  return success(succeeded(verifyMayChange(*this, table)) &&
                 succeeded(verifyKeys(*this, table, getKeys())));
}

LogicalResult TableExportOp::inferReturnTypes(MLIRContext *,
                                              std::optional<Location> loc,
                                              Adaptor adaptor,
                                              SmallVectorImpl<Type> &types) {
  auto table = dyn_cast<TableType>(adaptor.getTable().getType());
  if (!table)
    return emitOptionalError(loc, "'dfops.table_export' takes a table");
  types.append({getExportedType(table, table.getKeyType()),
                getExportedType(table, table.getValueType())});
  return success();
}

LogicalResult TableImportOp::verify() {
  TableType table = getTable().getType();
  if (!table.isDense())
    return verifyEntries(*this);
  return success(
      succeeded(require(*this, "keys", getKeys(),
                        getExportedType(table, table.getKeyType()))) &&
      succeeded(require(*this, "values", getValues(),
                        getExportedType(table, table.getValueType()))));
}

LogicalResult TableLoadOp::verify() {
  TableType table = getTable().getType();
  if (!table.isStatic())
    return emitOpError("fills only a static table");
  if (getDelimiter().size() != 1)
    return emitOpError("needs a 'delimiter' of one byte");
  if (getFolder() && getWithin())
    return emitOpError("has both 'folder' and a run-time folder");
  if (getFolder() == "")
    return emitOpError("needs a 'folder' that is not empty, or none");
  for (auto [column, type] : {std::pair(getKeyColumn(), table.getKeyType()),
                              {getValueColumn(), table.getValueType()}})
    if (const char *problem =
            TableType::findColumnProblem(int64_t(column), type))
      return emitOpError("cannot read ") << type << ": " << problem;
  return success();
}
