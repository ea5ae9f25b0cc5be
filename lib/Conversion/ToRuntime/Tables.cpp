//===- Tables.cpp - Lowering the ops on lookup tables ---------------------===//

#include "TensorCalls.h"

#include "DfOps/Dialect/DfOps/Families/Tables.h"
#include "DfOps/Runtime/Families/Tables.h"

using namespace mlir;
using namespace mlir::dfops;

static_assert(int(TableKind::Static) == DFOPS_TABLE_STATIC &&
              int(TableKind::Dense) == DFOPS_TABLE_DENSE);

static void lower(RuntimeBuilder &builder, NewTableOp op) {
  SmallVector<int64_t> words = op.getSettings();
  Value numSettings = builder.constant(int64_t(words.size()));
  words.append(encodeType(op.getType().getKeyType()));
  words.append(encodeType(op.getType().getValueType()));
  replace(op, builder
                  .call(DFOPS_RUNTIME(dfopsTableCreate), numSettings,
                        builder.constants(words), op.getType())
                  .getOutputs());
}

static void lower(RuntimeBuilder &builder, TableFindOp op) {
  replaceWithTensors(builder, op, DFOPS_RUNTIME(dfopsTableFind),
                     {op.getTable(), builder.lend(op.getKeys()),
                      builder.lend(op.getDefaults())});
}

static void lower(RuntimeBuilder &builder, TableInsertOp op) {
  builder.call(DFOPS_RUNTIME(dfopsTableInsert),
               {op.getTable(), builder.lend(op.getKeys()),
                builder.lend(op.getValues())});
  replace(op);
}

static void lower(RuntimeBuilder &builder, TableRemoveOp op) {
  builder.call(DFOPS_RUNTIME(dfopsTableRemove),
               {op.getTable(), builder.lend(op.getKeys())});
  replace(op);
}

static void lower(RuntimeBuilder &builder, TableSizeOp op) {
  Value size =
      builder.call(DFOPS_RUNTIME(dfopsTableSize), op.getTable()).getReturned();
  replace(op,
          arith::IndexCastOp::create(builder, op.getType(), size).getResult());
}

static void lower(RuntimeBuilder &builder, TableExportOp op) {
  replaceWithTensors(builder, op, DFOPS_RUNTIME(dfopsTableExport),
                     op.getTable());
}

static void lower(RuntimeBuilder &builder, TableImportOp op) {
  builder.call(DFOPS_RUNTIME(dfopsTableImport),
               {op.getTable(), builder.lend(op.getKeys()),
                builder.lend(op.getValues())});
  replace(op);
}

static void lower(RuntimeBuilder &builder, TableLoadOp op) {
  if (StringAttr fixed = op.getFolderAttr()) {
    auto constant = StringConstantOp::create(builder, op.getPath().getType(),
                                             builder.getArrayAttr(fixed));
    op.getWithinMutable().assign(constant);
    lowerValueOp(constant);
  }
  Value folder = op.getWithin();
  builder.call(DFOPS_RUNTIME(dfopsTableLoad),
               {op.getTable(), op.getPath(),
                folder ? folder : builder.null(builder.getObjectType()),
                builder.constant(int64_t(op.getKeyColumn())),
                builder.constant(int64_t(op.getValueColumn())),
                builder.constant(op.getDelimiter().front()),
                builder.constant(int64_t(op.getNumLines().value_or(-1))),
                builder.constant(int64_t(op.getOffset()))});
  replace(op);
}

bool dfops::lowerTableOp(Operation *op) {
  return lowerIfOneOf<NewTableOp, TableFindOp, TableInsertOp, TableRemoveOp,
                      TableSizeOp, TableExportOp, TableImportOp, TableLoadOp>(
      op, [](RuntimeBuilder &builder, auto typed) { lower(builder, typed); });
}
