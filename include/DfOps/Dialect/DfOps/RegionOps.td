//===- RegionOps.td - Errors and placement --------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_REGIONOPS_TD
#define DFOPS_DIALECT_DFOPS_REGIONOPS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

class DfOps_RegionOp<string mnemonic, list<Trait> traits = []>
    : DfOps_Op<mnemonic, traits # [DfOps_YieldsAtEnd, RecursiveMemoryEffects,
          DeclareOpInterfaceMethods<RegionBranchOpInterface>]> {
  let results = (outs Variadic<AnyType>:$results);
}

def DfOps_YieldOp : DfOps_Op<"yield", [Pure, Terminator, DfOps_RunsInKernel,
    DeclareOpInterfaceMethods<RegionBranchTerminatorOpInterface, ["getSuccessorRegions"]>,
    ParentOneOf<["CriticalSectionOp", "MutexLockOp", "SpawnOp", "ParallelOp",
                 "TaskGroupOp", "SelectOp", "TryOp", "OnOp", "ColocateWithOp"]>]> {
  let summary = "End a region of a DfOps op";
  let description = [{
    It is implicit where there are no values.

    ```mlir
    %x = dfops.on "cpu:0" -> i64 {
      %one = arith.constant 1 : i64
      dfops.yield %one : i64
    }
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ build($_builder, $_state, ::mlir::ValueRange()); }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def DfOps_TryOp : DfOps_RegionOp<"try", [DfOps_RunsInKernel]> {
  let summary = "Handle errors by code";
  let description = [{
    If the body, or a task that it started, fails with one of the codes (or
    with `catch any`, at all), the handler runs and gives the results. By then
    the body's tasks have stopped, and every linear value that it defines or
    consumes is gone. No handler stops the cancellation of an enclosing scope.

    ```mlir
    %x = dfops.try -> i64 {
      %never = dfops.raise out_of_range "no more" -> i64
      dfops.yield %never : i64
    } catch out_of_range, cancelled {
      %zero = arith.constant 0 : i64
      dfops.yield %zero : i64
    }
    ```
  }];
  let arguments = (ins OptionalAttr<
      TypedArrayAttrBase<DfOps_ErrorCode, "error codes">>:$codes);
  let regions = (region MinSizedRegion<1>:$body, MinSizedRegion<1>:$handler);
  let assemblyFormat = [{
    `` custom<ArrowTypes>(type($results)) custom<Body>($body)
    `catch` custom<ErrorCodes>($codes) custom<Body>($handler) attr-dict
  }];
}

def DfOps_RaiseOp : DfOps_Op<"raise", [DfOps_Stateful, DfOps_AlwaysFails,
    DfOps_BorrowsLinear, DfOps_RunsInKernel]> {
  let summary = "Fail with an error";
  let description = [{
    Nothing after it runs. It may declare results, so that a failing branch has
    something to yield.

    ```mlir
    dfops.raise invalid_argument "the rate must be positive"
    ```
  }];
  let arguments = (ins DfOps_ErrorCode:$code, DfOps_TextAttr:$message);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = "$code $message attr-dict `` custom<ArrowTypes>(type($results))";
}

def DfOps_RethrowOp : DfOps_Op<"rethrow", [DfOps_Stateful, DfOps_AlwaysFails,
    DfOps_BorrowsLinear, DfOps_RunsInKernel]> {
  let summary = "Fail again with the error that a handler caught";
  let description = [{
    The error keeps its code, message and location. Results are as for
    `dfops.raise`.

    ```mlir
    dfops.try {
      dfops.raise aborted "giving up"
    } catch any {
      dfops.print "cleaning up"
      dfops.rethrow
    }
    ```
  }];
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = "attr-dict `` custom<ArrowTypes>(type($results))";
  let extraClassDeclaration = [{
    /// The op in whose handler this stands, within the same task, or null.
    TryOp getCatcher();
  }];
  let hasVerifier = 1;
}

def DfOps_OnOp : DfOps_RegionOp<"on", [DfOps_PlacesRegion, DfOps_RunsInKernel]> {
  let summary = "Run a region on a device";
  let description = [{
    The region, and the functions that it calls, may use only that device's
    resources; those that they declare without a device are placed there.
    TensorFlow's spellings, such as `/device:CPU:1`, are accepted, and what the
    name leaves out comes from the region around. A name with a job is on
    another host, whose task may be a run-time index: `"/job:worker"[%w]`.
    Models `tf.device`.

    ```mlir
    dfops.on "cpu:1" {
      %v = dfops.var_handle "v" : !dfops.var<i64>
      %x = dfops.read %v : !dfops.var<i64>
    }
    ```
  }];
  let arguments = (ins StrAttr:$device, Optional<Index>:$task);
  let builders = [OpBuilder<(ins "::mlir::TypeRange":$results, "::llvm::StringRef":$device), [{
    build($_builder, $_state, results, device, ::mlir::Value());
  }]>];
  let regions = (region MinSizedRegion<1>:$body);
  let assemblyFormat = "$device (`[` $task^ `]`)? `` custom<ArrowTypes>(type($results)) " #
      "custom<Body>($body) attr-dict";
  let hasVerifier = 1;
}

def DfOps_ColocateWithOp : DfOps_RegionOp<"colocate_with",
    [DfOps_PlacesRegion, DfOps_BorrowsLinear, DfOps_RunsInKernel]> {
  let summary = "Run a region on the device of a resource, lock or temporary";
  let description = [{
    Otherwise as `dfops.on`. It borrows its operand, whose type may follow it
    after a colon. Models `colocate_with`.

    ```mlir
    %m = dfops.mutex "m" on "cpu:1"
    %lock = dfops.mutex_lock %m
    dfops.colocate_with %lock {
      dfops.consume_mutex_lock %lock
    }
    ```
  }];
  let arguments = (ins DfOps_Placed:$anchor);
  let regions = (region MinSizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
}

#endif // DFOPS_DIALECT_DFOPS_REGIONOPS_TD
