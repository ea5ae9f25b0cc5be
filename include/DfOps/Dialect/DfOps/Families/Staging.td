//===- Staging.td - The ops on staging areas ------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_STAGING_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_STAGING_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"
include "DfOps/Dialect/DfOps/Families/StagingTypes.td"

def DfOps_StagingAreaOp : DfOps_HandleOp<"staging_area"> {
  let summary = "Name a store of elements, ordered by `i64` keys";
  let description = [{
    `capacity` is the most complete elements that it holds, and `memory_limit`
    the most bytes; the default, -1, sets no bound. Tensors are shared, not
    copied. Models the resources of `Stage`, `MapStage` and `OrderedMapStage`.

    ```mlir
    %s = dfops.staging_area "batches" {memory_limit = 1048576} : !dfops.staging<[tensor<?xf32>]>
    ```
  }];
  let arguments = !con(handleArguments, (ins
      DefaultValuedOptionalAttr<ConfinedAttr<I64Attr, [IntMinValue<-1>]>, "-1">:$capacity,
      DefaultValuedOptionalAttr<ConfinedAttr<I64Attr, [IntMinValue<-1>]>, "-1">:$memory_limit));
  let results = (outs DfOps_StagingType:$result);
  let assemblyFormat = handleFormat # "attr-dict `:` qualified(type($result))";
  let extraClassDeclaration = [{
    ::llvm::SmallVector<int64_t> getSettings() { return {int64_t(getMemoryLimit())}; }
  }];
}

class DfOps_StagingAccessOp<string mnemonic, list<Trait> traits, dag others = (ins)>
    : DfOps_ResourceOp<mnemonic, traits # [DfOps_WaitOpInterface, AttrSizedOperandSegments]> {
  let arguments = !con((ins DfOps_StagingType:$area, Optional<I64>:$key), others,
                       (ins OptionalAttr<DenseI64ArrayAttr>:$components),
                       DfOps_TimeoutArguments);
  string startFormat = "$area (`` `[` $key^ `]`)? ";
  string endFormat = "(`components` $components^)? (`timeout` $timeout^)? " #
      "attr-dict `:` qualified(type($area))";
}

def DfOps_StageOp : DfOps_StagingAccessOp<"stage", [DfOps_Supplies],
                                          (ins Variadic<DfOps_Value>:$values)> {
  let summary = "Wait for room and add an element, or some of its components";
  let description = [{
    Without a key, the element gets the lowest one from 0 that is above all used
    so far. With one, `components` may list some, in rising order; the element is
    complete once it has them all, and one that it has already is
    `invalid_argument`. A complete element is dropped if its key has one. Values
    that exceed the memory limit on their own are `resource_exhausted`. Models
    `Stage` and `MapStage`.

    ```mlir
    %s = dfops.staging_area "s" : !dfops.staging<[i64, f32]>
    %key = arith.constant 7 : i64
    %x = arith.constant 0.5 : f32
    dfops.stage %s[%key], %x components [1] : !dfops.staging<[i64, f32]>, f32
    ```
  }];
  let assemblyFormat = startFormat # "`,` $values " # endFormat # " `,` type($values)";
  let hasVerifier = 1;
}

def DfOps_UnstageOp : DfOps_StagingAccessOp<"unstage", [DfOps_Takes, InferTypeOpAdaptor]> {
  let summary = "Wait for a complete element and remove it";
  let description = [{
    Without a key, it takes the lowest. It returns the key and then the
    `components`, by default all. The element stays until all are taken, and one
    that is gone is `invalid_argument`. Models `Unstage`, `MapUnstage` and
    `MapUnstageNoKey`.

    ```mlir
    %s = dfops.staging_area "s" : !dfops.staging<[i64, f32]>
    %key, %a, %b = dfops.unstage %s {timeout_ms = 50} : !dfops.staging<[i64, f32]>
    ```
  }];
  let results = (outs I64:$foundKey, Variadic<DfOps_Value>:$values);
  let assemblyFormat = startFormat # endFormat;
}

def DfOps_StagingPeekOp : DfOps_StagingAccessOp<"staging_peek",
    [DfOps_Takes, InferTypeOpAdaptor], (ins Optional<Index>:$position)> {
  let summary = "As `unstage`, but leave the element there";
  let description = [{
    In place of a key it may have a position, which counts from the lowest key.
    Models `StagePeek` and `MapPeek`.

    ```mlir
    %s = dfops.staging_area "s" : !dfops.staging<[i64, f32]>
    %second = arith.constant 1 : index
    %key, %b = dfops.staging_peek %s at %second components [1] : !dfops.staging<[i64, f32]>
    ```
  }];
  let results = (outs I64:$foundKey, Variadic<DfOps_Value>:$values);
  let assemblyFormat = startFormat # "(`at` $position^)? " # endFormat;
  let hasVerifier = 1;
}

class DfOps_WholeAreaOp<string mnemonic, string models, string result = "",
                        list<Trait> traits = []>
    : DfOps_ResourceOp<mnemonic, traits> {
  let description = [{
    Models }] # models # [{.

    ```mlir
    %s = dfops.staging_area "s" : !dfops.staging<[i64, f32]>
    }] # result # [{dfops.}] # mnemonic # [{ %s : !dfops.staging<[i64, f32]>
    ```
  }];
  let arguments = (ins DfOps_StagingType:$area);
  let assemblyFormat = "$area attr-dict `:` qualified(type($area))";
}

def DfOps_StagingSizeOp : DfOps_WholeAreaOp<"staging_size",
    "`StageSize` and `MapSize`", "%n = ", [DfOps_Measures]> {
  let summary = "Count the complete elements";
  let results = (outs Index:$result);
}

def DfOps_StagingIncompleteSizeOp
    : DfOps_WholeAreaOp<"staging_incomplete_size", "`MapIncompleteSize`", "%n = "> {
  let summary = "Count the elements that still lack a component";
  let results = (outs Index:$result);
}

def DfOps_StagingClearOp
    : DfOps_WholeAreaOp<"staging_clear", "`StageClear` and `MapClear`"> {
  let summary = "Drop all elements, complete or not";
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_STAGING_TD
