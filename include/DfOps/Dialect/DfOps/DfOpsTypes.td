//===- DfOpsTypes.td - Handles and linear values --------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_DFOPSTYPES_TD
#define DFOPS_DIALECT_DFOPS_DFOPSTYPES_TD

include "DfOps/Dialect/DfOps/DfOpsBase.td"
include "DfOps/Dialect/DfOps/DfOpsTypeInterfaces.td"

class DfOps_StorageType<string name, string mnemonic, Trait kind>
    : DfOps_Type<name, mnemonic, [kind]> {
  let parameters = (ins "::mlir::Type":$valueType);
  let assemblyFormat = "`<` $valueType `>`";
  let genVerifyDecl = 1;
}

class DfOps_ResultsType<string name, string mnemonic, list<Trait> traits = []>
    : DfOps_Type<name, mnemonic, traits> {
  let parameters = (ins OptionalArrayRefParameter<"::mlir::Type">:$resultTypes);
  let assemblyFormat = "(`<` $resultTypes^ `>`)?";
}

def DfOps_VarType : DfOps_StorageType<"Var", "var", DfOps_HandleTypeInterface> {
  let summary = "variable handle";
  let description = [{
    `!dfops.var<T>` names a variable of the session. A scalar and its rank-0
    tensor are the same stored thing.
  }];
  let extraClassDeclaration = [{
    ::llvm::StringRef getKindName() const { return "variable"; }
    bool canLiveOnGpu() const {
      return isValueType(getValueType()) && !holdsStrings(getValueType());
    }
  }];
}

def DfOps_TempType : DfOps_StorageType<"Temp", "temp", DfOps_LinearTypeInterface> {
  let summary = "temporary variable";
  let description = [{
    `!dfops.temp<T>` is a variable that lives from `dfops.temporary_variable` to
    `dfops.destroy_temporary_variable`. It is linear.
  }];
  let extraClassDeclaration = [{
    ::llvm::StringRef getKindName() const { return "temporary"; }
    LinearWords getWords() const {
      return {"created", "destroyed", "dfops.destroy_temporary_variable"};
    }
    bool hasDevice() const { return true; }
  }];
}

def DfOps_MutexType : DfOps_Type<"Mutex", "mutex", [DfOps_HandleTypeInterface]> {
  let summary = "mutex handle";
  let description = "Names a mutex of the session.";
  let extraClassDeclaration = [{
    bool canLiveOnGpu() const { return true; }
  }];
}

def DfOps_LockType : DfOps_Type<"Lock", "lock", [DfOps_LinearTypeInterface]> {
  let summary = "lock";
  let description = "Proof that a mutex is held. It is linear.";
  let extraClassDeclaration = [{
    LinearWords getWords() const {
      return {"taken", "released", "dfops.consume_mutex_lock"};
    }
    bool isLock() const { return true; }
  }];
}

def DfOps_StringType : DfOps_Type<"String", "string"> {
  let summary = "string";
  let description = "A sequence of bytes, alone or as the element of a tensor.";
}

def DfOps_BarrierType : DfOps_Type<"Barrier", "barrier", [DfOps_HandleTypeInterface]> {
  let summary = "barrier handle";
  let description = [{
    `!dfops.barrier<i64, [f32, tensor<16xf32>]>` gives the key type, `i64` or
    `!dfops.string`, and then the components of one element. Their shapes are
    static.
  }];
  let parameters = (ins "::mlir::Type":$keyType,
                        ArrayRefParameter<"::mlir::Type">:$componentTypes);
  let assemblyFormat = "`<` $keyType `,` `[` $componentTypes `]` `>`";
  let genVerifyDecl = 1;
}

def DfOps_QueueType : DfOps_Type<"Queue", "queue", [DfOps_HandleTypeInterface]> {
  let summary = "queue handle";
  let description = [{
    `!dfops.queue<[i64, tensor<?xf32>]>` gives the components of one element.
    There may be none, and they may be handles and promises.
  }];
  let parameters = (ins OptionalArrayRefParameter<"::mlir::Type">:$componentTypes);
  let assemblyFormat = "`<` `[` (`]`) : ($componentTypes^ `]`)? `>`";
  let genVerifyDecl = 1;
}

def DfOps_TaskType : DfOps_ResultsType<"Task", "task", [DfOps_LinearTypeInterface]> {
  let summary = "task";
  let description = [{
    `!dfops.task<i64>` is a running task and what it will yield; `!dfops.task`
    yields nothing. It is linear.
  }];
  let extraClassDeclaration = [{
    LinearWords getWords() const { return {"spawned", "joined", "dfops.join"}; }
  }];
}

def DfOps_GroupType : DfOps_Type<"Group", "group"> {
  let summary = "group of tasks";
  let description = [{
    What `dfops.task_group` gives its region. It may be passed to calls and
    tasks, but nothing can store it, so it never outlives the region.
  }];
}

def DfOps_PromiseType : DfOps_ResultsType<"Promise", "promise"> {
  let summary = "promise";
  let description = [{
    `!dfops.promise<i64>` is a value that one task will give and any number may
    await; `!dfops.promise` is a bare signal. It cannot carry a linear value.
  }];
  let genVerifyDecl = 1;
}

def DfOps_Storage : AnyTypeOf<[DfOps_VarType, DfOps_TempType]>;

def DfOps_Placed : Type<CPred<"::mlir::dfops::hasDevice($_self)">,
                        "a handle, lock or temporary">;

def DfOps_Value : Type<CPred<"::mlir::dfops::isValueType($_self)">,
                       "a number, a string or a tensor of them">;

def DfOps_Indices : AnyTypeOf<[I32, I64, Index, TensorOf<[I32, I64, Index]>]>;

#endif // DFOPS_DIALECT_DFOPS_DFOPSTYPES_TD
