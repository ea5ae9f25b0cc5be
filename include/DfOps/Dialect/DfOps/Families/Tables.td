//===- Tables.td - The ops on lookup tables -------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_TABLES_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_TABLES_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"
include "DfOps/Dialect/DfOps/Families/TablesTypes.td"

defvar DfOps_TableAttributes = (ins
    OptionalAttr<ArrayAttr>:$empty_key, OptionalAttr<ArrayAttr>:$deleted_key,
    OptionalAttr<I64Attr>:$num_buckets, OptionalAttr<F32Attr>:$max_load_factor,
    UnitAttr:$allow_lost_updates);

def DfOps_TableOp : DfOps_HandleOp<"table"> {
  let summary = "Name a lookup table";
  let description = [{
    A `static` table is filled once, and the other kinds change at any time.
    A `dense` table has TensorFlow's buckets, and needs the elements of two keys
    that it then refuses: `empty_key` and `deleted_key`. It starts with
    `num_buckets`, a power of two from 4 on (by default 8), and doubles them to
    stay within `max_load_factor` (0.8). `allow_lost_updates` says that racing
    updates are intended. Models `HashTableV2`, `MutableHashTableV2`,
    `MutableHashTableOfTensorsV2` and `MutableDenseHashTableV2`.

    ```mlir
    %ids = dfops.table "ids" : !dfops.table<mutable, !dfops.string, i64>
    %rows = dfops.table "rows" {empty_key = [0], deleted_key = [-1]}
        : !dfops.table<dense, i64, tensor<4xf32>>
    ```
  }];
  let arguments = !con(handleArguments, DfOps_TableAttributes);
  let results = (outs DfOps_TableType:$result);
  let assemblyFormat = handleFormat # "attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
  let extraClassDeclaration = "::llvm::SmallVector<int64_t> getSettings();";
}

def DfOps_NewTableOp : DfOps_Op<"new_table", [DfOps_InstanceOpInterface, DfOps_Stateful]> {
  let summary = "Make a lookup table without a name";
  let description = [{
    Each execution gives a fresh table, which is freed with its last handle and
    is in no checkpoint. The attributes are those of `dfops.table`. Models
    `AnonymousHashTable` and its kin.

    ```mlir
    %seen = dfops.new_table : !dfops.table<mutable, i64, i1>
    ```
  }];
  let arguments = DfOps_TableAttributes;
  let results = (outs DfOps_TableType:$result);
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    ::std::string describe() { return "a table"; }
    ::llvm::SmallVector<int64_t> getSettings();
  }];
}

class DfOps_TableUse<string mnemonic, list<Trait> traits>
    : DfOps_ResourceOp<"table_" # mnemonic, traits> {
  let assemblyFormat = "$table attr-dict `:` qualified(type($table))";
}

// Only a static table can lack contents.
defvar DfOps_TableLook = [{
  Access getAccess() {
    return getTable().getType().isStatic() ? Access::Reads | Access::NeedsValue
                                           : Access::Reads;
  }
}];

