//===- Strings.td - The ops on strings ------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_STRINGS_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_STRINGS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

def DfOps_Strings : AnyTypeOf<[DfOps_StringType, TensorOf<[DfOps_StringType]>],
                              "a string or a tensor of them">;
def DfOps_Longs : AnyTypeOf<[I64, TensorOf<[I64]>], "an i64 or a tensor of them">;

defvar DfOps_GivesLongs = "::mlir::IntegerType::get($_ctxt, 64)";
defvar DfOps_GivesStrings = "::mlir::dfops::StringType::get($_ctxt)";

// The result has an `element` for each of the input's.
class DfOps_StringMap<string mnemonic, string element> : DfOps_Op<mnemonic, [Pure,
    TypesMatchWith<"the result has the shape of the input", "input", "result",
                   "::mlir::dfops::withElementType($_self, " # element # ")">]> {
  let arguments = (ins DfOps_Strings:$input);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

// The operands have one shape, or are scalars; else it fails.
class DfOps_StringZip<string mnemonic>
    : DfOps_Op<mnemonic, [DfOps_Stateful, InferTypeOpAdaptor]> {
  let results = (outs AnyType:$result);
  let assemblyFormat = "operands attr-dict `:` type(operands)";
}

def DfOps_StringHashOp : DfOps_StringMap<"string_hash", DfOps_GivesLongs> {
  let summary = "Hash each string to an `i64`";
  let description = [{
    The function is `"farm"` (FarmHash's Fingerprint64), `"murmur"`
    (MurmurHash64A) or `"sip"` (SipHash-2-4), which needs a `key` of two words.
    `StringToHashBucketFast`, `StringToHashBucket` and
    `StringToHashBucketStrong` are the unsigned remainders of these.

    ```mlir
    %word = dfops.string_constant "alpha" : !dfops.string
    %hash = dfops.string_hash "sip" %word {key = array<i64: 1, 2>} : !dfops.string
    ```
  }];
  let arguments = (ins StrAttr:$function, DfOps_Strings:$input,
                       OptionalAttr<DenseI64ArrayAttr>:$key);
  let assemblyFormat = "$function $input attr-dict `:` type($input)";
  let hasVerifier = 1;
}

def DfOps_FingerprintOp : DfOps_Op<"fingerprint", [DfOps_Stateful, InferTypeOpAdaptor]> {
  let summary = "Hash each row of a tensor to eight bytes";
  let description = [{
    Gives a matrix of `ui8`. A scalar is `invalid_argument`. Models
    `Fingerprint`.

    ```mlir
    %rows = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
    %bytes = dfops.fingerprint %rows : tensor<2x2xi32>
    ```
  }];
  let arguments = (ins DfOps_Value:$input);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

def DfOps_StringInternOp : DfOps_StringMap<"string_intern", DfOps_GivesLongs> {
  let summary = "Number the strings, so that equal ones get one number";
  let description = [{
    Each gets the row-major position of the first that equals it, as an `i64`.

    ```mlir
    %words = dfops.string_constant ["a", "b", "a"] : tensor<3x!dfops.string>
    %ids = dfops.string_intern %words : tensor<3x!dfops.string>
    ```
  }];
}

def DfOps_StringLengthOp : DfOps_StringMap<"string_length", DfOps_GivesLongs> {
  let summary = "Count the bytes of each string, as an `i64`";
  let description = [{
    With `utf8` it counts characters. Models `StringLength`.

    ```mlir
    %word = dfops.string_constant "né" : !dfops.string
    %two = dfops.string_length %word {utf8} : !dfops.string
    ```
  }];
  let arguments = (ins DfOps_Strings:$input, UnitAttr:$utf8);
}

class DfOps_StringEdit<string name, string what, string model>
    : DfOps_StringMap<"string_" # name, DfOps_GivesStrings> {
  let summary = what;
  let description = [{
    Other bytes stay as they are. Models `}] # model # [{`.

    ```mlir
    %word = dfops.string_constant " Alpha " : !dfops.string
    %edited = dfops.string_}] # name # [{ %word : !dfops.string
    ```
  }];
}

def DfOps_StringLowerOp
    : DfOps_StringEdit<"lower", "Put ASCII letters in lower case", "StringLower">;
def DfOps_StringUpperOp
    : DfOps_StringEdit<"upper", "Put ASCII letters in upper case", "StringUpper">;
def DfOps_StringStripOp
    : DfOps_StringEdit<"strip", "Drop ASCII white space from both ends", "StringStrip">;

def DfOps_StringFormatOp : DfOps_StringMap<"string_format", DfOps_GivesStrings> {
  let summary = "Spell each element as `printf` does";
  let description = [{
    The format is `%`, at most one flag, a width, a precision, and `d` for
    integers, `f`, `e` or `g` for floats, or `s` for strings. A width or
    precision has at most six digits. Models `AsString`.

    ```mlir
    %x = arith.constant dense<[0.5, 12.0]> : tensor<2xf32>
    %text = dfops.string_format "%06.2f" %x : tensor<2xf32>
    ```
  }];
  let arguments = (ins DfOps_TextAttr:$format, DfOps_Value:$input);
  let assemblyFormat = "$format $input attr-dict `:` type($input)";
  let hasVerifier = 1;
}

def DfOps_StringParseOp : DfOps_Op<"string_parse", [DfOps_Stateful]> {
  let summary = "Read a number from each string";
  let description = [{
    White space may surround it. Any other text, and an integer that does not
    fit, are `invalid_argument`. Models `StringToNumber`.

    ```mlir
    %text = dfops.string_constant "1.5e3" : !dfops.string
    %x = dfops.string_parse %text : !dfops.string to f32
    ```
  }];
  let arguments = (ins DfOps_Strings:$input);
  let results = (outs DfOps_Value:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `to` type($result)";
  let hasVerifier = 1;
}

def DfOps_StringEqualOp : DfOps_StringZip<"string_equal"> {
  let summary = "Compare strings, byte for byte";
  let description = [{
    The operands have one shape, or are scalars; else it fails with
    `invalid_argument`. Models `Equal`.

    ```mlir
    %words = dfops.string_constant ["a", "b"] : tensor<2x!dfops.string>
    %b = dfops.string_constant "b" : !dfops.string
    %same = dfops.string_equal %words, %b : tensor<2x!dfops.string>, !dfops.string
    ```
  }];
  let arguments = (ins DfOps_Strings:$lhs, DfOps_Strings:$rhs);
}

def DfOps_StringJoinOp : DfOps_StringZip<"string_join"> {
  let summary = "Join the strings at each position";
  let description = [{
    The operands are shaped as for `dfops.string_equal`. Models `StringJoin` and
    `Add`.

    ```mlir
    %a = dfops.string_constant "a" : !dfops.string
    %path = dfops.string_join %a, %a {separator = "/"} : !dfops.string, !dfops.string
    ```
  }];
  let arguments = (ins Variadic<DfOps_Strings>:$inputs,
                       DefaultValuedStrAttr<StrAttr, "">:$separator);
  let assemblyFormat = "$inputs attr-dict `:` type($inputs)";
}

def DfOps_SubstringOp : DfOps_StringZip<"substring"> {
  let summary = "Take a part of each string";
  let description = [{
    A negative start counts from the end, and one outside the string is
    `invalid_argument`. A length ends with the string, as does a negative one in
    bytes. With `utf8` both count characters. The operands are shaped as for
    `dfops.string_equal`. Models `Substr`.

    ```mlir
    %word = dfops.string_constant "alpha" : !dfops.string
    %two = arith.constant 2 : i64
    %ph = dfops.substring %word, %two, %two : !dfops.string, i64, i64
    ```
  }];
  let arguments = (ins DfOps_Strings:$input, DfOps_Longs:$start, DfOps_Longs:$length,
                       UnitAttr:$utf8);
}

def DfOps_StringReduceOp : DfOps_Op<"string_reduce", [DfOps_Stateful, InferTypeOpAdaptor]> {
  let summary = "Join strings along some axes";
  let description = [{
    The first of the axes is the innermost. The result's rank is unknown. An
    axis that does not exist is `out_of_range`, and one that is named twice is
    `invalid_argument`. Models `ReduceJoin`.

    ```mlir
    %words = dfops.string_constant ["a", "b"] : tensor<2x!dfops.string>
    %last = arith.constant -1 : i64
    %line = dfops.string_reduce %words, %last {separator = " "} : tensor<2x!dfops.string>, i64
    ```
  }];
  let arguments = (ins DfOps_Strings:$input, DfOps_Longs:$axes,
                       DefaultValuedStrAttr<StrAttr, "">:$separator, UnitAttr:$keep_dims);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = "operands attr-dict `:` type(operands)";
}

class DfOps_StringCut<string mnemonic>
    : DfOps_Op<mnemonic, [Pure, InferTypeOpAdaptor]> {
  dag cutArguments = (ins 1DTensorOf<[DfOps_StringType]>:$input, DfOps_StringType:$separator);
  let results = (outs AnyRankedTensor:$indices, AnyRankedTensor:$pieces,
                      AnyRankedTensor:$shape);
  let assemblyFormat = "$input `,` $separator attr-dict `:` type($input)";
}

def DfOps_StringSplitOp : DfOps_StringCut<"string_split"> {
  let summary = "Cut each string of a vector at a separator";
  let description = [{
    An empty separator stands for runs of white space. It cuts at most
    `max_splits` times, unless that is negative. The results are a sparse matrix
    with a row for each string: the row and column of each piece, the pieces,
    and the matrix's shape. Models `StringSplitV2`.

    ```mlir
    %lines = dfops.string_constant ["a, b", "c"] : tensor<2x!dfops.string>
    %comma = dfops.string_constant ", " : !dfops.string
    %indices, %pieces, %shape = dfops.string_split %lines, %comma : tensor<2x!dfops.string>
    ```
  }];
  let arguments = !con(cutArguments, (ins DefaultValuedAttr<I64Attr, "-1">:$max_splits));
}

def DfOps_StringTokenizeOp : DfOps_StringCut<"string_tokenize"> {
  let summary = "Cut each string of a vector at any of some bytes";
  let description = [{
    With no such bytes, each byte is a piece. An empty string has no pieces, and
    `skip_empty` drops all empty ones. The results are those of
    `dfops.string_split`. Models `StringSplit`.

    ```mlir
    %lines = dfops.string_constant ["a, b", "c"] : tensor<2x!dfops.string>
    %marks = dfops.string_constant ", " : !dfops.string
    %indices, %pieces, %shape = dfops.string_tokenize %lines, %marks {skip_empty}
        : tensor<2x!dfops.string>
    ```
  }];
  let arguments = !con(cutArguments, (ins UnitAttr:$skip_empty));
}

def DfOps_StringReplaceOp : DfOps_Op<"string_replace",
    [DfOps_Stateful, AllTypesMatch<["input", "result"]>]> {
  let summary = "Replace what a regular expression matches";
  let description = [{
    The pattern has the syntax of RE2, and both are UTF-8. One that is malformed
    is `invalid_argument`, and one that needs ten million steps of backtracking
    is `resource_exhausted`. In the replacement, a backslash and a digit stand
    for a group. With `once`, only the first match in each string is replaced.
    Models `RegexReplace`.

    ```mlir
    %line = dfops.string_constant "a, b!" : !dfops.string
    %marks = dfops.string_constant "[[:punct:]]" : !dfops.string
    %nothing = dfops.string_constant "" : !dfops.string
    %plain = dfops.string_replace %line, %marks, %nothing : !dfops.string
    ```
  }];
  let arguments = (ins DfOps_Strings:$input, DfOps_StringType:$pattern,
                       DfOps_StringType:$replacement, UnitAttr:$once);
  let results = (outs DfOps_Strings:$result);
  let assemblyFormat = "operands attr-dict `:` type($input)";
}

class DfOps_VectorOf<Type element, string built>
    : Type<CPred<"$_self == ::mlir::dfops::getBatchType(" #
                 !subst("$_builder.getContext()", "$_self.getContext()", built) # ")">,
           "a vector of " # element.summary # ", of unknown length", "::mlir::RankedTensorType">,
      BuildableType<"::mlir::dfops::getBatchType(" # built # ")">;
def DfOps_StringVector
    : DfOps_VectorOf<DfOps_StringType, "::mlir::dfops::StringType::get($_builder.getContext())">;
def DfOps_Codes : DfOps_VectorOf<I32, "::mlir::IntegerType::get($_builder.getContext(), 32)">;
def DfOps_Splits : DfOps_VectorOf<I64, "::mlir::IntegerType::get($_builder.getContext(), 64)">;

def DfOps_StringJoinRunsOp : DfOps_Op<"string_join_runs", [DfOps_Stateful]> {
  let summary = "Join runs of neighbours in a vector of strings";
  let description = [{
    Run `i` goes from `splits[i]` up to `splits[i + 1]`. The splits start at 0,
    never fall, and end at the length; else it fails with `invalid_argument`.

    ```mlir
    %words = dfops.string_constant ["a", "b", "c"] : tensor<3x!dfops.string>
    %splits = arith.constant dense<[0, 2, 3]> : tensor<3xi64>
    %lines = dfops.string_join_runs %words, %splits {separator = " "}
        : tensor<3x!dfops.string>, tensor<3xi64>
    ```
  }];
  let arguments = (ins 1DTensorOf<[DfOps_StringType]>:$input, 1DTensorOf<[I64]>:$splits,
                       DefaultValuedStrAttr<StrAttr, "">:$separator);
  let results = (outs DfOps_StringVector:$result);
  let assemblyFormat = "operands attr-dict `:` type(operands)";
}

def DfOps_StringDecodeOp : DfOps_Op<"string_decode", [Pure]> {
  let summary = "The bytes or characters of strings, as numbers";
  let description = [{
    Gives one vector of `i32` for all, and the splits between the strings, as
    `dfops.string_join_runs` takes them. With `utf8` they are code points, and -1
    for each piece that is not UTF-8. Models `UnicodeDecode` and `DecodeRaw`.

    ```mlir
    %word = dfops.string_constant "né" : !dfops.string
    %codes, %splits = dfops.string_decode %word {utf8} : !dfops.string
    ```
  }];
  let arguments = (ins DfOps_Strings:$input, UnitAttr:$utf8);
  let results = (outs DfOps_Codes:$codes, DfOps_Splits:$splits);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

def DfOps_StringEncodeOp : DfOps_StringMap<"string_encode", DfOps_GivesStrings> {
  let summary = "Each code point as a string in UTF-8";
  let description = [{
    A number that is no character gives an empty string. With
    `dfops.string_join_runs`, models `UnicodeEncode`.

    ```mlir
    %code = arith.constant 233 : i32
    %letter = dfops.string_encode %code : i32
    ```
  }];
  let arguments = (ins AnyTypeOf<[I32, TensorOf<[I32]>]>:$input);
}

def DfOps_StringSummaryOp : DfOps_Op<"string_summary", [Pure]> {
  let summary = "A whole tensor as one string";
  let description = [{
    It shows `edge` items at both ends of each axis, or all if that is negative.
    Models `StringFormat`.

    ```mlir
    %x = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
    %text = dfops.string_summary %x {edge = 1} : tensor<3xi32>
    ```
  }];
  let arguments = (ins DfOps_Value:$input, DefaultValuedAttr<I64Attr, "-1">:$edge);
  let results = (outs DfOps_StringType:$result);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

def DfOps_ParseExamplesOp : DfOps_Op<"parse_examples", [DfOps_Stateful]> {
  let summary = "Read features from `tf.train.Example`s";
  let description = [{
    For each key it gives a vector of `f32`, `i64` or strings, with the values of
    all examples. `counts` is a matrix of `i64` with a row for each key: how many
    each example has, or -1 if it lacks the feature. A malformed example, and a
    feature of another type, are `invalid_argument`. Models `ParseExample`.

    ```mlir
    %examples = dfops.string_constant [""] : tensor<1x!dfops.string>
    %keys = dfops.string_constant ["age"] : tensor<1x!dfops.string>
    %counts, %ages = dfops.parse_examples %examples, %keys
        : tensor<1x!dfops.string>, tensor<1x!dfops.string> -> tensor<?x?xi64>, tensor<?xf32>
    ```
  }];
  let arguments = (ins 1DTensorOf<[DfOps_StringType]>:$examples,
                       1DTensorOf<[DfOps_StringType]>:$keys);
  let results = (outs 2DTensorOf<[I64]>:$counts,
                      Variadic<1DTensorOf<[F32, I64, DfOps_StringType]>>:$values);
  let assemblyFormat = "operands attr-dict `:` type(operands) `->` type(results)";
  let hasVerifier = 1;
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_STRINGS_TD
