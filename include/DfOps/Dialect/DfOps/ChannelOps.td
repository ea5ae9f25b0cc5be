//===- ChannelOps.td - Fresh resources, and waiting for one of many -------===//

#ifndef DFOPS_DIALECT_DFOPS_CHANNELOPS_TD
#define DFOPS_DIALECT_DFOPS_CHANNELOPS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

def DfOps_NewOp : DfOps_Op<"new", [DfOps_Stateful, DfOps_InstanceOpInterface]> {
  let summary = "Make a variable, mutex, queue or barrier that has no name";
  let description = [{
    Each execution makes a fresh one, on the device of its region, which is
    freed with its last handle. `capacity` is as for `dfops.queue`.

    ```mlir
    %reply = dfops.new {capacity = 1} : !dfops.queue<[i64]>
    ```
  }];
  let arguments = (ins
      DefaultValuedOptionalAttr<ConfinedAttr<I64Attr, [IntMinValue<-1>]>, "-1">:$capacity,
      UnitAttr:$allow_lost_updates);
  let results = (outs AnyTypeOf<[DfOps_VarType, DfOps_MutexType, DfOps_QueueType,
                                 DfOps_BarrierType]>:$result);
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    std::string describe() { return ("a new " + getKindName(getType())).str(); }
  }];
}

def DfOps_SleepOp : DfOps_Op<"sleep", [DfOps_Stateful, DfOps_IsStep]> {
  let summary = "Wait for so many milliseconds";
  let description = [{
    As with a timeout, -1 waits for ever and less is `invalid_argument`.

    ```mlir
    %ms = arith.constant 5 : i64
    dfops.sleep %ms
    ```
  }];
  let arguments = (ins I64:$milliseconds);
  let assemblyFormat = "$milliseconds attr-dict";
}

def DfOps_SelectOp : DfOps_Op<"select", [DfOps_Stateful, DfOps_IsStep,
    DfOps_YieldsAtEnd, NoRegionArguments, RecursiveMemoryEffects,
    DeclareOpInterfaceMethods<RegionBranchOpInterface>]> {
  let summary = "Wait until one of several waits can end, and run its case";
  let description = [{
    A case begins with its wait: `dequeue`, `enqueue`, `await`,
    `barrier_take_many`, `mutex_lock` or `sleep`. Only handles and ops without
    effects may come before that, and they run for every case. Exactly one case
    takes effect, chosen at random among those that can; a wait that would fail,
    as on a closed queue, can. If none can at once, `default` runs, if it is there.

    ```mlir
    %q = dfops.queue "work" : !dfops.queue<[i64]>
    %ms = arith.constant 50 : i64
    %x = dfops.select -> i64 case {
      %y = dfops.dequeue %q : !dfops.queue<[i64]>
      dfops.yield %y : i64
    } case {
      dfops.sleep %ms
      %late = arith.constant -1 : i64
      dfops.yield %late : i64
    }
    ```
  }];
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region AnyRegion:$fallback, VariadicRegion<MinSizedRegion<1>>:$cases);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    /// The op that the case begins with.
    static ::mlir::Operation *getWait(::mlir::Region &body);
    /// The op of which this is the wait of a case, or null.
    static SelectOp getChooser(::mlir::Operation *wait);
    /// Moves what comes before the waits to before the op.
    void hoistPreludes();
  }];
}

#endif // DFOPS_DIALECT_DFOPS_CHANNELOPS_TD
