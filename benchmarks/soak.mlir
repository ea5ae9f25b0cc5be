// The program of soak.py. Each of 64 tasks does `rounds` rounds of ten mixed operations. Each of the
// six totals must come to the number of rounds in all, and the barrier must end empty.
!count = !dfops.var<i64>
!vector = !dfops.var<tensor<16xi64>>
!line = !dfops.queue<[i64]>
!pairs = !dfops.barrier<!dfops.string, [i64, i64]>

func.func @main(%rounds: index) -> (i64, i64, i64, i64, i64, i64, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tasks = arith.constant 64 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %most = arith.constant 9223372036854775807 : i64
  %zeros = arith.constant dense<0> : tensor<16xi64>
  %ones = arith.constant dense<1> : tensor<16xi64>
  %unit = arith.constant dense<1> : tensor<1xi64>
  %m = dfops.mutex "m"
  %tickets = dfops.var_handle "tickets" : !count
  %added = dfops.var_handle "added" : !count
  %locked = dfops.var_handle "locked" guarded_by %m : !count
  %vector = dfops.var_handle "vector" : !vector
  %line = dfops.queue "line" {capacity = 8} : !line
  %pairs = dfops.barrier "pairs" : !pairs
  %dequeued = dfops.var_handle "dequeued" : !count
  %taken = dfops.var_handle "taken" : !count
  dfops.assign %tickets, %zero : !count
  dfops.assign %added, %zero : !count
  dfops.assign %dequeued, %zero : !count
  dfops.assign %taken, %zero : !count
  dfops.assign %vector, %zeros : !vector
  dfops.critical_section %m {
    dfops.assign %locked, %zero : !count
  }

  dfops.parallel %task in %tasks {
    %sums:2 = scf.for %round = %c0 to %rounds step %c1 iter_args(%got = %zero, %took = %zero) -> (i64, i64) {
      %ticket = dfops.count_up_to %tickets, %most : !count
      dfops.assign_add %added, %one : !count
      dfops.assign_add %vector, %ones : !vector
      dfops.enqueue %line, %one : !line
      %id = tensor.from_elements %ticket : tensor<1xi64>
      %key = dfops.to_string %id : tensor<1xi64>
      dfops.barrier_insert_many %pairs[0], %key, %id : !pairs, tensor<1x!dfops.string>, tensor<1xi64>
      dfops.critical_section %m {
        %old = dfops.read %locked : !count
        %new = arith.addi %old, %one : i64
        dfops.assign %locked, %new : !count
      }
      dfops.barrier_insert_many %pairs[1], %key, %unit : !pairs, tensor<1x!dfops.string>, tensor<1xi64>
      %x = dfops.dequeue %line : !line
      %tuple:4 = dfops.barrier_take_many %pairs, %c1 : !pairs
      %snapshot = dfops.read %vector : !vector
      %y = tensor.extract %tuple#3[%c0] : tensor<?xi64>
      %gotNext = arith.addi %got, %x : i64
      %tookNext = arith.addi %took, %y : i64
      scf.yield %gotNext, %tookNext : i64, i64
    }
    dfops.assign_add %dequeued, %sums#0 : !count
    dfops.assign_add %taken, %sums#1 : !count
  }

  %a = dfops.read %tickets : !count
  %b = dfops.read %added : !count
  %c = dfops.critical_section %m -> i64 {
    %value = dfops.read %locked : !count
    dfops.yield %value : i64
  }
  %all = dfops.read %vector : !vector
  %d = tensor.extract %all[%c0] : tensor<16xi64>
  %e = dfops.read %dequeued : !count
  %f = dfops.read %taken : !count
  %left = dfops.barrier_incomplete_size %pairs : !pairs
  return %a, %b, %c, %d, %e, %f, %left : i64, i64, i64, i64, i64, i64, index
}
