//===- Slices.td - Writing parts of a variable ----------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_SLICES_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_SLICES_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

class DfOps_SliceOp<string mnemonic, list<Trait> traits = []>
    : DfOps_ResourceOp<mnemonic,
          [DfOps_Writes, DfOps_NeedsValue, DfOps_BorrowsLinear] # traits> {
  let hasVerifier = 1;
}

def DfOps_ScatterNdOp : DfOps_SliceOp<"scatter_nd"> {
  let summary = "Update the slices at some coordinates, atomically";
  let description = [{
    As `dfops.scatter`, but the last axis of `indices` holds coordinates on the
    variable's first axes. `updates` has the other axes of `indices`, and then
    those of a slice. A vector of indices names rows. Coordinates outside the
    variable are `invalid_argument`, or are passed over with
    `ignore_bad_indices`. Models `ResourceScatterNdAdd` and its kin.

    ```mlir
    %v = dfops.var_handle "counts" : !dfops.var<tensor<3x4xi64>>
    %at = arith.constant dense<[[0, 1], [2, 3]]> : tensor<2x2xi32>
    %x = arith.constant dense<1> : tensor<2xi64>
    dfops.scatter_nd add %v, %at, %x
        : !dfops.var<tensor<3x4xi64>>, tensor<2x2xi32>, tensor<2xi64>
    ```
  }];
  let arguments = (ins DfOps_Combiner:$combiner, DfOps_Storage:$variable,
                       TensorOf<[I32, I64, Index]>:$indices, AnyTensor:$updates,
                       UnitAttr:$ignore_bad_indices);
  let assemblyFormat = [{
    $combiner $variable `,` $indices `,` $updates attr-dict
    `:` type($variable) `,` type($indices) `,` type($updates)
  }];
  let extraClassDeclaration = [{
    ::mlir::Value getReplacement() {
      return getCombiner() == Combiner::Update ? getUpdates() : nullptr;
    }
    ::llvm::StringRef getAtomicAlternative() { return "dfops.scatter_nd add"; }
  }];
}

def DfOps_AssignSliceOp
    : DfOps_SliceOp<"assign_slice", [AllTypesMatch<["starts", "strides"]>]> {
  let summary = "Replace a strided slice of a variable, atomically";
  let description = [{
    `value` has the variable's rank. On each axis, its element `i` goes to
    `starts + i * strides`. A stride may be negative. A stride of zero, or a
    slice that leaves the variable, is `invalid_argument`. Models
    `ResourceStridedSliceAssign`.

    ```mlir
    %v = dfops.var_handle "cache" : !dfops.var<tensor<8x4xf32>>
    %starts = arith.constant dense<[5, 0]> : tensor<2xindex>
    %strides = arith.constant dense<1> : tensor<2xindex>
    %x = arith.constant dense<0.5> : tensor<1x4xf32>
    dfops.assign_slice %v, %starts, %strides, %x
        : !dfops.var<tensor<8x4xf32>>, tensor<2xindex>, tensor<1x4xf32>
    ```
  }];
  let arguments = (ins DfOps_Storage:$variable, 1DTensorOf<[Index]>:$starts,
                       1DTensorOf<[Index]>:$strides, AnyTensor:$value);
  let assemblyFormat = [{
    operands attr-dict `:` type($variable) `,` type($starts) `,` type($value)
  }];
  let extraClassDeclaration = [{
    ::mlir::Value getReplacement() { return getValue(); }
    ::llvm::StringRef getAtomicAlternative() { return "dfops.scatter_nd add"; }
  }];
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_SLICES_TD
