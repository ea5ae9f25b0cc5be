// `fill` gives every kind of resource a state, and `show` reads it all.

!pairs = !dfops.barrier<!dfops.string, [i64, i64]>
!words = !dfops.queue<[!dfops.string]>
!numbers = !dfops.queue<[i64]>
!dense = !dfops.accumulator<f32>
!sparse = !dfops.accumulator<sparse tensor<3x1xf32>>
!area = !dfops.staging<[i64, i64]>
!ids = !dfops.table<mutable, !dfops.string, i64>
!buckets = !dfops.table<dense, !dfops.string, i64>
!fixed = !dfops.table<static, !dfops.string, i64>
!stream = !dfops.var<tensor<3xi64>>
!keys = tensor<2x!dfops.string>

func.func @fill() {
  %c7 = arith.constant 7 : index
  %step = arith.constant 3 : i64
  %half = arith.constant 0.5 : f32
  %pair = arith.constant dense<[2, 1]> : tensor<2xi64>
  %four = arith.constant dense<[4, 3, 2, 1]> : tensor<4xi64>
  %rows = arith.constant dense<[[1.0], [2.0]]> : tensor<2x1xf32>
  %keys = dfops.string_constant ["a", "b"] : !keys

  %weights = dfops.var_handle "weights" : !dfops.var<tensor<2x1xf32>>
  dfops.assign %weights, %rows : !dfops.var<tensor<2x1xf32>>
  %member = dfops.var_handle "members"[%c7] : !dfops.var<i64>
  dfops.assign %member, %step : !dfops.var<i64>
  %noise = dfops.var_handle "noise" : !stream
  %place = dfops.random_reserve %noise, %step {seeds = array<i64: 7, 1>} : !stream

  %words = dfops.queue "words" : !words
  dfops.enqueue_many %words, %keys : !words, !keys
  dfops.queue_close %words : !words
  %sorted = dfops.priority_queue "sorted" : !numbers
  dfops.enqueue_many %sorted, %four : !numbers, tensor<4xi64>
  %shuffled = dfops.shuffle_queue "shuffled" {seed = 1, seed2 = 2} : !numbers
  dfops.enqueue_many %shuffled, %four : !numbers, tensor<4xi64>
  %drawn = dfops.dequeue %shuffled : !numbers

  %pairs = dfops.barrier "pairs" : !pairs
  dfops.barrier_insert_many %pairs[0], %keys, %pair : !pairs, !keys, tensor<2xi64>

  %dense = dfops.accumulator "dense" : !dense
  dfops.accumulate %dense, %half step %step : !dense, f32
  %sparse = dfops.accumulator "sparse" : !sparse
  %rising = arith.constant dense<[0, 2]> : tensor<2xi64>
  dfops.accumulate_rows %sparse[%rising], %rows step %step : !sparse, tensor<2xi64>, tensor<2x1xf32>

  %area = dfops.staging_area "area" : !area
  dfops.stage %area[%step], %step components [1] : !area, i64

  %ids = dfops.table "ids" : !ids
  dfops.table_insert %ids, %keys, %pair : !ids, !keys, tensor<2xi64>
  %buckets = dfops.table "buckets" {empty_key = [""], deleted_key = ["-"], num_buckets = 4} : !buckets
  dfops.table_insert %buckets, %keys, %rising : !buckets, !keys, tensor<2xi64>
  %fixed = dfops.table "fixed" : !fixed
  dfops.table_import %fixed, %keys, %pair : !fixed, !keys, tensor<2xi64>
  return
}

func.func @show() -> (tensor<2x1xf32>, i64, tensor<3xi64>, tensor<?x!dfops.string>, i64, tensor<?xi64>,
                      tensor<?xi64>, f32, tensor<?xi64>, i64, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %step = arith.constant 3 : i64
  %none = arith.constant -1 : i64
  %pair = arith.constant dense<0> : tensor<2xi64>
  %keys = dfops.string_constant ["a", "b"] : !keys

  %weights = dfops.var_handle "weights" : !dfops.var<tensor<2x1xf32>>
  %rows = dfops.read %weights : !dfops.var<tensor<2x1xf32>>
  %member = dfops.var_handle "members"[%c7] : !dfops.var<i64>
  %seventh = dfops.read %member : !dfops.var<i64>
  %noise = dfops.var_handle "noise" : !stream
  %place = dfops.random_reserve %noise, %step {seeds = array<i64: 7, 1>} : !stream

  %words = dfops.queue "words" : !words
  %rest = dfops.dequeue_up_to %words, %c7 : !words
  %sorted = dfops.priority_queue "sorted" : !numbers
  %least = dfops.dequeue %sorted : !numbers
  %shuffled = dfops.shuffle_queue "shuffled" {seed = 1, seed2 = 2} : !numbers
  %drawn = dfops.dequeue_many %shuffled, %c3 : !numbers

  %pairs = dfops.barrier "pairs" : !pairs
  dfops.barrier_insert_many %pairs[1], %keys, %pair : !pairs, !keys, tensor<2xi64>
  %taken:4 = dfops.barrier_take_many %pairs, %c2 : !pairs

  %dense = dfops.accumulator "dense" : !dense
  %mean = dfops.accumulator_take %dense, %c1 : !dense
  %sparse = dfops.accumulator "sparse" : !sparse
  %summed:3 = dfops.accumulator_take %sparse, %c1 : !sparse

  %area = dfops.staging_area "area" : !area
  dfops.stage %area[%step], %none components [0] : !area, i64
  %staged:3 = dfops.unstage %area[%step] : !area

  %ids = dfops.table "ids" : !ids
  %first = dfops.table_find %ids, %keys, %none : !ids, !keys, i64
  %buckets = dfops.table "buckets" {empty_key = [""], deleted_key = ["-"], num_buckets = 4} : !buckets
  %second = dfops.table_find %buckets, %keys, %none : !buckets, !keys, i64
  %fixed = dfops.table "fixed" : !fixed
  %third = dfops.table_find %fixed, %keys, %none : !fixed, !keys, i64
  return %rows, %seventh, %place, %rest, %least, %drawn, %taken#2, %mean, %summed#0, %staged#2,
         %first, %second, %third
      : tensor<2x1xf32>, i64, tensor<3xi64>, tensor<?x!dfops.string>, i64, tensor<?xi64>, tensor<?xi64>,
        f32, tensor<?xi64>, i64, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>
}
