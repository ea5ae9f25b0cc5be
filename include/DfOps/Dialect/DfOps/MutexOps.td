//===- MutexOps.td - Mutexes and locks ------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_MUTEXOPS_TD
#define DFOPS_DIALECT_DFOPS_MUTEXOPS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

def DfOps_MutexOp : DfOps_HandleOp<"mutex"> {
  let summary = "Name a mutex";
  let description = [{
    Handles with one container, name and index are one mutex. Models `MutexV2`.

    ```mlir
    %i = arith.constant 3 : index
    %m = dfops.mutex "account"[%i] on "cpu:0"
    ```
  }];
  let arguments = handleArguments;
  let results = (outs DfOps_MutexType:$result);
  let assemblyFormat = handleFormat # "attr-dict";
}

def DfOps_MutexLockOp : DfOps_ResourceOp<"mutex_lock", [DfOps_Acquires,
    DfOps_WaitOpInterface, DfOps_BorrowsLinear, DfOps_RunsInKernel,
    DfOps_YieldsAtEnd, RecursiveMemoryEffects]> {
  let summary = "Wait for a mutex and return the lock that holds it";
  let description = [{
    Not re-entrant. On every path the lock must be consumed exactly once. With
    `when`, it waits until the region, evaluated under the mutex, yields true;
    the region runs again each time another holder releases the mutex. With
    `shared`, any number of tasks hold it at once, and only read what it guards;
    one that waits to write holds back new readers. Models `MutexLock`.

    ```mlir
    %m = dfops.mutex "m"
    %ready = dfops.var_handle "ready" guarded_by %m : !dfops.var<i1>
    %lock = dfops.mutex_lock %m when {
      %ok = dfops.read %ready : !dfops.var<i1>
      dfops.yield %ok : i1
    } {timeout_ms = 50}
    dfops.consume_mutex_lock %lock
    ```
  }];
  let arguments = !con((ins DfOps_MutexType:$mutex), DfOps_TimeoutArguments,
                       (ins UnitAttr:$shared));
  let useCustomPropertiesEncoding = 1;
  let results = (outs DfOps_LockType:$lock);
  let regions = (region AnyRegion:$condition);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    bool sharesLock() { return getShared(); }
    ::mlir::Region *getAwaitedCondition() {
      return getCondition().empty() ? nullptr : &getCondition();
    }
  }];
}

def DfOps_ConsumeMutexLockOp : DfOps_ResourceOp<"consume_mutex_lock",
    [DfOps_Releases, DfOps_ConsumesLinear, DfOps_RunsInKernel]> {
  let summary = "Release a mutex";
  let description = [{
    Runs on the device that took the lock. Models `ConsumeMutexLock`.

    ```mlir
    %m = dfops.mutex "m"
    %lock = dfops.mutex_lock %m
    dfops.consume_mutex_lock %lock
    ```
  }];
  let arguments = (ins DfOps_LockType:$lock);
  let assemblyFormat = "$lock attr-dict";
}

def DfOps_CriticalSectionOp : DfOps_ResourceOp<"critical_section", [DfOps_Acquires,
    DfOps_WaitOpInterface, DfOps_RunsInKernel, DfOps_YieldsAtEnd,
    RecursiveMemoryEffects, DeclareOpInterfaceMethods<RegionBranchOpInterface>]> {
  let summary = "Run a region under a mutex";
  let description = [{
    Short for lock, body, consume. It takes `shared` too. Models `tf.CriticalSection`.

    ```mlir
    %m = dfops.mutex "m"
    %v = dfops.var_handle "v" guarded_by %m : !dfops.var<i64>
    %x = dfops.critical_section %m -> i64 {
      %value = dfops.read %v : !dfops.var<i64>
      dfops.yield %value : i64
    }
    ```
  }];
  let arguments = !con((ins DfOps_MutexType:$mutex), DfOps_TimeoutArguments,
                       (ins UnitAttr:$shared));
  let useCustomPropertiesEncoding = 1;
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region MinSizedRegion<1>:$body);
  let assemblyFormat = "$mutex (`timeout` $timeout^)? " #
      "`` custom<ArrowTypes>(type($results)) custom<Body>($body) attr-dict";
  let extraClassDeclaration = "bool sharesLock() { return getShared(); }";
}

#endif // DFOPS_DIALECT_DFOPS_MUTEXOPS_TD
