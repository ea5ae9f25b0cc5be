//===- Accumulators.td - The ops on accumulators --------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORS_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"
include "DfOps/Dialect/DfOps/Families/AccumulatorsTypes.td"

def DfOps_AccumulatorOp : DfOps_HandleOp<"accumulator"> {
  let summary = "Name a sum that drops stale values";
  let description = [{
    It has a step, which starts at 0. A take gives the mean, or with `sum` the
    sum. If the type has no rank, `leading_dims` may still say how every shape
    starts, with -1 for any size. Models `ConditionalAccumulator` and
    `SparseConditionalAccumulator`.

    ```mlir
    %a = dfops.accumulator "gradient" {sum} : !dfops.accumulator<tensor<8xf32>>
    ```
  }];
  let arguments = !con(handleArguments, (ins UnitAttr:$sum,
      OptionalAttr<DenseI64ArrayAttr>:$leading_dims));
  let results = (outs DfOps_AccumulatorType:$result);
  let assemblyFormat = handleFormat # "attr-dict `:` qualified(type($result))";
  let extraClassDeclaration = "::llvm::SmallVector<int64_t> getSettings();";
  let hasVerifier = 1;
}

def DfOps_AccumulateOp : DfOps_ResourceOp<"accumulate", [DfOps_Supplies]> {
  let summary = "Add a value, unless it is stale";
  let description = [{
    Does nothing if `step` is below the accumulator's. A shape that does not fit
    the type, or differs from that of the sum so far, is `invalid_argument`.
    Models `AccumulatorApplyGradient`.

    ```mlir
    %a = dfops.accumulator "a" : !dfops.accumulator<f32>
    %step = arith.constant 0 : i64
    %x = arith.constant 0.5 : f32
    dfops.accumulate %a, %x step %step : !dfops.accumulator<f32>, f32
    ```
  }];
  let arguments = (ins DfOps_DenseAccumulator:$accumulator, DfOps_Value:$value, I64:$step);
  let assemblyFormat = "$accumulator `,` $value `step` $step " #
      "attr-dict `:` qualified(type($accumulator)) `,` type($value)";
  let hasVerifier = 1;
}

def DfOps_AccumulateRowsOp : DfOps_ResourceOp<"accumulate_rows", [DfOps_Supplies]> {
  let summary = "Add some rows, unless they are stale";
  let description = [{
    As `accumulate`, with a row for each of a vector of indices. These should
    rise; otherwise an index may come out of a take more than once. One past the
    type's first dimension is `invalid_argument`, and so is a `shape`, that of
    the whole value, if it does not fit. Models `SparseAccumulatorApplyGradient`.

    ```mlir
    %a = dfops.accumulator "a" : !dfops.accumulator<sparse tensor<9xf32>>
    %step = arith.constant 0 : i64
    %indices = arith.constant dense<[2, 5]> : tensor<2xi64>
    %rows = arith.constant dense<0.5> : tensor<2xf32>
    dfops.accumulate_rows %a[%indices], %rows step %step
        : !dfops.accumulator<sparse tensor<9xf32>>, tensor<2xi64>, tensor<2xf32>
    ```
  }];
  let arguments = (ins DfOps_SparseAccumulator:$accumulator, TensorOf<[I64]>:$indices,
                       AnyTensor:$rows, I64:$step, Optional<TensorOf<[I64]>>:$shape);
  let assemblyFormat = "$accumulator `` `[` $indices `]` `,` $rows `step` $step " #
      "(`shape` `(` $shape^ `:` type($shape) `)`)? attr-dict " #
      "`:` qualified(type($accumulator)) `,` type($indices) `,` type($rows)";
  let hasVerifier = 1;
}

def DfOps_AccumulatorTakeOp : DfOps_ResourceOp<"accumulator_take",
    [DfOps_Takes, DfOps_InSteps, DfOps_WaitOpInterface, InferTypeOpAdaptor]> {
  let summary = "Wait for a number of values, and take the mean or sum of all";
  let description = [{
    Empties the accumulator and adds 1 to its step. Takes are served in order of
    arrival, and a `count` below 1 is `invalid_argument`. A sparse accumulator
    returns the indices, the rows, and the shape of the whole value, with -1 for
    an unknown number of rows. Its mean divides each row by how often that was
    added. Models `AccumulatorTakeGradient` and `SparseAccumulatorTakeGradient`.

    ```mlir
    %a = dfops.accumulator "a" : !dfops.accumulator<f32>
    %n = arith.constant 4 : index
    %mean = dfops.accumulator_take %a, %n : !dfops.accumulator<f32>
    ```
  }];
  let arguments = !con((ins DfOps_AccumulatorType:$accumulator, Index:$count),
                       DfOps_TimeoutArguments);
  let results = (outs Variadic<DfOps_Value>:$results);
  let assemblyFormat = "$accumulator `,` $count (`timeout` $timeout^)? " #
      "attr-dict `:` qualified(type($accumulator))";
}

def DfOps_AccumulatorSetStepOp : DfOps_ResourceOp<"accumulator_set_step"> {
  let summary = "Set the step below which values are stale";
  let description = [{
    What was added stays. Models `AccumulatorSetGlobalStep`.

    ```mlir
    %a = dfops.accumulator "a" : !dfops.accumulator<f32>
    %step = arith.constant 100 : i64
    dfops.accumulator_set_step %a, %step : !dfops.accumulator<f32>
    ```
  }];
  let arguments = (ins DfOps_AccumulatorType:$accumulator, I64:$step);
  let assemblyFormat = "$accumulator `,` $step attr-dict `:` qualified(type($accumulator))";
}

def DfOps_AccumulatorSizeOp : DfOps_ResourceOp<"accumulator_size", [DfOps_Measures]> {
  let summary = "Count the values added since the last take";
  let description = [{
    Models `AccumulatorNumAccumulated`.

    ```mlir
    %a = dfops.accumulator "a" : !dfops.accumulator<f32>
    %n = dfops.accumulator_size %a : !dfops.accumulator<f32>
    ```
  }];
  let arguments = (ins DfOps_AccumulatorType:$accumulator);
  let results = (outs Index:$result);
  let assemblyFormat = "$accumulator attr-dict `:` qualified(type($accumulator))";
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_ACCUMULATORS_TD
