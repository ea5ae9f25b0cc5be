//===- ListsTypes.td - The types of lists of tensors ----------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_LISTSTYPES_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_LISTSTYPES_TD

include "DfOps/Dialect/DfOps/DfOpsBase.td"
include "DfOps/Dialect/DfOps/DfOpsTypeInterfaces.td"

def DfOps_ListType : DfOps_Type<"List", "list"> {
  let parameters = (ins "::mlir::Type":$elementType);
  let assemblyFormat = "`<` $elementType `>`";
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_LISTSTYPES_TD
