//===- TaskOps.td - Tasks and promises ------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_TASKOPS_TD
#define DFOPS_DIALECT_DFOPS_TASKOPS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

defvar DfOps_SpawnExample = [{
    ```mlir
    %t = dfops.spawn -> i64 {
      %x = arith.constant 42 : i64
      dfops.yield %x : i64
    }
    %answer = dfops.join %t : !dfops.task<i64>
    ```
}];

def DfOps_SpawnOp : DfOps_Op<"spawn", [DfOps_Stateful, DfOps_IsStep,
    DfOps_InstanceOpInterface, DfOps_YieldsAtEnd, AutomaticAllocationScope,
    RecursiveMemoryEffects]> {
  let summary = "Start a task";
  let description = !strconcat([{
    The body runs beside its spawner. A lock or task that it uses moves
    into it, as does a temporary that it destroys. An error that leaves it
    cancels the innermost `dfops.try` around the spawn, or else the whole
    spawning task, and becomes the error of that. On every path the task must
    be joined exactly once. With `in %group` it is a member of that
    `dfops.task_group` instead, and has no result.
  }], DfOps_SpawnExample);
  let arguments = (ins Optional<DfOps_GroupType>:$group);
  let results = (outs Optional<DfOps_TaskType>:$task);
  let builders = [OpBuilder<(ins "::mlir::Type":$task), [{
    build($_builder, $_state, task, /*group=*/::mlir::Value());
  }]>];
  let regions = (region MinSizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    std::string describe() { return "a task"; }
    ::llvm::ArrayRef<::mlir::Type> getYieldedTypes() {
      return getTask() ? getTask().getType().getResultTypes()
                       : ::llvm::ArrayRef<::mlir::Type>();
    }
  }];
}

