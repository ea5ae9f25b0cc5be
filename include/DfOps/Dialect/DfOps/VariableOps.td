//===- VariableOps.td - Variables, counters and temporaries ---------------===//

#ifndef DFOPS_DIALECT_DFOPS_VARIABLEOPS_TD
#define DFOPS_DIALECT_DFOPS_VARIABLEOPS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

class DfOps_IsStoredValue<string name>
    : TypesMatchWith<name # " has the variable's value type", "variable", name,
                     "::mlir::dfops::getStoredType($_self)">;

class DfOps_IsStoredElement<string name>
    : TypesMatchWith<name # " has the variable's element type", "variable", name,
        "::mlir::getElementTypeOrSelf(::mlir::dfops::getStoredType($_self))">;

class DfOps_StorageOp<string mnemonic, list<Trait> traits = []>
    : DfOps_ResourceOp<mnemonic, traits # [DfOps_BorrowsLinear]> {
  let assemblyFormat = "operands attr-dict `:` qualified(type($variable))";
}

def DfOps_VarHandleOp : DfOps_HandleOp<"var_handle", [AttrSizedOperandSegments]> {
  let summary = "Name a shared variable";
  let description = [{
    The variable has no value until it is first assigned, and lives as long as
    the session. Handles with one container, name and index are one variable.
    They agree on its type, and on its device and guard where they give them.
    `guarded_by` takes the result of a `dfops.mutex`; if that has an index, the
    variable has the same one. `allowed_devices` limits where the variable may
    be placed, and is deprecated. `allow_lost_updates`, on any handle, says that
    racing updates are intended. Models `VarHandleOp`.

    ```mlir
    %m = dfops.mutex "guard"
    %v = dfops.var_handle "total" on "cpu:0" guarded_by %m {container = "c"}
        : !dfops.var<tensor<?xf32>>
    ```
  }];
  let arguments = !con(handleArguments,
      (ins Optional<DfOps_MutexType>:$guard,
           OptionalAttr<StrArrayAttr>:$allowed_devices,
           UnitAttr:$allow_lost_updates));
  let results = (outs DfOps_VarType:$result);
  let assemblyFormat = handleFormat #
      "(`guarded_by` $guard^)? attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
}

def DfOps_ReadOp : DfOps_StorageOp<"read", [DfOps_Reads, DfOps_NeedsValue,
    DfOps_RunsInKernel, DfOps_IsStoredValue<"result">]> {
  let summary = "Take a snapshot of a variable";
  let description = [{
    Copies nothing, and no later write shows through the result. Fails with
    `failed_precondition` if there is no value. Models `ReadVariableOp`.

    ```mlir
    %v = dfops.var_handle "v" : !dfops.var<f32>
    %x = dfops.read %v : !dfops.var<f32>
    ```
  }];
  let arguments = (ins DfOps_Storage:$variable);
  let results = (outs AnyType:$result);
}

def DfOps_AssignOp : DfOps_StorageOp<"assign", [DfOps_Writes, DfOps_Supplies,
    DfOps_RunsInKernel, DfOps_IsStoredValue<"value">]> {
  let summary = "Replace a variable's value";
  let description = [{
    Replaces the shape too, unless `validate_shape` makes a change of shape an
    `invalid_argument`. Models `AssignVariableOp`.

    ```mlir
    %v = dfops.var_handle "v" : !dfops.var<f32>
    %x = arith.constant 1.5 : f32
    dfops.assign %v, %x : !dfops.var<f32>
    ```
  }];
  let arguments = (ins DfOps_Storage:$variable, AnyType:$value,
                       UnitAttr:$validate_shape);
  let extraClassDeclaration = [{
    ::mlir::Value getReplacement() { return getValue(); }
  }];
}

