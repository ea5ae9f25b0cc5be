// What a worker asks of a server, n times. asks.py runs the steps.

!int = !dfops.var<i64>
!weights = !dfops.var<tensor<1048576xf32>>

func.func @count_up_to(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %next = dfops.var_handle "next" on "/job:ps" : !int
  dfops.assign %next, %zero : !int
  %last = scf.for %i = %zero to %n step %one iter_args(%before = %zero) -> i64 : i64 {
    %ticket = dfops.count_up_to %next, %n : !int
    scf.yield %ticket : i64
  }
  return %last : i64
}

func.func @critical_section(%n: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %m = dfops.mutex "m" on "/job:ps"
  %balance = dfops.var_handle "balance" on "/job:ps" : !int
  dfops.assign %balance, %zero : !int
  scf.for %i = %zero to %n step %one : i64 {
    dfops.critical_section %m {
      %old = dfops.read %balance : !int
      %new = arith.addi %old, %i : i64
      dfops.assign %balance, %new : !int
    }
  }
  return
}

func.func @assign_4mb(%n: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %weights = dfops.var_handle "weights" on "/job:ps" : !weights
  %x = arith.sitofp %n : i64 to f32
  %update = tensor.splat %x : tensor<1048576xf32>
  scf.for %i = %zero to %n step %one : i64 {
    dfops.assign %weights, %update : !weights
  }
  return
}

func.func @add_4mb(%n: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %weights = dfops.var_handle "weights" on "/job:ps" : !weights
  %x = arith.sitofp %n : i64 to f32
  %update = tensor.splat %x : tensor<1048576xf32>
  dfops.assign %weights, %update : !weights
  scf.for %i = %zero to %n step %one : i64 {
    dfops.assign_add %weights, %update : !weights
  }
  return
}

func.func @all_reduce_4mb(%n: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : index
  dfops.parallel %w in %two {
    dfops.on "/job:worker"[%w] {
      %x = arith.sitofp %n : i64 to f32
      %mine = tensor.splat %x : tensor<1048576xf32>
      scf.for %i = %zero to %n step %one : i64 {
        %all = dfops.all_reduce add %mine : tensor<1048576xf32>
      }
    }
  }
  return
}

func.func @idle(%ms: i64) {
  dfops.on "/job:ps" {
    dfops.sleep %ms
  }
  return
}
