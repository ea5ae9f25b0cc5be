// What the ops on text do with bad input. test/Conformance has their values.
// RUN: %run %s --keep-going --json --step=backtracking --step=replacement --step=splits --step=keys \
// RUN:   --step=rates | FileCheck %s

!string = !dfops.string

// CHECK: {"error":"ResourceExhausted",{{.*}}the pattern \"(a|aa)+[^a]\" fails on
func.func @backtracking() -> !string {
  %text = dfops.string_constant "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" : !string
  %pattern = dfops.string_constant "(a|aa)+[^a]" : !string
  %replaced = dfops.string_replace %text, %pattern, %text : !string
  return %replaced : !string
}

// CHECK-NEXT: {"error":"InvalidArgument",{{.*}}a backslash needs a digit or another after it
func.func @replacement() -> !string {
  %text = dfops.string_constant "a" : !string
  %replacement = dfops.string_constant "b\\" : !string
  %replaced = dfops.string_replace %text, %text, %replacement : !string
  return %replaced : !string
}

// CHECK-NEXT: {"error":"InvalidArgument",{{.*}}the splits must rise from 0 to 2
func.func @splits() -> tensor<?x!string> {
  %words = dfops.string_constant ["a", "b"] : tensor<2x!string>
  %splits = arith.constant dense<[0, 9, 2]> : tensor<3xi64>
  %lines = dfops.string_join_runs %words, %splits : tensor<2x!string>, tensor<3xi64>
  return %lines : tensor<?x!string>
}

// CHECK-NEXT: {"error":"InvalidArgument",{{.*}}there are 2 keys for 1 features
func.func @keys() -> tensor<?xf32> {
  %keys = dfops.string_constant ["", "b"] : tensor<2x!string>
  %counts, %values = dfops.parse_examples %keys, %keys
      : tensor<2x!string>, tensor<2x!string> -> tensor<?x?xi64>, tensor<?xf32>
  return %values : tensor<?xf32>
}

// No parameter makes a sampler try for ever.
// CHECK-NEXT: "data":["nan","inf",0.0]}{{.*}}"data":["nan","inf","nan"]}
func.func @rates() -> (tensor<3xf64>, tensor<3xf64>) {
  %stream = arith.constant dense<[0, 0, 42]> : tensor<3xi64>
  %odd = arith.constant dense<[0x7FF8000000000000, 0x7FF0000000000000, -5.0]> : tensor<3xf64>
  %counts = dfops.random_poisson %stream, %odd : tensor<3xf64>
  %times = dfops.random_gamma %stream, %odd : tensor<3xf64>
  return %counts, %times : tensor<3xf64>, tensor<3xf64>
}
