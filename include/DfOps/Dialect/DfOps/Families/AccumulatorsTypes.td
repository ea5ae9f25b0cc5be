//===- AccumulatorsTypes.td - The types of accumulators -------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORSTYPES_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORSTYPES_TD

include "DfOps/Dialect/DfOps/DfOpsBase.td"
include "DfOps/Dialect/DfOps/DfOpsTypeInterfaces.td"

def DfOps_AccumulatorType : DfOps_Type<"Accumulator", "accumulator", [DfOps_HandleTypeInterface]> {
  let summary = "accumulator handle";
  let description = [{
    `!dfops.accumulator<tensor<8xf32>>` adds up floats or tensors of them.
    `!dfops.accumulator<sparse tensor<1000x8xf32>>` adds up some rows of such a
    tensor.
  }];
  let parameters = (ins "::mlir::Type":$valueType, "bool":$sparse);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    /// The type of a value, or of any number of rows.
    ::mlir::Type getAddedType() const;
  }];
}

class DfOps_AccumulatorOfKind<string negation, string summary> : Type<And<[
    DfOps_AccumulatorType.predicate,
    CPred<negation # "::llvm::cast<::mlir::dfops::AccumulatorType>($_self).getSparse()">]>,
    summary, "::mlir::dfops::AccumulatorType">;
def DfOps_DenseAccumulator : DfOps_AccumulatorOfKind<"!", "dense accumulator">;
def DfOps_SparseAccumulator : DfOps_AccumulatorOfKind<"", "sparse accumulator">;

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORSTYPES_TD
