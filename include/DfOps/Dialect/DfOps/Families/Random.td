//===- Random.td - The ops on random numbers ------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_RANDOM_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_RANDOM_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

def DfOps_Stream : Type<
    CPred<"$_self == ::mlir::dfops::getStreamType($_self.getContext())">,
    "a position in a random stream, as tensor<3xi64>", "::mlir::RankedTensorType">,
    BuildableType<"::mlir::dfops::getStreamType($_builder.getContext())">;

class DfOps_DrawOp<string mnemonic, list<Type> elements>
    : DfOps_Op<mnemonic, [NoMemoryEffect]> {
  dag drawArguments = (ins DfOps_Stream:$stream, Variadic<Index>:$dynamic_sizes);
  let results = (outs RankedTensorOf<elements>:$result);
  let assemblyFormat =
      "$stream (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def DfOps_RandomUniformOp
    : DfOps_DrawOp<"random_uniform", [F16, BF16, F32, F64, I32, I64]> {
  let summary = "Uniform numbers from a position in a random stream";
  let description = [{
    A position is the low and high halves of a Philox counter, and then its key.
    The same position gives the same numbers. Floats lie in [0, 1), and every
    bit of an integer is random. Each unknown dimension takes an operand. Models
    `StatelessRandomUniformV2` and `StatelessRandomUniformFullIntV2`.

    ```mlir
    %stream = arith.constant dense<[0, 0, 42]> : tensor<3xi64>
    %n = arith.constant 5 : index
    %x = dfops.random_uniform %stream[%n] : tensor<?x2xf32>
    ```
  }];
  let arguments = drawArguments;
}

def DfOps_RandomNormalOp : DfOps_DrawOp<"random_normal", [F16, BF16, F32, F64]> {
  let summary = "Standard normal numbers from a position in a random stream";
  let description = [{
    As `dfops.random_uniform`. With `truncated`, a number two or more from zero
    is drawn again. Models `StatelessRandomNormalV2` and
    `StatelessTruncatedNormalV2`.

    ```mlir
    %stream = arith.constant dense<[0, 0, 42]> : tensor<3xi64>
    %x = dfops.random_normal %stream {truncated} : tensor<4xf32>
    ```
  }];
  let arguments = !con(drawArguments, (ins UnitAttr:$truncated));
}

class DfOps_SampleOp<string mnemonic> : DfOps_Op<mnemonic, [NoMemoryEffect,
    AllTypesMatch<["parameters", "result"]>]> {
  let arguments = (ins DfOps_Stream:$stream, RankedTensorOf<[F64]>:$parameters);
  let results = (outs RankedTensorOf<[F64]>:$result);
  let assemblyFormat = "operands attr-dict `:` type($result)";
}

def DfOps_RandomGammaOp : DfOps_SampleOp<"random_gamma"> {
  let summary = "A gamma-distributed number for each shape parameter";
  let description = [{
    The stream is as for `dfops.random_uniform`. Models `RandomGamma`.

    ```mlir
    %stream = arith.constant dense<[0, 0, 42]> : tensor<3xi64>
    %alphas = arith.constant dense<0.5> : tensor<4xf64>
    %x = dfops.random_gamma %stream, %alphas : tensor<4xf64>
    ```
  }];
}

def DfOps_RandomPoissonOp : DfOps_SampleOp<"random_poisson"> {
  let summary = "A Poisson-distributed count for each rate";
  let description = [{
    A rate that is not finite is its own result. Models `RandomPoissonV2`.

    ```mlir
    %stream = arith.constant dense<[0, 0, 42]> : tensor<3xi64>
    %rates = arith.constant dense<3.0> : tensor<4xf64>
    %x = dfops.random_poisson %stream, %rates : tensor<4xf64>
    ```
  }];
}

def DfOps_RandomClassesOp : DfOps_Op<"random_classes", [NoMemoryEffect]> {
  let summary = "Numbers of classes below `range`";
  let description = [{
    Each is as likely as any other, or with `zipf`, class `k` in proportion to
    `log((k + 2) / (k + 1))`. With `unique` none comes twice, and `tries` says how
    many were drawn for that. Models `UniformCandidateSampler` and
    `LogUniformCandidateSampler`.

    ```mlir
    %stream = arith.constant dense<[0, 0, 42]> : tensor<3xi64>
    %classes, %tries = dfops.random_classes %stream {range = 1000, unique} : tensor<5xi64>
    ```
  }];
  let arguments = (ins DfOps_Stream:$stream, ConfinedAttr<I64Attr, [IntPositive]>:$range,
                       UnitAttr:$zipf, UnitAttr:$unique);
  let results = (outs 1DTensorOf<[I64]>:$classes, I64:$tries);
  let assemblyFormat = "$stream attr-dict `:` type($classes)";
  let hasVerifier = 1;
}

def DfOps_RandomReserveOp : DfOps_ResourceOp<"random_reserve",
    [DfOps_Writes, DfOps_Supplies, DfOps_BorrowsLinear]> {
  let summary = "Take the next part of a variable's random stream";
  let description = [{
    Returns the position that the variable holds, and advances its counter by
    `blocks`, atomically. A draw of `n` numbers uses at most `256 * n` blocks.
    A variable without a value fails with `not_found`, unless `seeds` gives the
    key and the high half of the counter to start from; two zeros ask the
    operating system for them. Models `RngReadAndSkip`.

    ```mlir
    %v = dfops.var_handle "noise" : !dfops.var<tensor<3xi64>>
    %blocks = arith.constant 1024 : i64
    %stream = dfops.random_reserve %v, %blocks {seeds = array<i64: 7, 1>}
        : !dfops.var<tensor<3xi64>>
    ```
  }];
  let arguments = (ins DfOps_Storage:$variable, I64:$blocks,
      OptionalAttr<ConfinedAttr<DenseI64ArrayAttr, [DenseArrayCount<2>]>>:$seeds);
  let results = (outs DfOps_Stream:$stream);
  let assemblyFormat = "operands attr-dict `:` qualified(type($variable))";
  let hasVerifier = 1;
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_RANDOM_TD
