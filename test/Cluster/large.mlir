// MPI's counts are `int`, and this tensor has more bytes than that. It needs 5 GB.
// REQUIRES: long
// RUN: %mpirun 2 dfops-run %s --cluster=worker:1,ps:1 | FileCheck %s
// CHECK: 0 : index

func.func @main() -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %n = arith.constant 270000000 : index
  %iota = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  %wrong = dfops.on "/job:ps" -> index {
    %count = scf.for %i = %zero to %n step %one iter_args(%sum = %zero) -> index {
      %x = tensor.extract %iota[%i] : tensor<?xindex>
      %differs = arith.cmpi ne, %x, %i : index
      %error = arith.index_castui %differs : i1 to index
      %next = arith.addi %sum, %error : index
      scf.yield %next : index
    }
    dfops.yield %count : index
  }
  return %wrong : index
}
