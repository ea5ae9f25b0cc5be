//===- StagingTypes.td - The types of staging areas -----------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_STAGINGTYPES_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_STAGINGTYPES_TD

include "DfOps/Dialect/DfOps/DfOpsBase.td"
include "DfOps/Dialect/DfOps/DfOpsTypeInterfaces.td"

def DfOps_StagingType : DfOps_Type<"Staging", "staging", [DfOps_HandleTypeInterface]> {
  let parameters = (ins ArrayRefParameter<"::mlir::Type">:$componentTypes);
  let assemblyFormat = "`<` `[` $componentTypes `]` `>`";
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_STAGINGTYPES_TD
