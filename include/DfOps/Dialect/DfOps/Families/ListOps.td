//===- ListOps.td - Lists of tensors --------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_LISTOPS_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_LISTOPS_TD

include "DfOps/Dialect/DfOps/Families/ListsBase.td"

def DfOps_ListOfItems : DfOps_SequenceOf<DfOps_ListType,
    "!::llvm::isa<::mlir::NoneType>($_item)", "list that states its items' type">;
def DfOps_ListOfValues : DfOps_SequenceOf<DfOps_ListType,
    "::mlir::dfops::isValueType($_item)", "list of numbers, strings or tensors">;
def DfOps_ListOfTensors : DfOps_SequenceOf<DfOps_ListType, DfOps_HasAxes,
    "list of tensors with at least one axis">;

// It touches no shared state, but can fail.
class DfOps_ListOp<string mnemonic, list<Trait> traits = []>
    : DfOps_Op<"list_" # mnemonic, traits # [DfOps_Stateful]>;

class DfOps_ListUpdateOp<string mnemonic, list<Trait> traits = []>
    : DfOps_ListOp<mnemonic, traits # [AllTypesMatch<["list", "updated"]>]> {
  let results = (outs DfOps_ListType:$updated);
}

defvar DfOps_ListFormat = "attr-dict `:` qualified(type($list))";

defvar DfOps_ListItemsExample = [{
    ```mlir
    %zero = arith.constant 0 : index
    %two = arith.constant 2 : index
    %x = arith.constant 1.5 : f32
    %unset = dfops.list_new %two : !dfops.list<f32>
    %set = dfops.list_set %unset[%zero], %x : !dfops.list<f32>
    %first = dfops.list_get %set[%zero] : !dfops.list<f32>
    %three = dfops.list_push %set, %x : !dfops.list<f32>
    %rest, %last = dfops.list_pop %three : !dfops.list<f32>
    %size = dfops.list_size %rest : !dfops.list<f32>
    ```
}];

defvar DfOps_ListBatchExample = [{
    ```mlir
    %zero = arith.constant 0 : index
    %rows = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
    %order = arith.constant dense<[1, 0]> : tensor<2xi64>
    %empty = dfops.list_new %zero : !dfops.list<tensor<?xi32>>
    %list = dfops.list_scatter %empty, %rows : !dfops.list<tensor<?xi32>>, tensor<2x2xi32>
    %swapped = dfops.list_gather %list[%order : tensor<2xi64>] : !dfops.list<tensor<?xi32>>
    %flat, %lengths = dfops.list_concat %list : !dfops.list<tensor<?xi32>>
    %again = dfops.list_split %empty, %flat, %lengths
        : !dfops.list<tensor<?xi32>>, tensor<?xi32>, tensor<?xi64>
    ```
}];

def DfOps_ListNewOp : DfOps_ListOp<"new", [AttrSizedOperandSegments]> {
  let summary = "Make a list of unset items";
  let description = !strconcat([{
    Its items must fit both the type and `shape`, in which -1 is an unknown
    size, and the scalar -1 an unknown rank. A push fails once it has `limit`
    items, unless that is negative. Models `EmptyTensorList` and `TensorListReserve`.
  }], DfOps_ListItemsExample);
  let arguments = (ins Index:$size, Optional<DfOps_Indices>:$shape,
                       Optional<Index>:$limit);
  let results = (outs DfOps_ListType:$list);
  let assemblyFormat =
      !strconcat("$size ", DfOps_ShapeFormat, "(`limit` $limit^)? ", DfOps_ListFormat);
}

def DfOps_ListSizeOp : DfOps_Op<"list_size", [Pure]> {
  let summary = "The number of a list's items, set or not";
  let description = !strconcat("Models `TensorListLength`.\n\n", DfOps_ListItemsExample);
  let arguments = (ins DfOps_ListType:$list);
  let results = (outs Index:$size);
  let assemblyFormat = !strconcat("$list ", DfOps_ListFormat);
}