def DfOps_TaskGroupOp : DfOps_Op<"task_group", [DfOps_Stateful, DfOps_IsStep,
    DfOps_YieldsAtEnd, RecursiveMemoryEffects,
    DeclareOpInterfaceMethods<RegionBranchOpInterface>]> {
  let summary = "Run a region, and wait for the tasks that are spawned in its group";
  let description = [{
    Members may be started by the region, by what it calls and by other members.
    An error in one, or in the region, cancels all, and is the error of this op.

    ```mlir
    dfops.task_group %group {
      dfops.spawn in %group {
        dfops.print "a member"
      }
    }
    ```
  }];
  let regions = (region MinSizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

def DfOps_JoinOp : DfOps_Op<"join", [DfOps_Stateful, DfOps_IsStep,
    DfOps_WaitOpInterface, DfOps_ConsumesLinear, InferTypeOpAdaptor]> {
  let summary = "Wait for a task and return what it yields";
  let description = !strconcat([{
    If the join times out or is cancelled, it cancels the task and waits for it
    to stop.
  }], DfOps_SpawnExample);
  let arguments = !con((ins DfOps_TaskType:$task), DfOps_TimeoutArguments);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = "$task (`timeout` $timeout^)? " #
      "attr-dict `:` qualified(type($task))";
}

def DfOps_DetachOp : DfOps_Op<"detach", [DfOps_Stateful, DfOps_ConsumesLinear]> {
  let summary = "Leave a task to be joined when the running one ends";
  let description = [{
    The operand comes straight from a `dfops.spawn` that yields nothing, and
    uses no temporary or task from outside. Its errors are those of any task.
    `async.execute` becomes this.

    ```mlir
    %t = dfops.spawn {
      dfops.print "in the background"
    }
    dfops.detach %t : !dfops.task
    ```
  }];
  let arguments = (ins DfOps_TaskType:$task);
  let assemblyFormat = "$task attr-dict `:` qualified(type($task))";
  let hasVerifier = 1;
}

def DfOps_ParallelOp : DfOps_Op<"parallel",
    [DfOps_Stateful, DfOps_IsStep, DfOps_YieldsAtEnd, AutomaticAllocationScope,
     RecursiveMemoryEffects]> {
  let summary = "Run a task for each index, and wait for all";
  let description = [{
    The tasks may wait for each other. They may use a temporary, but cannot
    consume any linear value from outside. Errors are as for `dfops.spawn`.

    ```mlir
    %n = arith.constant 4 : index
    dfops.parallel %i in %n {
      dfops.print "worker", %i : index
    }
    ```
  }];
  let arguments = (ins Index:$count);
  let regions = (region MinSizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

defvar DfOps_PromiseExample = [{
    ```mlir
    %p = dfops.promise : !dfops.promise<i64>
    %t = dfops.spawn {
      %x = dfops.await %p : !dfops.promise<i64>
      dfops.print "got", %x : i64
    }
    %answer = arith.constant 42 : i64
    dfops.fulfill %p, %answer : !dfops.promise<i64>
    dfops.join %t : !dfops.task
    ```
}];

def DfOps_PromiseOp
    : DfOps_Op<"promise", [DfOps_Stateful, DfOps_InstanceOpInterface]> {
  let summary = "Make a place for values that another task will give";
  let description = !strconcat([{
    A task has one joiner, but a promise may have many awaiters, so it can
    express any edge of a dataflow graph. Each execution makes a fresh one.
  }], DfOps_PromiseExample);
  let results = (outs DfOps_PromiseType:$promise);
  let assemblyFormat = "attr-dict `:` qualified(type($promise))";
  let extraClassDeclaration = [{
    std::string describe() { return "a promise"; }
  }];
}

def DfOps_FulfillOp : DfOps_ResourceOp<"fulfill", [DfOps_Supplies,
    RangedTypesMatchWith<"the values are those promised", "promise", "values",
        "::llvm::cast<::mlir::dfops::PromiseType>($_self).getResultTypes()">]> {
  let summary = "Give a promise its values";
  let description = !strconcat([{
    Fails with `failed_precondition` if it already has them.
  }], DfOps_PromiseExample);
  let arguments = (ins DfOps_PromiseType:$promise, Variadic<AnyType>:$values);
  let assemblyFormat = [{
    $promise (`,` $values^)? attr-dict `:` qualified(type($promise))
  }];
}

def DfOps_AwaitOp : DfOps_ResourceOp<"await",
    [DfOps_Takes, DfOps_WaitOpInterface, InferTypeOpAdaptor]> {
  let summary = "Wait until a promise is fulfilled, and return its values";
  let description = !strconcat([{
    All that the fulfilling task did before is then visible.
  }], DfOps_PromiseExample);
  let arguments = !con((ins DfOps_PromiseType:$promise), DfOps_TimeoutArguments);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = "$promise (`timeout` $timeout^)? " #
      "attr-dict `:` qualified(type($promise))";
}

defvar DfOps_PromiseAllExample = [{
    ```mlir
    %one = arith.constant 1 : index
    %all = dfops.promise_all %one : !dfops.promise
    %p = dfops.promise : !dfops.promise
    %rank = dfops.promise_add %all, %p : !dfops.promise, !dfops.promise
    dfops.fulfill %p : !dfops.promise
    dfops.await %all : !dfops.promise
    ```
}];

def DfOps_Signal : ConfinedType<DfOps_PromiseType,
    [CPred<"::llvm::cast<::mlir::dfops::PromiseType>($_self).getResultTypes().empty()">],
    "a promise of no values", "::mlir::dfops::PromiseType">;

def DfOps_PromiseAllOp
    : DfOps_Op<"promise_all", [DfOps_Stateful, DfOps_InstanceOpInterface]> {
  let summary = "Make a promise that so many others fulfill together";
  let description = !strconcat([{
    It is fulfilled once `size` promises have been added to it and fulfilled. A
    negative size is `invalid_argument`. `async.create_group` becomes this.
  }], DfOps_PromiseAllExample);
  let arguments = (ins Index:$size);
  let results = (outs DfOps_Signal:$promise);
  let assemblyFormat = "$size attr-dict `:` qualified(type($promise))";
  let extraClassDeclaration = [{
    std::string describe() { return "a group of promises"; }
  }];
}

def DfOps_PromiseAddOp : DfOps_ResourceOp<"promise_add", [DfOps_Supplies]> {
  let summary = "Add a promise to those that another stands for";
  let description = !strconcat([{
    Gives the number of those that were added before. One more than the size of
    the `dfops.promise_all` is `failed_precondition`.
  }], DfOps_PromiseAllExample);
  let arguments = (ins DfOps_Signal:$all, DfOps_PromiseType:$member);
  let results = (outs Index:$rank);
  let assemblyFormat = [{
    operands attr-dict `:` qualified(type($all)) `,` qualified(type($member))
  }];
}

#endif // DFOPS_DIALECT_DFOPS_TASKOPS_TD
