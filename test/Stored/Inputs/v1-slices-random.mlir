!grid = !dfops.var<tensor<2x2xi32>>
!stream = !dfops.var<tensor<3xi64>>

func.func @main() -> (tensor<2x2xi32>, tensor<2xi32>, tensor<1xf16>) {
  %v = dfops.var_handle "grid" : !grid
  %twelves = arith.constant dense<12> : tensor<2x2xi32>
  dfops.assign %v, %twelves : !grid
  %at = arith.constant dense<[[0, 1], [5, 5]]> : tensor<2x2xi64>
  %threes = arith.constant dense<3> : tensor<2xi32>
  dfops.scatter_nd div %v, %at, %threes {ignore_bad_indices} : !grid, tensor<2x2xi64>, tensor<2xi32>
  %starts = arith.constant dense<[1, 1]> : tensor<2xindex>
  %strides = arith.constant dense<[1, -1]> : tensor<2xindex>
  %row = arith.constant dense<[[1, 2]]> : tensor<1x2xi32>
  dfops.assign_slice %v, %starts, %strides, %row : !grid, tensor<2xindex>, tensor<1x2xi32>
  %grid = dfops.read %v : !grid

  %noise = dfops.var_handle "noise" : !stream
  %blocks = arith.constant 512 : i64
  %stream = dfops.random_reserve %noise, %blocks {seeds = array<i64: 7, 1>} : !stream
  %bits = dfops.random_uniform %stream : tensor<2xi32>
  %normal = dfops.random_normal %stream {truncated} : tensor<1xf16>
  return %grid, %bits, %normal : tensor<2x2xi32>, tensor<2xi32>, tensor<1xf16>
}
