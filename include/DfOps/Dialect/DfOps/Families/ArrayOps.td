//===- ArrayOps.td - Arrays whose items are written once ------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_ARRAYOPS_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_ARRAYOPS_TD

include "DfOps/Dialect/DfOps/Families/ListsBase.td"

def DfOps_ArrayOfTensors : DfOps_SequenceOf<DfOps_ArrayType, DfOps_HasAxes,
    "array of tensors with at least one axis">;

class DfOps_ArrayOp<string mnemonic, list<Trait> traits = []>
    : DfOps_ResourceOp<"array_" # mnemonic, traits>;

defvar DfOps_ArrayFormat = "attr-dict `:` qualified(type($array))";

defvar DfOps_ArrayItemsExample = [{
    ```mlir
    %zero = arith.constant 0 : index
    %x = arith.constant 1.5 : f32
    %array = dfops.array_new %zero {grows} : !dfops.array<f32>
    dfops.array_write %array[%zero], %x : !dfops.array<f32>
    %same = dfops.array_read %array[%zero] : !dfops.array<f32>
    %size = dfops.array_size %array : !dfops.array<f32>
    dfops.array_close %array : !dfops.array<f32>
    ```
}];

defvar DfOps_ArrayBatchExample = [{
    ```mlir
    %two = arith.constant 2 : index
    %rows = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
    %order = arith.constant dense<[1, 0]> : tensor<2xi64>
    %array = dfops.array_new %two : !dfops.array<tensor<?xi32>>
    dfops.array_scatter %array[%order : tensor<2xi64>], %rows
        : !dfops.array<tensor<?xi32>>, tensor<2x2xi32>
    %same = dfops.array_gather %array[%order : tensor<2xi64>] : !dfops.array<tensor<?xi32>>
    %flat, %lengths = dfops.array_concat %array : !dfops.array<tensor<?xi32>>
    %copy = dfops.array_new %two : !dfops.array<tensor<?xi32>>
    dfops.array_split %copy, %flat, %lengths
        : !dfops.array<tensor<?xi32>>, tensor<?xi32>, tensor<?xi64>
    ```
}];

def DfOps_ArrayNewOp
    : DfOps_Op<"array_new", [DfOps_Stateful, DfOps_InstanceOpInterface]> {
  let summary = "Make an array of unwritten items";
  let description = !strconcat([{
    With `grows`, a write past the end makes it longer. With `reads_once`, a
    read frees its item. With `same_shapes`, the first write fixes the shape of
    all items. Models `TensorArrayV3`.
  }], DfOps_ArrayItemsExample);
  let arguments = (ins Index:$size, UnitAttr:$grows, UnitAttr:$reads_once,
                       UnitAttr:$same_shapes);
  let results = (outs DfOps_ArrayType:$array);
  let assemblyFormat = !strconcat("$size ", DfOps_ArrayFormat);
  let extraClassDeclaration = [{
    std::string describe() { return "an array"; }
  }];
}

def DfOps_ArraySizeOp : DfOps_ArrayOp<"size"> {
  let summary = "The number of an array's items, written or not";
  let description = !strconcat("Models `TensorArraySizeV3`.\n\n", DfOps_ArrayItemsExample);
  let arguments = (ins DfOps_ArrayType:$array);
  let results = (outs Index:$size);
  let assemblyFormat = !strconcat("$array ", DfOps_ArrayFormat);
}

def DfOps_ArrayReadOp : DfOps_ArrayOp<"read", [DfOps_IsItemOf<"array">]> {
  let summary = "Read an item of an array";
  let description = !strconcat([{
    An unwritten item reads as zeros if its shape is known. Models
    `TensorArrayReadV3`.
  }], DfOps_ArrayItemsExample);
  let arguments = (ins DfOps_ArrayType:$array, Index:$index);
  let results = (outs DfOps_Value:$item);
  let assemblyFormat = !strconcat("$array `[` $index `]` ", DfOps_ArrayFormat);
}

def DfOps_ArrayWriteOp : DfOps_ArrayOp<"write", [DfOps_IsItemOf<"array">]> {
  let summary = "Write an item that has been neither written nor read";
  let description = !strconcat("Models `TensorArrayWriteV3`.\n\n", DfOps_ArrayItemsExample);
  let arguments = (ins DfOps_ArrayType:$array, Index:$index, DfOps_Value:$item);
  let assemblyFormat = !strconcat("$array `[` $index `]` `,` $item ", DfOps_ArrayFormat);
}