class DfOps_UpdateOp<string mnemonic, string verb, string model>
    : DfOps_StorageOp<mnemonic, [DfOps_Writes, DfOps_NeedsValue,
          DfOps_RunsInKernel, DfOps_IsStoredValue<"value">]> {
  let summary = verb # " a variable, atomically";
  let description = [{
    Integers wrap. Fails with `not_found` if there is no value, and with
    `invalid_argument` if the shapes differ. Models `}] # model # [{`.

    ```mlir
    %v = dfops.var_handle "v" : !dfops.var<tensor<2xi32>>
    %x = arith.constant dense<[1, 2]> : tensor<2xi32>
    dfops.}] # mnemonic # [{ %v, %x : !dfops.var<tensor<2xi32>>
    ```
  }];
  let arguments = (ins DfOps_Storage:$variable, AnyType:$value);
  let hasVerifier = 1;
}

def DfOps_AssignAddOp : DfOps_UpdateOp<"assign_add", "Add to", "AssignAddVariableOp">;
def DfOps_AssignSubOp : DfOps_UpdateOp<"assign_sub", "Subtract from", "AssignSubVariableOp">;

def DfOps_FetchAddOp : DfOps_StorageOp<"fetch_add",
    [DfOps_Writes, DfOps_NeedsValue, DfOps_RunsInKernel,
     DfOps_IsStoredElement<"value">, DfOps_IsStoredElement<"result">]> {
  let summary = "Add to a scalar variable and return its old value";
  let description = [{
    One atomic step. Fails with `not_found` if there is no value.

    ```mlir
    %v = dfops.var_handle "v" : !dfops.var<i64>
    %one = arith.constant 1 : i64
    %old = dfops.fetch_add %v, %one : !dfops.var<i64>
    ```
  }];
  let arguments = (ins DfOps_Storage:$variable, AnyType:$value);
  let results = (outs AnyType:$result);
  let hasVerifier = 1;
}

def DfOps_CountUpToOp : DfOps_StorageOp<"count_up_to",
    [DfOps_Writes, DfOps_NeedsValue, DfOps_RunsInKernel,
     DfOps_IsStoredElement<"limit">, DfOps_IsStoredElement<"result">]> {
  let summary = "Draw the next value of a bounded counter";
  let description = [{
    Below `limit`, adds one and returns the old value, atomically. Otherwise it
    fails with `out_of_range` and changes nothing, so it never wraps. Fails with
    `not_found` if there is no value, and with `invalid_argument` if a variable
    of unknown rank holds no scalar. Models `ResourceCountUpTo`.

    ```mlir
    %v = dfops.var_handle "next" : !dfops.var<i64>
    %limit = arith.constant 1000 : i64
    %ticket = dfops.count_up_to %v, %limit : !dfops.var<i64>
    ```
  }];
  let arguments = (ins DfOps_Storage:$variable, AnyType:$limit);
  let results = (outs AnyType:$result);
  let hasVerifier = 1;
}

def DfOps_IsInitializedOp : DfOps_StorageOp<"is_initialized", [DfOps_Reads]> {
  let summary = "Whether a variable has a value";
  let description = [{
    Models `VarIsInitializedOp`.

    ```mlir
    %v = dfops.var_handle "v" : !dfops.var<f32>
    %ok = dfops.is_initialized %v : !dfops.var<f32>
    ```
  }];
  let arguments = (ins DfOps_VarType:$variable);
  let results = (outs I1:$result);
}

def DfOps_DestroyOp : DfOps_StorageOp<"destroy", [DfOps_Writes, DfOps_Destroys]> {
  let summary = "Drop a variable's value";
  let description = [{
    The variable is as if never assigned. If it already is, the op fails with
    `not_found`, unless it has `ignore_lookup_error`. Models `DestroyResourceOp`.

    ```mlir
    %v = dfops.var_handle "v" : !dfops.var<f32>
    dfops.destroy %v {ignore_lookup_error} : !dfops.var<f32>
    ```
  }];
  let arguments = (ins DfOps_VarType:$variable, UnitAttr:$ignore_lookup_error);
}

