//===- ValueOps.td - Strings, signedness and printing ---------------------===//

#ifndef DFOPS_DIALECT_DFOPS_VALUEOPS_TD
#define DFOPS_DIALECT_DFOPS_VALUEOPS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

def DfOps_BitcastOp : DfOps_Op<"bitcast", [Pure, DfOps_RunsInKernel]> {
  let summary = "Change the signedness of integers";
  let description = [{
    Converts between `ui32` or `si32` and the signless `i32` that `arith`
    wants, and so for every width and for tensors. It costs nothing.

    ```mlir
    %bits = arith.constant -1 : i8
    %max = dfops.bitcast %bits : i8 to ui8
    ```
  }];
  let arguments = (ins DfOps_Value:$input);
  let results = (outs DfOps_Value:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `to` type($result)";
  let hasVerifier = 1;
  let hasFolder = 1;
}

def DfOps_StringConstantOp : DfOps_Op<"string_constant", [Pure]> {
  let summary = "A constant string, or a tensor of them";
  let description = [{
    A tensor's strings are listed flat, in row-major order. The `tensor` ops
    that move elements work on strings too.

    ```mlir
    %key = dfops.string_constant "alpha" : !dfops.string
    %keys = dfops.string_constant ["beta", "gamma"] : tensor<2x!dfops.string>
    ```
  }];
  let arguments = (ins StrArrayAttr:$values);
  let results = (outs AnyTypeOf<[DfOps_StringType,
                                 StaticShapeTensorOf<[DfOps_StringType]>]>:$result);
  let assemblyFormat = "custom<Strings>($values) attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def DfOps_ToStringOp : DfOps_Op<"to_string", [Pure,
    TypesMatchWith<"the result has a string for each integer", "input", "result",
        "::mlir::dfops::withElementType($_self, ::mlir::dfops::StringType::get($_ctxt))">]> {
  let summary = "Spell integers in decimal";
  let description = [{
    An `i1` gives `true` or `false`. Models `AsString`.

    ```mlir
    %ids = arith.constant dense<[7, -8]> : tensor<2xi64>
    %keys = dfops.to_string %ids : tensor<2xi64>
    ```
  }];
  let arguments = (ins DfOps_Value:$input);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$input attr-dict `:` type($input)";
  let hasVerifier = 1;
}

def DfOps_PrintOp : DfOps_Op<"print", [DfOps_Stateful, DfOps_IsStep]> {
  let summary = "Write a label and values as one line on standard error";
  let description = [{
    Lines from different tasks do not mix. Models `tf.print`.

    ```mlir
    %x = arith.constant dense<[1.0, 2.5]> : tensor<2xf32>
    dfops.print "weights", %x : tensor<2xf32>
    ```
  }];
  let arguments = (ins DfOps_TextAttr:$label, Variadic<DfOps_Value>:$values);
  let assemblyFormat = "$label attr-dict (`,` $values^ `:` type($values))?";
}

#endif // DFOPS_DIALECT_DFOPS_VALUEOPS_TD
