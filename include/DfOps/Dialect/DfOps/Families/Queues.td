//===- Queues.td - The ops on queues that pad, sort or shuffle ------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_QUEUES_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_QUEUES_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

class DfOps_OrderedQueueOp<string mnemonic, dag settings = (ins)>
    : DfOps_HandleOp<mnemonic> {
  let arguments = !con(handleArguments, (ins
      DefaultValuedOptionalAttr<ConfinedAttr<I64Attr, [IntMinValue<-1>]>, "-1">:$capacity),
      settings);
  let results = (outs DfOps_QueueType:$result);
  let assemblyFormat = handleFormat # "attr-dict `:` qualified(type($result))";
  let extraClassDeclaration = "::llvm::SmallVector<int64_t> getSettings();";
  let hasVerifier = 1;
}

def DfOps_PriorityQueueOp : DfOps_OrderedQueueOp<"priority_queue"> {
  let summary = "Name a queue that gives the lowest priority first";
  let description = [{
    As `dfops.queue`, but the first component, an `i64`, is the priority. Equal
    priorities leave in no promised order. A batch is chosen at one instant, so
    it is sorted. Models `PriorityQueueV2`.

    ```mlir
    %q = dfops.priority_queue "events" : !dfops.queue<[i64, f32]>
    ```
  }];
}

def DfOps_ShuffleQueueOp : DfOps_OrderedQueueOp<"shuffle_queue", (ins
    DefaultValuedOptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>, "0">:$min_after_dequeue,
    DefaultValuedOptionalAttr<I64Attr, "0">:$seed,
    DefaultValuedOptionalAttr<I64Attr, "0">:$seed2)> {
  let summary = "Name a queue that gives its elements in random order";
  let description = [{
    As `dfops.queue`, but each dequeue draws among the elements, and leaves at
    least `min_after_dequeue` until the queue is closed. The seeds fix the
    draws; if both are 0, each session has its own. Models
    `RandomShuffleQueueV2`.

    ```mlir
    %q = dfops.shuffle_queue "examples" {capacity = 256, min_after_dequeue = 64, seed = 7}
        : !dfops.queue<[tensor<8xf32>]>
    ```
  }];
}

def DfOps_DequeuePaddedOp : DfOps_ResourceOp<"dequeue_padded",
    [DfOps_Takes, DfOps_InSteps, DfOps_WaitOpInterface, InferTypeOpAdaptor]> {
  let summary = "Dequeue a batch of elements that differ in size";
  let description = [{
    As `dequeue_many`, or with `allow_small_batch` as `dequeue_up_to`, but the
    components need only a rank. Each dynamic dimension gets the largest size in
    the batch, and smaller elements are padded at the end with zeros or empty
    strings. Models a batch from a `PaddingFIFOQueueV2`.

    ```mlir
    %q = dfops.queue "sentences" : !dfops.queue<[tensor<?xi32>]>
    %n = arith.constant 8 : index
    %batch = dfops.dequeue_padded %q, %n : !dfops.queue<[tensor<?xi32>]>
    ```
  }];
  let arguments = !con((ins DfOps_QueueType:$queue, Index:$count,
                            UnitAttr:$allow_small_batch),
                       DfOps_TimeoutArguments);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let assemblyFormat = "$queue `,` $count (`timeout` $timeout^)? " #
      "attr-dict `:` qualified(type($queue))";
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_QUEUES_TD
