//===- StagingTypes.td - The types of staging areas -----------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_STAGINGTYPES_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_STAGINGTYPES_TD

include "DfOps/Dialect/DfOps/DfOpsBase.td"
include "DfOps/Dialect/DfOps/DfOpsTypeInterfaces.td"

def DfOps_StagingType : DfOps_Type<"Staging", "staging", [DfOps_HandleTypeInterface]> {
  let summary = "staging area handle";
  let description = [{
    `!dfops.staging<[i64, tensor<?xf32>]>` gives the components of one element.
  }];
  let parameters = (ins ArrayRefParameter<"::mlir::Type">:$componentTypes);
  let assemblyFormat = "`<` `[` $componentTypes `]` `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    ::llvm::StringRef getKindName() const { return "staging area"; }
  }];
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_STAGINGTYPES_TD