def DfOps_GatherOp : DfOps_StorageOp<"gather",
    [DfOps_Reads, DfOps_NeedsValue, InferTypeOpAdaptor]> {
  let summary = "Copy rows out of a variable";
  let description = [{
    The result's shape is that of `indices` and then that of a row. Fails with
    `not_found` if there is no value, and with `invalid_argument` on an index
    outside the rows. Models `ResourceGather`.

    ```mlir
    %v = dfops.var_handle "table" : !dfops.var<tensor<9x4xf32>>
    %i = arith.constant dense<[7, 2]> : tensor<2xi64>
    %rows = dfops.gather %v, %i : !dfops.var<tensor<9x4xf32>>, tensor<2xi64>
    ```
  }];
  let arguments = (ins DfOps_Storage:$variable, DfOps_Indices:$indices);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = [{
    $variable `,` $indices attr-dict `:` type($variable) `,` type($indices)
  }];
}

def DfOps_ScatterOp : DfOps_StorageOp<"scatter", [DfOps_Writes, DfOps_NeedsValue]> {
  let summary = "Update rows of a variable, atomically";
  let description = [{
    The combiner is `update`, `add`, `sub`, `mul`, `div`, `min` or `max`.
    `updates` is a scalar or has the shape that `dfops.gather` would give. Every
    duplicate index counts; for `update` the last wins. It fails as
    `dfops.gather` does, before anything is written. Models `ResourceScatterAdd`
    and its kin.

    ```mlir
    %v = dfops.var_handle "table" : !dfops.var<tensor<9x4xf32>>
    %i = arith.constant dense<[7, 2]> : tensor<2xi64>
    %x = arith.constant 0.5 : f32
    dfops.scatter mul %v, %i, %x : !dfops.var<tensor<9x4xf32>>, tensor<2xi64>, f32
    ```
  }];
  let arguments = (ins DfOps_Combiner:$combiner, DfOps_Storage:$variable,
                       DfOps_Indices:$indices, DfOps_Value:$updates);
  let assemblyFormat = [{
    $combiner $variable `,` $indices `,` $updates attr-dict
    `:` type($variable) `,` type($indices) `,` type($updates)
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    ::mlir::Value getReplacement() {
      return getCombiner() == Combiner::Update ? getUpdates() : nullptr;
    }
    ::llvm::StringRef getAtomicAlternative() { return "dfops.scatter add"; }
  }];
}

defvar DfOps_TemporaryExample = [{
    ```mlir
    %t = dfops.temporary_variable "sum" : !dfops.temp<f32>
    %x = arith.constant 1.5 : f32
    dfops.assign %t, %x : !dfops.temp<f32>
    %final = dfops.destroy_temporary_variable %t : !dfops.temp<f32>
    ```
}];

def DfOps_TemporaryVariableOp
    : DfOps_Op<"temporary_variable",
          [DfOps_Stateful, DfOps_BorrowsLinear, DfOps_InstanceOpInterface]> {
  let summary = "Make a variable that lives until it is destroyed";
  let description = !strconcat([{
    Each execution makes a fresh one; the name is only a label. Its contents
    are unspecified until it is assigned, and its unknown dimensions are 0. On
    every path it must be destroyed exactly once. `allow_lost_updates` is as for
    `dfops.var_handle`. Models `TemporaryVariable`.
  }], DfOps_TemporaryExample);
  let arguments = (ins DfOps_TextAttr:$var_name, UnitAttr:$allow_lost_updates);
  let results = (outs DfOps_TempType:$result);
  let assemblyFormat = "$var_name attr-dict `:` qualified(type($result))";
  let extraClassDeclaration = [{
    std::string describe() { return ("temporary \"" + getVarName() + "\"").str(); }
  }];
}

def DfOps_DestroyTemporaryVariableOp : DfOps_ResourceOp<"destroy_temporary_variable",
    [DfOps_IsStoredValue<"result">, DfOps_ConsumesLinear]> {
  let summary = "End a temporary and return its value";
  let description = !strconcat([{
    Tasks that use the temporary must be joined first. Models
    `DestroyTemporaryVariable`.
  }], DfOps_TemporaryExample);
  let arguments = (ins DfOps_TempType:$variable);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$variable attr-dict `:` qualified(type($variable))";
}

#endif // DFOPS_DIALECT_DFOPS_VARIABLEOPS_TD