def DfOps_ListShapeOp : DfOps_ListOp<"shape", [TypesMatchWith<
    "the result has a size for each axis", "list", "shape",
    !strconcat("::mlir::dfops::getShapeType(", DfOps_ItemType, ")")>]> {
  let summary = "The shape that a list's items must fit";
  let description = [{
    It is spelled as for `dfops.list_new`. Models `TensorListElementShape`.

    ```mlir
    %zero = arith.constant 0 : index
    %list = dfops.list_new %zero : !dfops.list<tensor<?x3xf32>>
    %shape = dfops.list_shape %list : !dfops.list<tensor<?x3xf32>>
    ```
  }];
  let arguments = (ins DfOps_ListType:$list);
  let results = (outs TensorOf<[I64]>:$shape);
  let assemblyFormat = !strconcat("$list ", DfOps_ListFormat);
}

def DfOps_ListCastOp : DfOps_Op<"list_cast", [Pure]> {
  let summary = "State another type for a list's items";
  let description = [{
    It costs nothing. The list keeps the element type and the shape that it
    was made with, and an op on its items fails if they are not as stated.

    ```mlir
    %zero = arith.constant 0 : index
    %list = dfops.list_new %zero : !dfops.list<f32>
    %any = dfops.list_cast %list : !dfops.list<f32> to !dfops.list<tensor<*xf32>>
    ```
  }];
  let arguments = (ins DfOps_ListType:$list);
  let results = (outs DfOps_ListType:$result);
  let assemblyFormat = !strconcat("$list ", DfOps_ListFormat, " `to` qualified(type($result))");
  let hasFolder = 1;
}

def DfOps_ListGetOp : DfOps_ListOp<"get", [DfOps_IsItemOf<"list">]> {
  let summary = "Read an item of a list";
  let description = !strconcat([{
    An unset item reads as zeros. Their shape comes from the list's, from
    `shape`, and then from the first item that is set. Models
    `TensorListGetItem`.
  }], DfOps_ListItemsExample);
  let arguments = (ins DfOps_ListOfItems:$list, Index:$index,
                       Optional<DfOps_Indices>:$shape);
  let results = (outs AnyType:$item);
  let assemblyFormat = !strconcat("$list `[` $index `]` ", DfOps_ShapeFormat, DfOps_ListFormat);
}

def DfOps_ListSetOp : DfOps_ListUpdateOp<"set", [DfOps_IsItemOf<"list">]> {
  let summary = "A list with one item replaced";
  let description = !strconcat([{
    With `grows`, an index past the end makes the list longer. Models
    `TensorListSetItem`.
  }], DfOps_ListItemsExample);
  let arguments = (ins DfOps_ListOfItems:$list, Index:$index, AnyType:$item,
                       UnitAttr:$grows);
  let assemblyFormat = !strconcat("$list `[` $index `]` `,` $item ", DfOps_ListFormat);
}

def DfOps_ListPushOp : DfOps_ListUpdateOp<"push", [DfOps_IsItemOf<"list">]> {
  let summary = "A list with one more item at its end";
  let description = !strconcat("Models `TensorListPushBack`.\n\n", DfOps_ListItemsExample);
  let arguments = (ins DfOps_ListOfItems:$list, AnyType:$item);
  let assemblyFormat = !strconcat("$list `,` $item ", DfOps_ListFormat);
}

def DfOps_ListPopOp : DfOps_ListUpdateOp<"pop", [DfOps_IsItemOf<"list">]> {
  let summary = "A list without its last item, and that item";
  let description = !strconcat([{
    An unset item reads as zeros, whose shape comes from the list's and from
    `shape`. Models `TensorListPopBack`.
  }], DfOps_ListItemsExample);
  let arguments = (ins DfOps_ListOfItems:$list, Optional<DfOps_Indices>:$shape);
  let results = (outs DfOps_ListType:$updated, AnyType:$item);
  let assemblyFormat = !strconcat("$list ", DfOps_ShapeFormat, DfOps_ListFormat);
}

def DfOps_ListResizeOp : DfOps_ListUpdateOp<"resize"> {
  let summary = "A list cut short, or with more unset items";
  let description = [{
    Models `TensorListResize`.

    ```mlir
    %one = arith.constant 1 : index
    %nine = arith.constant 9 : index
    %short = dfops.list_new %one : !dfops.list<f32>
    %long = dfops.list_resize %short, %nine : !dfops.list<f32>
    ```
  }];
  let arguments = (ins DfOps_ListType:$list, Index:$size);
  let assemblyFormat = !strconcat("$list `,` $size ", DfOps_ListFormat);
}

