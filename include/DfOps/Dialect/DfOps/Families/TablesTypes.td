//===- TablesTypes.td - The types of lookup tables ------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_TABLESTYPES_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_TABLESTYPES_TD

include "DfOps/Dialect/DfOps/DfOpsBase.td"
include "DfOps/Dialect/DfOps/DfOpsTypeInterfaces.td"

def DfOps_TableType : DfOps_Type<"Table", "table", [DfOps_HandleTypeInterface]> {
  let summary = "table handle";
  let description = [{
    `!dfops.table<mutable, !dfops.string, tensor<4xf32>>` gives the kind, and
    the types of one key and one value. The kind is `static`, `mutable` or
    `dense`. A key is an `i32`, an `i64`, a string or a vector of one of those.
    Both shapes are static, with at most 2^28 elements.
  }];
  let parameters = (ins "::mlir::dfops::TableKind":$kind, "::mlir::Type":$keyType,
                        "::mlir::Type":$valueType);
  let assemblyFormat = "`<` custom<TableKind>($kind) `,` $keyType `,` $valueType `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    bool isStatic() const { return getKind() == TableKind::Static; }
    bool isDense() const { return getKind() == TableKind::Dense; }
    /// The type of the values of such keys; null if no keys have that shape.
    Type getValuesType(Type keysType) const;
    /// Why a column of a text file cannot give a key or value, or null.
    static const char *findColumnProblem(int64_t column, Type cellType);
  }];
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_TABLESTYPES_TD
