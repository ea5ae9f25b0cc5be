// The DfOps side of contention.py. Each function does about `n` operations in all,
// and its first result is a checksum that contention.cpp must match.

// The second result is how often the least lucky task got the mutex.
func.func @mutex(%tasks: index, %n: i64) -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %m = dfops.mutex "m"
  %total = dfops.var_handle "total" guarded_by %m : !dfops.var<i64>
  %fewest = dfops.var_handle "fewest" guarded_by %m : !dfops.var<i64>
  dfops.critical_section %m {
    dfops.assign %total, %zero : !dfops.var<i64>
    dfops.assign %fewest, %n : !dfops.var<i64>
  }
  dfops.parallel %task in %tasks {
    %turns = scf.while (%count = %zero) : (i64) -> i64 {
      %lock = dfops.mutex_lock %m
      %old = dfops.read %total : !dfops.var<i64>
      %more = arith.cmpi slt, %old, %n : i64
      %step = arith.extui %more : i1 to i64
      dfops.assign_add %total, %step : !dfops.var<i64>
      dfops.consume_mutex_lock %lock
      scf.condition(%more) %count : i64
    } do {
    ^bb0(%count: i64):
      %next = arith.addi %count, %one : i64
      scf.yield %next : i64
    }
    dfops.critical_section %m {
      %old = dfops.read %fewest : !dfops.var<i64>
      %new = arith.minsi %old, %turns : i64
      dfops.assign %fewest, %new : !dfops.var<i64>
    }
  }
  %lock = dfops.mutex_lock %m
  %sum = dfops.read %total : !dfops.var<i64>
  %least = dfops.read %fewest : !dfops.var<i64>
  dfops.consume_mutex_lock %lock
  return %sum, %least : i64, i64
}

// Even tasks produce and odd ones consume, through 256 slots.
func.func @queue(%tasks: index, %n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %q = dfops.queue "q" {capacity = 256} : !dfops.queue<[i64]>
  %total = dfops.var_handle "received" : !dfops.var<i64>
  dfops.assign %total, %zero : !dfops.var<i64>
  %all = arith.index_cast %tasks : index to i64
  %pairs = arith.shrui %all, %one : i64
  %each = arith.divui %n, %pairs : i64
  dfops.parallel %task in %tasks {
    %number = arith.index_cast %task : index to i64
    %is_odd = arith.trunci %number : i64 to i1
    scf.if %is_odd {
      %sum = scf.for %i = %zero to %each step %one iter_args(%so_far = %zero) -> i64 : i64 {
        %x = dfops.dequeue %q : !dfops.queue<[i64]>
        %next = arith.addi %so_far, %x : i64
        scf.yield %next : i64
      }
      dfops.assign_add %total, %sum : !dfops.var<i64>
    } else {
      scf.for %i = %zero to %each step %one : i64 {
        dfops.enqueue %q, %i : !dfops.queue<[i64]>
      }
    }
  }
  %result = dfops.read %total : !dfops.var<i64>
  return %result : i64
}

func.func @spawn(%unused: index, %n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %sum = scf.for %i = %zero to %n step %one iter_args(%so_far = %zero) -> i64 : i64 {
    %task = dfops.spawn -> i64 {
      %next = arith.addi %so_far, %i : i64
      dfops.yield %next : i64
    }
    %joined = dfops.join %task : !dfops.task<i64>
    scf.yield %joined : i64
  }
  return %sum : i64
}