def DfOps_ListGatherOp : DfOps_ListOp<"gather",
    [AttrSizedOperandSegments, DfOps_IsBatchOf<"list">]> {
  let summary = "Stack some items of a list, or all";
  let description = !strconcat([{
    They must have one shape, which fits `shape`. Unset items read as zeros.
    Models `TensorListGather` and `TensorListStack`.
  }], DfOps_ListBatchExample);
  let arguments = (ins DfOps_ListOfValues:$list, Optional<DfOps_IndexVector>:$indices,
                       Optional<DfOps_Indices>:$shape);
  let results = (outs AnyTensor:$batch);
  let assemblyFormat = !strconcat("$list (`` `[` $indices^ `:` type($indices) `]`)? ",
      DfOps_ShapeFormat, DfOps_ListFormat);
}

def DfOps_ListScatterOp : DfOps_ListUpdateOp<"scatter"> {
  let summary = "A list with the rows of a tensor as items";
  let description = !strconcat([{
    Without indices, they are its first items. It grows as far as they need.
    Models `TensorListFromTensor` and the `TensorListScatter` ops.
  }], DfOps_ListBatchExample);
  let arguments = (ins DfOps_ListOfValues:$list, Optional<DfOps_IndexVector>:$indices,
                       AnyTensor:$batch);
  let assemblyFormat = !strconcat("$list (`` `[` $indices^ `:` type($indices) `]`)? `,` $batch ",
      DfOps_ListFormat, " `,` type($batch)");
  let hasVerifier = 1;
  let extraClassDefinition = DfOps_VerifyBatch;
}

def DfOps_ListConcatOp : DfOps_ListOp<"concat",
    [AttrSizedOperandSegments, DfOps_IsConcatOf<"list">]> {
  let summary = "Join a list's items along their first axis";
  let description = !strconcat([{
    It also gives the length of each. An unset item is zeros, as many as
    `unset_lengths` says at its index, or else as all other items have. Models
    `TensorListConcatV2`.
  }], DfOps_ListBatchExample);
  let arguments = (ins DfOps_ListOfTensors:$list, Optional<DfOps_Indices>:$shape,
                       Optional<DfOps_IndexVector>:$unset_lengths);
  let results = (outs AnyTensor:$joined, DfOps_Lengths:$lengths);
  let assemblyFormat = !strconcat("$list ", DfOps_ShapeFormat,
      "(`unset_lengths` `(` $unset_lengths^ `:` type($unset_lengths) `)`)? ",
      DfOps_ListFormat);
}

def DfOps_ListSplitOp : DfOps_ListUpdateOp<"split"> {
  let summary = "A list whose first items are a tensor cut along its first axis";
  let description = !strconcat([{
    It grows as far as they need. Models `TensorListSplit`.
  }], DfOps_ListBatchExample);
  let arguments = (ins DfOps_ListOfTensors:$list, AnyTensor:$batch,
                       DfOps_IndexVector:$lengths);
  let assemblyFormat = !strconcat("$list `,` $batch `,` $lengths ", DfOps_ListFormat,
      " `,` type($batch) `,` type($lengths)");
  let hasVerifier = 1;
  let extraClassDefinition = DfOps_VerifyBatch;
}

defvar DfOps_ListSumExample = [{
    ```mlir
    %two = arith.constant 2 : index
    %list = dfops.list_new %two : !dfops.list<f32>
    %zeros = dfops.list_zeros_like %list : !dfops.list<f32>
    %same = dfops.list_add %list, %zeros : !dfops.list<f32>
    ```
}];

def DfOps_ListAddOp : DfOps_ListUpdateOp<"add", [AllTypesMatch<["list", "other"]>]> {
  let summary = "Add two lists of one size, item by item";
  let description = !strconcat([{
    An unset item adds nothing, and costs nothing. Models `AddN` of lists.
  }], DfOps_ListSumExample);
  let arguments = (ins DfOps_ListType:$list, DfOps_ListType:$other);
  let assemblyFormat = !strconcat("$list `,` $other ", DfOps_ListFormat);
}

def DfOps_ListZerosLikeOp : DfOps_ListUpdateOp<"zeros_like"> {
  let summary = "A list with zeros in place of each item that is set";
  let description = !strconcat("Models `ZerosLike` of a list.\n\n", DfOps_ListSumExample);
  let arguments = (ins DfOps_ListType:$list);
  let assemblyFormat = !strconcat("$list ", DfOps_ListFormat);
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_LISTOPS_TD
