//===- TablesTypes.td - The types of lookup tables ------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_TABLESTYPES_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_TABLESTYPES_TD

include "DfOps/Dialect/DfOps/DfOpsBase.td"
include "DfOps/Dialect/DfOps/DfOpsTypeInterfaces.td"

def DfOps_TableType : DfOps_Type<"Table", "table", [DfOps_HandleTypeInterface]> {
  let parameters = (ins "::mlir::Type":$keyType, "::mlir::Type":$valueType);
  let assemblyFormat = "`<` $keyType `,` $valueType `>`";
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_TABLESTYPES_TD
