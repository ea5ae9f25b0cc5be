// A variable whose only assignment was made by a kernel is not taken for an empty one.
// RUN: %run %s --gpu=emulated | FileCheck %s
// CHECK: 100 : i64
!scalar = !dfops.var<i64>

func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %first = arith.constant -100 : index
  %end = arith.constant 0 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  scf.for %i = %first to %end step %c1 {
    %m = dfops.mutex "m"[%i] on "gpu:0"
    %v = dfops.var_handle "v"[%i] on "gpu:0" : !scalar
    dfops.on "gpu:0" {
      dfops.parallel %thread in %c1 {
        dfops.critical_section %m {
          dfops.assign %v, %one : !scalar
        }
      }
    }
  }
  %total = scf.for %i = %first to %end step %c1 iter_args(%sum = %zero) -> i64 {
    %v = dfops.var_handle "v"[%i] on "gpu:0" : !scalar
    %x = dfops.read %v : !scalar
    dfops.destroy %v : !scalar
    %next = arith.addi %sum, %x : i64
    scf.yield %next : i64
  }
  return %total : i64
}
