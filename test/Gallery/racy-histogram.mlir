// Workers gather a bin, add to it and scatter it back, overwriting each other. The fix
// is a scatter that adds.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
!bins = !dfops.var<tensor<2xi64>>

func.func @main() -> tensor<2xi64> {
  %c4 = arith.constant 4 : index
  %empty = arith.constant dense<0> : tensor<2xi64>
  %bin = arith.constant dense<1> : tensor<1xi32>
  %ones = arith.constant dense<1> : tensor<1xi64>
  %bins = dfops.var_handle "bins" : !bins
  dfops.assign %bins, %empty : !bins
  dfops.parallel %worker in %c4 {
    %old = dfops.gather %bins, %bin : !bins, tensor<1xi32>
    %new = arith.addi %old, %ones : tensor<1xi64>
    // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: an update of variable "bins" may be lost
    dfops.scatter update %bins, %bin, %new : !bins, tensor<1xi32>, tensor<1xi64>
  }
  %result = dfops.read %bins : !bins
  return %result : tensor<2xi64>
}
// BUG: exit 1

//--- fixed.mlir
!bins = !dfops.var<tensor<2xi64>>

func.func @main() -> tensor<2xi64> {
  %c4 = arith.constant 4 : index
  %empty = arith.constant dense<0> : tensor<2xi64>
  %bin = arith.constant dense<1> : tensor<1xi32>
  %ones = arith.constant dense<1> : tensor<1xi64>
  %bins = dfops.var_handle "bins" : !bins
  dfops.assign %bins, %empty : !bins
  dfops.parallel %worker in %c4 {
    dfops.scatter add %bins, %bin, %ones : !bins, tensor<1xi32>, tensor<1xi64>
  }
  %result = dfops.read %bins : !bins
  return %result : tensor<2xi64>
}
// FIXED: [0, 4] : tensor<2xi64>