def DfOps_ArrayGatherOp : DfOps_ArrayOp<"gather", [DfOps_IsBatchOf<"array">]> {
  let summary = "Read items of an array, and stack them";
  let description = !strconcat([{
    From then on, the array's items must fit `shape` too. Models
    `TensorArrayGatherV3`.
  }], DfOps_ArrayBatchExample);
  let arguments = (ins DfOps_ArrayType:$array, DfOps_IndexVector:$indices,
                       Optional<DfOps_Indices>:$shape);
  let results = (outs AnyTensor:$batch);
  let assemblyFormat = !strconcat("$array `[` $indices `:` type($indices) `]` ",
      DfOps_ShapeFormat, DfOps_ArrayFormat);
}

def DfOps_ArrayScatterOp : DfOps_ArrayOp<"scatter"> {
  let summary = "Write the rows of a tensor as items of an array";
  let description = !strconcat("Models `TensorArrayScatterV3`.\n\n", DfOps_ArrayBatchExample);
  let arguments = (ins DfOps_ArrayType:$array, DfOps_IndexVector:$indices,
                       AnyTensor:$batch);
  let assemblyFormat = !strconcat("$array `[` $indices `:` type($indices) `]` `,` $batch ",
      DfOps_ArrayFormat, " `,` type($batch)");
  let hasVerifier = 1;
  let extraClassDefinition = DfOps_VerifyBatch;
}

def DfOps_ArrayConcatOp : DfOps_ArrayOp<"concat", [DfOps_IsConcatOf<"array">]> {
  let summary = "Read all items of an array, and join them along their first axis";
  let description = !strconcat([{
    They must fit `shape`. It also gives the length of each. Models
    `TensorArrayConcatV3`.
  }], DfOps_ArrayBatchExample);
  let arguments = (ins DfOps_ArrayOfTensors:$array, Optional<DfOps_Indices>:$shape);
  let results = (outs AnyTensor:$joined, DfOps_Lengths:$lengths);
  let assemblyFormat = !strconcat("$array ", DfOps_ShapeFormat, DfOps_ArrayFormat);
}

def DfOps_ArraySplitOp : DfOps_ArrayOp<"split"> {
  let summary = "Write all items of an array, by cutting a tensor along its first axis";
  let description = !strconcat("Models `TensorArraySplitV3`.\n\n", DfOps_ArrayBatchExample);
  let arguments = (ins DfOps_ArrayOfTensors:$array, AnyTensor:$batch,
                       DfOps_IndexVector:$lengths);
  let assemblyFormat = !strconcat("$array `,` $batch `,` $lengths ", DfOps_ArrayFormat,
      " `,` type($batch) `,` type($lengths)");
  let hasVerifier = 1;
  let extraClassDefinition = DfOps_VerifyBatch;
}

def DfOps_ArrayGradientOp : DfOps_ArrayOp<"gradient"> {
  let summary = "The array that sums the gradients of another's items";
  let description = [{
    Each `source` has one, made when it is first asked for; the array then
    stops growing. It has that size and those shapes, after the axes of
    `shape`. Its items start as zeros, writes add to them, and each is read
    once. Models `TensorArrayGradV3` and `TensorArrayGradWithShape`.

    ```mlir
    %two = arith.constant 2 : index
    %array = dfops.array_new %two : !dfops.array<f32>
    %sums = dfops.array_gradient %array, "loss" : !dfops.array<f32> -> !dfops.array<f32>
    ```
  }];
  let arguments = (ins DfOps_ArrayType:$array, DfOps_TextAttr:$source,
                       Optional<DfOps_IndexVector>:$shape);
  let results = (outs DfOps_ArrayType:$gradient);
  let assemblyFormat = !strconcat("$array `,` $source ", DfOps_ShapeFormat, DfOps_ArrayFormat,
      " `->` qualified(type($gradient))");
  let hasVerifier = 1;
}

def DfOps_ArrayCloseOp : DfOps_ArrayOp<"close"> {
  let summary = "Free an array's items, and make all later ops on it fail";
  let description = !strconcat("Models `TensorArrayCloseV3`.\n\n", DfOps_ArrayItemsExample);
  let arguments = (ins DfOps_ArrayType:$array);
  let assemblyFormat = !strconcat("$array ", DfOps_ArrayFormat);
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_ARRAYOPS_TD
