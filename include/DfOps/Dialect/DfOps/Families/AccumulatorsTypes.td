//===- AccumulatorsTypes.td - The types of accumulators -------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORSTYPES_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORSTYPES_TD

include "DfOps/Dialect/DfOps/DfOpsBase.td"
include "DfOps/Dialect/DfOps/DfOpsTypeInterfaces.td"

def DfOps_AccumulatorType : DfOps_Type<"Accumulator", "accumulator", [DfOps_HandleTypeInterface]> {
  let parameters = (ins "::mlir::Type":$valueType);
  let assemblyFormat = "`<` $valueType `>`";
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORSTYPES_TD
