// Workers decay a shared weight without a lock, and may overwrite each other. That is
// the algorithm's intent, so the fix declares it on the variable.
//
// RUN: %{split}
// RUN: %{check-bug} | FileCheck %s --check-prefix=BUG
// RUN: %{run-fixed} | FileCheck %s --check-prefix=FIXED --match-full-lines

//--- bug.mlir
func.func @main() -> i1 {
  %c4 = arith.constant 4 : index
  %start = arith.constant 1.0 : f32
  %decay = arith.constant 0.5 : f32
  %weight = dfops.var_handle "weight" : !dfops.var<f32>
  dfops.assign %weight, %start : !dfops.var<f32>
  dfops.parallel %worker in %c4 {
    %old = dfops.read %weight : !dfops.var<f32>
    %new = arith.mulf %old, %decay : f32
    // BUG: bug.mlir:[[@LINE+1]]:{{[0-9]+}}: error: an update of variable "weight" may be lost
    dfops.assign %weight, %new : !dfops.var<f32>
  }
  %end = dfops.read %weight : !dfops.var<f32>
  %shrank = arith.cmpf olt, %end, %start : f32
  return %shrank : i1
}
// BUG: exit 1

//--- fixed.mlir
func.func @main() -> i1 {
  %c4 = arith.constant 4 : index
  %start = arith.constant 1.0 : f32
  %decay = arith.constant 0.5 : f32
  %weight = dfops.var_handle "weight" {allow_lost_updates} : !dfops.var<f32>
  dfops.assign %weight, %start : !dfops.var<f32>
  dfops.parallel %worker in %c4 {
    %old = dfops.read %weight : !dfops.var<f32>
    %new = arith.mulf %old, %decay : f32
    dfops.assign %weight, %new : !dfops.var<f32>
  }
  %end = dfops.read %weight : !dfops.var<f32>
  %shrank = arith.cmpf olt, %end, %start : f32
  return %shrank : i1
}
// FIXED: true : i1
