!ragged = !dfops.queue<[i64, tensor<?xf32>]>
!numbers = !dfops.queue<[i64]>
!dense = !dfops.accumulator<f32>
!sparse = !dfops.accumulator<sparse tensor<*xf32>>
!area = !dfops.staging<[i64, f32]>

func.func @main() -> (tensor<?x?xf32>, tensor<?xi64>, f32, tensor<?xi64>, f32, index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %step = arith.constant 3 : i64
  %half = arith.constant 0.5 : f32
  %pair = arith.constant dense<[2, 1]> : tensor<2xi64>
  %rows = arith.constant dense<[[1.0], [2.0]]> : tensor<2x1xf32>

  %sorted = dfops.priority_queue "sorted" {capacity = 4} : !ragged
  dfops.enqueue_many %sorted, %pair, %rows : !ragged, tensor<2xi64>, tensor<2x1xf32>
  %batch:2 = dfops.dequeue_padded %sorted, %c2 {allow_small_batch, timeout_ms = 0} : !ragged

  %shuffled = dfops.shuffle_queue "shuffled" {min_after_dequeue = 2, seed = 1, seed2 = 2} : !numbers
  %four = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi64>
  dfops.enqueue_many %shuffled, %four : !numbers, tensor<4xi64>
  %drawn = dfops.dequeue_many %shuffled, %c2 : !numbers

  %dense = dfops.accumulator "dense" {sum} : !dense
  dfops.accumulator_set_step %dense, %step : !dense
  dfops.accumulate %dense, %half step %step : !dense, f32
  dfops.accumulate %dense, %half step %step : !dense, f32
  %sum = dfops.accumulator_take %dense, %c2 : !dense

  %sparse = dfops.accumulator "sparse" {leading_dims = array<i64: 3>} : !sparse
  %shape = arith.constant dense<[3, 1]> : tensor<2xi64>
  dfops.accumulate_rows %sparse[%pair], %rows step %step shape(%shape : tensor<2xi64>)
      : !sparse, tensor<2xi64>, tensor<2x1xf32>
  %count = dfops.accumulator_size %sparse : !sparse
  %taken:3 = dfops.accumulator_take %sparse, %count : !sparse

  %area = dfops.staging_area "area" {capacity = 2, memory_limit = 64} : !area
  dfops.stage %area, %step, %half : !area, i64, f32
  dfops.stage %area[%step], %half components [1] : !area, f32
  %peeked:3 = dfops.staging_peek %area at %c0 : !area
  %key, %staged = dfops.unstage %area[%peeked#0] components [1] : !area
  %incomplete = dfops.staging_incomplete_size %area : !area
  dfops.staging_clear %area : !area
  %size = dfops.staging_size %area : !area
  %left = arith.addi %incomplete, %size : index
  return %batch#1, %drawn, %sum, %taken#2, %staged, %left
      : tensor<?x?xf32>, tensor<?xi64>, f32, tensor<?xi64>, f32, index
}
