// A large `all_reduce` gives the bits that combining in the order of the tasks gives. The
// number of elements leaves a remainder among three tasks.
// DEFINE: %{run} = dfops-run %s --cluster=worker:3 --step=sums --step=halves --step=least
// RUN: %{run} | FileCheck %s --match-full-lines
// RUN: %mpirun 3 %{run} | FileCheck %s --match-full-lines

// CHECK-COUNT-3: 0 : i64

!floats = tensor<20003xf32>
!halves = tensor<20003xf16>

// Sines, whose sums round. Every seventh is NaN on one of the tasks.
func.func private @values(%task: index) -> !floats {
  %values = tensor.generate {
  ^bb0(%i: index):
    %place = affine.apply affine_map<(i, task) -> (3 * i + task + 1)>(%i, %task)
    %rest = affine.apply affine_map<(place) -> (place mod 7)>(%place)
    %zero = arith.constant 0 : index
    %is_nan = arith.cmpi eq, %rest, %zero : index
    %number = arith.index_cast %place : index to i32
    %angle = arith.sitofp %number : i32 to f32
    %sine = math.sin %angle : f32
    %nan = arith.constant 0x7FC00000 : f32
    %value = arith.select %is_nan, %nan, %sine : f32
    tensor.yield %value : f32
  } : !floats
  return %values : !floats
}

func.func private @each() -> (!floats, !floats, !floats) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %a = call @values(%zero) : (index) -> !floats
  %b = call @values(%one) : (index) -> !floats
  %c = call @values(%two) : (index) -> !floats
  return %a, %b, %c : !floats, !floats, !floats
}

// How many differ. A NaN is like a NaN.
func.func private @count_wrong(%got: !floats, %wanted: !floats) -> i64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %size = tensor.dim %got, %zero : !floats
  %none = arith.constant 0 : i64
  %count = scf.for %i = %zero to %size step %one iter_args(%before = %none) -> i64 {
    %x = tensor.extract %got[%i] : !floats
    %y = tensor.extract %wanted[%i] : !floats
    %x_is_nan = math.isnan %x : f32
    %y_is_nan = math.isnan %y : f32
    %one_is_nan = arith.xori %x_is_nan, %y_is_nan : i1
    %differ = arith.cmpf one, %x, %y : f32
    %is_wrong = arith.ori %differ, %one_is_nan : i1
    %wrong = arith.extui %is_wrong : i1 to i64
    %after = arith.addi %before, %wrong : i64
    scf.yield %after : i64
  }
  return %count : i64
}

func.func @sums() -> i64 {
  %three = arith.constant 3 : index
  %none = arith.constant 0 : i64
  %total = dfops.var_handle "sums" : !dfops.var<i64>
  dfops.assign %total, %none : !dfops.var<i64>
  %a, %b, %c = call @each() : () -> (!floats, !floats, !floats)
  %ab = arith.addf %a, %b : !floats
  %wanted = arith.addf %ab, %c : !floats
  dfops.parallel %w in %three {
    %wrong = dfops.on "/job:worker"[%w] -> i64 {
      %mine = func.call @values(%w) : (index) -> !floats
      %got = dfops.all_reduce add %mine : !floats
      %count = func.call @count_wrong(%got, %wanted) : (!floats, !floats) -> i64
      dfops.yield %count : i64
    }
    dfops.assign_add %total, %wrong : !dfops.var<i64>
  }
  %all = dfops.read %total : !dfops.var<i64>
  return %all : i64
}

func.func @halves() -> i64 {
  %three = arith.constant 3 : index
  %none = arith.constant 0 : i64
  %total = dfops.var_handle "halves" : !dfops.var<i64>
  dfops.assign %total, %none : !dfops.var<i64>
  %a, %b, %c = call @each() : () -> (!floats, !floats, !floats)
  %x = arith.truncf %a : !floats to !halves
  %y = arith.truncf %b : !floats to !halves
  %z = arith.truncf %c : !floats to !halves
  %xy = arith.mulf %x, %y : !halves
  %xyz = arith.mulf %xy, %z : !halves
  %wanted = arith.extf %xyz : !halves to !floats
  dfops.parallel %w in %three {
    %wrong = dfops.on "/job:worker"[%w] -> i64 {
      %mine = func.call @values(%w) : (index) -> !floats
      %narrow = arith.truncf %mine : !floats to !halves
      %product = dfops.all_reduce mul %narrow : !halves
      %got = arith.extf %product : !halves to !floats
      %count = func.call @count_wrong(%got, %wanted) : (!floats, !floats) -> i64
      dfops.yield %count : i64
    }
    dfops.assign_add %total, %wrong : !dfops.var<i64>
  }
  %all = dfops.read %total : !dfops.var<i64>
  return %all : i64
}

func.func @least() -> i64 {
  %three = arith.constant 3 : index
  %none = arith.constant 0 : i64
  %total = dfops.var_handle "least" : !dfops.var<i64>
  dfops.assign %total, %none : !dfops.var<i64>
  %a, %b, %c = call @each() : () -> (!floats, !floats, !floats)
  %b_is_less = arith.cmpf olt, %b, %a : !floats
  %ab = arith.select %b_is_less, %b, %a : tensor<20003xi1>, !floats
  %c_is_less = arith.cmpf olt, %c, %ab : !floats
  %wanted = arith.select %c_is_less, %c, %ab : tensor<20003xi1>, !floats
  dfops.parallel %w in %three {
    %wrong = dfops.on "/job:worker"[%w] -> i64 {
      %mine = func.call @values(%w) : (index) -> !floats
      %got = dfops.all_reduce min %mine : !floats
      %count = func.call @count_wrong(%got, %wanted) : (!floats, !floats) -> i64
      dfops.yield %count : i64
    }
    dfops.assign_add %total, %wrong : !dfops.var<i64>
  }
  %all = dfops.read %total : !dfops.var<i64>
  return %all : i64
}
