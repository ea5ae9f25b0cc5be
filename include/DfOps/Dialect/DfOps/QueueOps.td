//===- QueueOps.td - The FIFO queue ---------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_QUEUEOPS_TD
#define DFOPS_DIALECT_DFOPS_QUEUEOPS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

def DfOps_QueueOp : DfOps_HandleOp<"queue"> {
  let summary = "Name a first-in, first-out queue";
  let description = [{
    `capacity` is the most elements that it holds; the default, -1, sets no
    bound, and with 0 an enqueue waits for a dequeue to take its element.
    Handles to one queue agree on it. Models `FIFOQueueV2`.

    ```mlir
    %q = dfops.queue "work" {capacity = 256} : !dfops.queue<[i64, tensor<?xf32>]>
    ```
  }];
  let arguments = !con(handleArguments, (ins
      DefaultValuedOptionalAttr<ConfinedAttr<I64Attr, [IntMinValue<-1>]>, "-1">:$capacity));
  let results = (outs DfOps_QueueType:$result);
  let assemblyFormat = handleFormat # "attr-dict `:` qualified(type($result))";
}

def DfOps_EnqueueOp : DfOps_ResourceOp<"enqueue", [DfOps_Supplies,
    DfOps_WaitOpInterface, AttrSizedOperandSegments,
    RangedTypesMatchWith<"the values are the queue's components", "queue", "values",
        "::llvm::cast<::mlir::dfops::QueueType>($_self).getComponentTypes()">]> {
  let summary = "Wait for room and add an element";
  let description = [{
    Fails with `cancelled` if the queue is closed. Models `QueueEnqueueV2`.

    ```mlir
    %q = dfops.queue "work" : !dfops.queue<[i64]>
    %x = arith.constant 7 : i64
    dfops.enqueue %q, %x : !dfops.queue<[i64]>
    ```
  }];
  let arguments = !con((ins DfOps_QueueType:$queue, Variadic<AnyType>:$values),
                       DfOps_TimeoutArguments);
  let assemblyFormat = "$queue (`,` $values^)? (`timeout` $timeout^)? " #
      "attr-dict `:` qualified(type($queue))";
}

def DfOps_EnqueueManyOp : DfOps_ResourceOp<"enqueue_many",
    [DfOps_Supplies, DfOps_InSteps, DfOps_WaitOpInterface, AttrSizedOperandSegments]> {
  let summary = "Add a batch of elements, in order";
  let description = [{
    Takes a batch of each component. Elements are added as room appears, so the
    batch may exceed the capacity, and those already added stay if the op is
    interrupted. Batches do not interleave. Fails with `cancelled` if the queue
    is closed and the batch is not empty. Models `QueueEnqueueManyV2`.

    ```mlir
    %q = dfops.queue "work" : !dfops.queue<[i64]>
    %xs = arith.constant dense<[7, 8]> : tensor<2xi64>
    dfops.enqueue_many %q, %xs : !dfops.queue<[i64]>, tensor<2xi64>
    ```
  }];
  let arguments = !con((ins DfOps_QueueType:$queue, Variadic<AnyTensor>:$values),
                       DfOps_TimeoutArguments);
  let assemblyFormat = "$queue `,` $values (`timeout` $timeout^)? " #
      "attr-dict `:` qualified(type($queue)) `,` type($values)";
  let hasVerifier = 1;
}

def DfOps_DequeueOp : DfOps_ResourceOp<"dequeue",
    [DfOps_Takes, DfOps_WaitOpInterface, InferTypeOpAdaptor]> {
  let summary = "Wait for an element and remove it";
  let description = [{
    Fails with `out_of_range` if the queue is closed and empty. Models
    `QueueDequeueV2`.

    ```mlir
    %q = dfops.queue "work" : !dfops.queue<[i64]>
    %x = dfops.dequeue %q {timeout_ms = 50} : !dfops.queue<[i64]>
    ```
  }];
  let arguments = !con((ins DfOps_QueueType:$queue), DfOps_TimeoutArguments);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = "$queue (`timeout` $timeout^)? " #
      "attr-dict `:` qualified(type($queue))";
}

class DfOps_DequeueBatchOp<string mnemonic, string whenClosed, string model>
    : DfOps_ResourceOp<mnemonic,
          [DfOps_Takes, DfOps_InSteps, DfOps_WaitOpInterface, InferTypeOpAdaptor]> {
  let description = [{
    Returns a batch of each component, whose shapes must be static. `count` may
    exceed the capacity. One that fails consumes nothing. Models `}] # model # [{`.
    }] # whenClosed # [{

    ```mlir
    %q = dfops.queue "work" : !dfops.queue<[i64]>
    %n = arith.constant 8 : index
    %xs = dfops.}] # mnemonic # [{ %q, %n : !dfops.queue<[i64]>
    ```
  }];
  let arguments = !con((ins DfOps_QueueType:$queue, Index:$count),
                       DfOps_TimeoutArguments);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let assemblyFormat = "$queue `,` $count (`timeout` $timeout^)? " #
      "attr-dict `:` qualified(type($queue))";
}

def DfOps_DequeueManyOp : DfOps_DequeueBatchOp<"dequeue_many",
    "A closed queue with too few elements is `out_of_range`.",
    "QueueDequeueManyV2"> {
  let summary = "Wait for a number of elements and remove them";
}

def DfOps_DequeueUpToOp : DfOps_DequeueBatchOp<"dequeue_up_to",
    "A closed queue gives what it has, or `out_of_range` if it is empty.",
    "QueueDequeueUpToV2"> {
  let summary = "As `dequeue_many`, with a short last batch";
}

def DfOps_QueueCloseOp
    : DfOps_ResourceOp<"queue_close", [DfOps_Closes, DfOps_WaitOpInterface]> {
  let summary = "Refuse new elements";
  let description = [{
    Waits behind blocked enqueues, and fails with `cancelled` if the queue is
    already closed. With `cancel_pending_enqueues` it closes at once, cancels
    them and never fails. The elements stay. Models `QueueCloseV2`.

    ```mlir
    %q = dfops.queue "work" : !dfops.queue<[i64]>
    dfops.queue_close %q : !dfops.queue<[i64]>
    ```
  }];
  let arguments = !con((ins DfOps_QueueType:$queue,
                            UnitAttr:$cancel_pending_enqueues),
                       DfOps_TimeoutArguments);
  let assemblyFormat = "$queue (`timeout` $timeout^)? " #
      "attr-dict `:` qualified(type($queue))";
}

class DfOps_QueueQueryOp<string mnemonic, Type resultType, string model,
                         list<Trait> traits = []>
    : DfOps_ResourceOp<mnemonic, traits> {
  let description = [{
    Models `}] # model # [{`.

    ```mlir
    %q = dfops.queue "work" : !dfops.queue<[i64]>
    %answer = dfops.}] # mnemonic # [{ %q : !dfops.queue<[i64]>
    ```
  }];
  let arguments = (ins DfOps_QueueType:$queue);
  let results = (outs resultType:$result);
  let assemblyFormat = "$queue attr-dict `:` qualified(type($queue))";
}

def DfOps_QueueSizeOp
    : DfOps_QueueQueryOp<"queue_size", Index, "QueueSizeV2", [DfOps_Measures]> {
  let summary = "Count the elements that no waiting dequeue has claimed";
}

def DfOps_QueueIsClosedOp
    : DfOps_QueueQueryOp<"queue_is_closed", I1, "QueueIsClosedV2", [DfOps_SeesClose]> {
  let summary = "Whether a queue is closed";
}

#endif // DFOPS_DIALECT_DFOPS_QUEUEOPS_TD
