// The conformance cases cover TensorFlow's ops on strings. These cover what only hand-written IR can
// say.
//
// RUN: %run %s --keep-going --step=numbers --step=rows --step=extremes --step=disagree | FileCheck %s

// CHECK: [255, 0] : tensor<2xui8>
// CHECK-NEXT: 1.5 : f16
// CHECK-NEXT: ["+0.5", "-inf"] : tensor<2x!dfops.string>
// CHECK-NEXT: [0, 1, 0] : tensor<3xi64>
func.func @numbers() -> (tensor<2xui8>, f16, tensor<2x!dfops.string>, tensor<3xi64>) {
  %texts = dfops.string_constant ["+255", " 0\n"] : tensor<2x!dfops.string>
  %bytes = dfops.string_parse %texts : tensor<2x!dfops.string> to tensor<2xui8>
  %text = dfops.string_constant "15e-1" : !dfops.string
  %half = dfops.string_parse %text : !dfops.string to f16
  %x = arith.constant dense<[0.5, 0xFF80]> : tensor<2xbf16>
  %spelled = dfops.string_format "%+g" %x : tensor<2xbf16>
  %words = dfops.string_constant ["a\00b", "a\00c", "a\00b"] : tensor<3x!dfops.string>
  %ids = dfops.string_intern %words : tensor<3x!dfops.string>
  return %bytes, %half, %spelled, %ids : tensor<2xui8>, f16, tensor<2x!dfops.string>, tensor<3xi64>
}

// CHECK-NEXT: "new\00b\00new" : !dfops.string
func.func @rows() -> tensor<*x!dfops.string> {
  %v = dfops.var_handle "names" : !dfops.var<tensor<3x!dfops.string>>
  %names = dfops.string_constant ["a", "b", "c"] : tensor<3x!dfops.string>
  dfops.assign %v, %names : !dfops.var<tensor<3x!dfops.string>>
  %last = arith.constant 2 : index
  %new = dfops.string_constant "new" : !dfops.string
  dfops.scatter update %v, %last, %new : !dfops.var<tensor<3x!dfops.string>>, index, !dfops.string
  %at = arith.constant dense<[2, 1, 2]> : tensor<3xi32>
  %picked = dfops.gather %v, %at : !dfops.var<tensor<3x!dfops.string>>, tensor<3xi32>
  %axis = arith.constant 0 : i64
  %line = dfops.string_reduce %picked, %axis {separator = "\00"} : tensor<3x!dfops.string>, i64
  return %line : tensor<*x!dfops.string>
}

// CHECK-NEXT: "bc" : !dfops.string
// CHECK-NEXT: "" : !dfops.string
func.func @extremes() -> (!dfops.string, !dfops.string) {
  %word = dfops.string_constant "abc" : !dfops.string
  %one = arith.constant 1 : i64
  %most = arith.constant 9223372036854775807 : i64
  %least = arith.constant -9223372036854775808 : i64
  %rest = dfops.substring %word, %one, %most {utf8} : !dfops.string, i64, i64
  %none = dfops.try -> !dfops.string {
    %part = dfops.substring %word, %least, %least {utf8} : !dfops.string, i64, i64
    dfops.yield %word : !dfops.string
  } catch invalid_argument {
    %empty = dfops.string_constant "" : !dfops.string
    dfops.yield %empty : !dfops.string
  }
  return %rest, %none : !dfops.string, !dfops.string
}

// CHECK: invalid_argument: the shapes [2] and [1] disagree
func.func @disagree() -> tensor<2xi1> {
  %two = dfops.string_constant ["a", "b"] : tensor<2x!dfops.string>
  %one = dfops.string_constant ["a"] : tensor<1x!dfops.string>
  %same = dfops.string_equal %two, %one : tensor<2x!dfops.string>, tensor<1x!dfops.string>
  return %same : tensor<2xi1>
}
