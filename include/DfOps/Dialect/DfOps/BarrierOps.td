//===- BarrierOps.td - The keyed barrier ----------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_BARRIEROPS_TD
#define DFOPS_DIALECT_DFOPS_BARRIEROPS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

def DfOps_BarrierOp : DfOps_HandleOp<"barrier"> {
  let summary = "Name a barrier, which joins components by key";
  let description = [{
    A key is *incomplete* until every component is set, and then *ready*; from
    then on the same key starts a new tuple. Models `Barrier`.

    ```mlir
    %b = dfops.barrier "join" : !dfops.barrier<i64, [f32, tensor<16xf32>]>
    ```
  }];
  let arguments = handleArguments;
  let results = (outs DfOps_BarrierType:$result);
  let assemblyFormat = handleFormat # "attr-dict `:` qualified(type($result))";
}

def DfOps_BarrierInsertManyOp
    : DfOps_ResourceOp<"barrier_insert_many", [DfOps_Supplies]> {
  let summary = "Set one component of some keys";
  let description = [{
    Never waits, and changes nothing if it fails. A component that is already
    set, or values that are not one element for each key, are
    `invalid_argument`. A new key in a closed barrier, and any insert after a
    cancelling close, are `cancelled`. Models `BarrierInsertMany`.

    ```mlir
    %b = dfops.barrier "join" : !dfops.barrier<i64, [f32, i32]>
    %keys = arith.constant dense<[7, 8]> : tensor<2xi64>
    %values = arith.constant dense<[70, 80]> : tensor<2xi32>
    dfops.barrier_insert_many %b[1], %keys, %values
        : !dfops.barrier<i64, [f32, i32]>, tensor<2xi64>, tensor<2xi32>
    ```
  }];
  let arguments = (ins DfOps_BarrierType:$barrier, I64Attr:$component,
                       AnyTensor:$keys, AnyTensor:$values);
  let assemblyFormat = [{
    $barrier `[` $component `]` `,` $keys `,` $values attr-dict
    `:` qualified(type($barrier)) `,` type($keys) `,` type($values)
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    std::optional<std::pair<unsigned, unsigned>> getSuppliedComponent() {
      return {{getComponent(), getBarrier().getType().getComponentTypes().size()}};
    }
  }];
}

def DfOps_BarrierTakeManyOp : DfOps_ResourceOp<"barrier_take_many",
    [DfOps_Takes, DfOps_WaitOpInterface, InferTypeOpAdaptor]> {
  let summary = "Wait for ready keys and remove them";
  let description = [{
    Returns the `count` ready keys that were first inserted earliest: their
    indices, the keys, and a batch of each component. A key's index counts the
    inserts that brought new keys before it, from the least `i64`.

    Once the barrier is closed, a take that can no longer be satisfied fails
    with `out_of_range`. With `allow_small_batch` it returns the keys that are
    ready instead, if there are any; `wait_for_incomplete` makes it first wait
    for those that may still complete. A take that fails consumes nothing.
    Models `BarrierTakeMany`.

    ```mlir
    %b = dfops.barrier "join" : !dfops.barrier<i64, [f32, i32]>
    %n = arith.constant 2 : index
    %indices, %keys, %c0, %c1 = dfops.barrier_take_many %b, %n
        {allow_small_batch, timeout_ms = 50} : !dfops.barrier<i64, [f32, i32]>
    ```
  }];
  let arguments = !con((ins DfOps_BarrierType:$barrier, Index:$count,
                            UnitAttr:$allow_small_batch,
                            UnitAttr:$wait_for_incomplete),
                       DfOps_TimeoutArguments);
  let results = (outs AnyRankedTensor:$indices, AnyRankedTensor:$keys,
                      Variadic<AnyRankedTensor>:$components);
  let assemblyFormat = "$barrier `,` $count (`timeout` $timeout^)? " #
      "attr-dict `:` qualified(type($barrier))";
}

def DfOps_BarrierCloseOp : DfOps_ResourceOp<"barrier_close", [DfOps_Closes]> {
  let summary = "Refuse new keys";
  let description = [{
    Incomplete keys may still complete, unless `cancel_pending_enqueues` drops
    them. A second close fails with `cancelled`, unless it is the first that
    cancels. Models `BarrierClose`.

    ```mlir
    %b = dfops.barrier "join" : !dfops.barrier<i64, [f32]>
    dfops.barrier_close %b {cancel_pending_enqueues} : !dfops.barrier<i64, [f32]>
    ```
  }];
  let arguments = (ins DfOps_BarrierType:$barrier,
                       UnitAttr:$cancel_pending_enqueues);
  let assemblyFormat = "$barrier attr-dict `:` qualified(type($barrier))";
}

class DfOps_BarrierSizeOp<string state, string model, list<Trait> traits = []>
    : DfOps_ResourceOp<"barrier_" # state # "_size", traits> {
  let summary = "Count the " # state # " keys";
  let description = [{
    Models `}] # model # [{`.

    ```mlir
    %b = dfops.barrier "join" : !dfops.barrier<i64, [f32]>
    %n = dfops.barrier_}] # state # [{_size %b : !dfops.barrier<i64, [f32]>
    ```
  }];
  let arguments = (ins DfOps_BarrierType:$barrier);
  let results = (outs Index:$result);
  let assemblyFormat = "$barrier attr-dict `:` qualified(type($barrier))";
}

def DfOps_BarrierReadySizeOp
    : DfOps_BarrierSizeOp<"ready", "BarrierReadySize", [DfOps_Measures]>;
def DfOps_BarrierIncompleteSizeOp
    : DfOps_BarrierSizeOp<"incomplete", "BarrierIncompleteSize">;

#endif // DFOPS_DIALECT_DFOPS_BARRIEROPS_TD