def DfOps_TableFindOp : DfOps_TableUse<"find", [InferTypeOpAdaptor]> {
  let summary = "Look keys up";
  let description = [{
    `keys` is one key or a tensor of them, and the result has a value in place
    of each. An absent key gives `defaults`, which is one value or has the
    result's shape. A static table that is not filled yet fails with
    `failed_precondition`. Models `LookupTableFindV2`.

    ```mlir
    %t = dfops.table "ids" : !dfops.table<mutable, !dfops.string, i64>
    %words = dfops.string_constant ["a", "b"] : tensor<2x!dfops.string>
    %none = arith.constant -1 : i64
    %ids = dfops.table_find %t, %words, %none
        : !dfops.table<mutable, !dfops.string, i64>, tensor<2x!dfops.string>, i64
    ```
  }];
  let arguments = (ins DfOps_TableType:$table, DfOps_Value:$keys, DfOps_Value:$defaults);
  let results = (outs DfOps_Value:$result);
  let assemblyFormat = [{
    $table `,` $keys `,` $defaults attr-dict
    `:` qualified(type($table)) `,` type($keys) `,` type($defaults)
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = DfOps_TableLook;
}

class DfOps_TableWrite<string mnemonic, list<Trait> traits = []>
    : DfOps_TableUse<mnemonic, [DfOps_Writes] # traits> {
  let arguments = (ins DfOps_TableType:$table, DfOps_Value:$keys, DfOps_Value:$values);
  let assemblyFormat = [{
    $table `,` $keys `,` $values attr-dict
    `:` qualified(type($table)) `,` type($keys) `,` type($values)
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = "::mlir::Value getReplacement() { return getValues(); }";
}

def DfOps_TableInsertOp : DfOps_TableWrite<"insert"> {
  let summary = "Set the values of some keys";
  let description = [{
    `values` has the shape that `dfops.table_find` would give. Of equal keys the
    last wins. The table must not be static. Models `LookupTableInsertV2`.

    ```mlir
    %t = dfops.table "scores" : !dfops.table<mutable, i64, f32>
    %key = arith.constant 7 : i64
    %score = arith.constant 0.5 : f32
    dfops.table_insert %t, %key, %score : !dfops.table<mutable, i64, f32>, i64, f32
    ```
  }];
}

def DfOps_TableRemoveOp : DfOps_TableUse<"remove", [DfOps_Writes]> {
  let summary = "Drop some keys";
  let description = [{
    Absent keys are ignored. The table must not be static. Models
    `LookupTableRemoveV2`.

    ```mlir
    %t = dfops.table "scores" : !dfops.table<mutable, i64, f32>
    %key = arith.constant 7 : i64
    dfops.table_remove %t, %key : !dfops.table<mutable, i64, f32>, i64
    ```
  }];
  let arguments = (ins DfOps_TableType:$table, DfOps_Value:$keys);
  let assemblyFormat = [{
    $table `,` $keys attr-dict `:` qualified(type($table)) `,` type($keys)
  }];
  let hasVerifier = 1;
}

def DfOps_TableSizeOp : DfOps_TableUse<"size", [DfOps_Reads]> {
  let summary = "Count the keys";
  let description = [{
    A static table has none until it is filled. Models `LookupTableSizeV2`.

    ```mlir
    %t = dfops.table "scores" : !dfops.table<mutable, i64, f32>
    %n = dfops.table_size %t : !dfops.table<mutable, i64, f32>
    ```
  }];
  let arguments = (ins DfOps_TableType:$table);
  let results = (outs Index:$result);
}

def DfOps_TableExportOp : DfOps_TableUse<"export", [InferTypeOpAdaptor]> {
  let summary = "Copy out all keys and values";
  let description = [{
    Gives a batch of each, in order of insertion unless keys were removed. A
    dense table gives two matrices, with a row for each bucket. A static table
    that is not filled yet fails with `aborted`. Models `LookupTableExportV2`.

    ```mlir
    %t = dfops.table "scores" : !dfops.table<mutable, i64, f32>
    %keys, %values = dfops.table_export %t : !dfops.table<mutable, i64, f32>
    ```
  }];
  let arguments = (ins DfOps_TableType:$table);
  let results = (outs AnyRankedTensor:$keys, AnyRankedTensor:$values);
  let extraClassDeclaration = DfOps_TableLook;
}

def DfOps_TableImportOp : DfOps_TableWrite<"import", [DfOps_Supplies]> {
  let summary = "Replace all keys and values";
  let description = [{
    Takes what `dfops.table_export` gives. For a static table, no keys are
    `invalid_argument`, and a key with two values is `failed_precondition`. Once
    it is filled it stays as it is, and fails with `failed_precondition` unless
    it has as many keys as are given. Models `LookupTableImportV2` and
    `InitializeTableV2`.

    ```mlir
    %t = dfops.table "squares" : !dfops.table<static, i64, i64>
    %keys = arith.constant dense<[2, 3]> : tensor<2xi64>
    %values = arith.constant dense<[4, 9]> : tensor<2xi64>
    dfops.table_import %t, %keys, %values
        : !dfops.table<static, i64, i64>, tensor<2xi64>, tensor<2xi64>
    ```
  }];
}

def DfOps_TableLoadOp : DfOps_TableUse<"load", [DfOps_Writes, DfOps_Supplies]> {
  let summary = "Fill a static table from a text file";
  let description = [{
    Each line gives a key and a value, from the columns between `delimiter`s,
    counted from 0. Column -2 is the whole line, and -1 is its number, counted
    from `offset`; that is also added to an `i32` column. With `num_lines` it
    reads exactly so many. A table that is filled stays as it is.

    The file must be a regular one. With `folder`, a path that leads out of it,
    through `..` or a symbolic link too, fails with `permission_denied`.
    `within %folder` does the same with a run-time folder. Models
    `InitializeTableFromTextFileV2`.

    ```mlir
    %t = dfops.table "words" : !dfops.table<static, !dfops.string, i64>
    %path = dfops.string_constant "assets/words.txt" : !dfops.string
    dfops.table_load %t, %path {folder = "assets"} : !dfops.table<static, !dfops.string, i64>
    ```
  }];
  let arguments = (ins DfOps_TableType:$table, DfOps_StringType:$path,
                       Optional<DfOps_StringType>:$within,
                       DefaultValuedAttr<I64Attr, "-2">:$key_column,
                       DefaultValuedAttr<I64Attr, "-1">:$value_column,
                       DefaultValuedStrAttr<StrAttr, "\\t">:$delimiter,
                       OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>>:$num_lines,
                       DefaultValuedAttr<I64Attr, "0">:$offset,
                       OptionalAttr<DfOps_TextAttr>:$folder);
  let assemblyFormat = [{
    $table `,` $path (`within` $within^)? attr-dict `:` qualified(type($table))
  }];
  let hasVerifier = 1;
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_TABLES_TD
