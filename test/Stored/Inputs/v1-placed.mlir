module attributes {dfops.num_gpus = 2 : i64} {
  func.func private @twice(%arg0: tensor<2xf32> loc("placed.mlir":2:26)) -> tensor<2xf32> {
    %0 = arith.addf %arg0, %arg0 : tensor<2xf32> loc("placed.mlir":3:8)
    return %0 : tensor<2xf32> loc("placed.mlir":4:3)
  } loc("placed.mlir":2:1)
  func.func @main() -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, i64) {
    %cst = arith.constant dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32> loc("placed.mlir":7:8)
    %v = dfops.var_handle "v" : !dfops.var<tensor<2xf32>> loc("placed.mlir":8:8)
    dfops.assign %v, %cst : !dfops.var<tensor<2xf32>> loc("placed.mlir":9:3)
    %0 = dfops.read %v : !dfops.var<tensor<2xf32>> loc("placed.mlir":10:8)
    %1 = arith.subf %0, %cst : tensor<2xf32> loc("placed.mlir":11:11)
    %2 = arith.mulf %0, %0 : tensor<2xf32> loc(fused<"gpu:0">["placed.mlir":13:10])
    %3 = call @twice_0(%0) : (tensor<2xf32>) -> tensor<2xf32> loc(fused<"gpu:1">["placed.mlir":17:10])
    %c0_i64 = arith.constant 0 : i64 loc("placed.mlir":18:13)
    %c1_i64 = arith.constant 1 : i64 loc("placed.mlir":19:12)
    %c100 = arith.constant 100 : index loc("placed.mlir":20:16)
    %count = dfops.var_handle "count" on "gpu:1" : !dfops.var<i64> loc("placed.mlir":21:14)
    dfops.assign %count, %c0_i64 : !dfops.var<i64> loc("placed.mlir":22:5)
    dfops.parallel %arg0 in %c100 {
      dfops.assign_add %count, %c1_i64 : !dfops.var<i64> loc("placed.mlir":24:7)
    } loc(fused<"gpu:1">["placed.mlir":23:5])
    %4 = dfops.read %count : !dfops.var<i64> loc("placed.mlir":26:14)
    return %1, %2, %3, %4 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, i64 loc("placed.mlir":29:3)
  } loc("placed.mlir":6:1)
  func.func private @twice_0(%arg0: tensor<2xf32> loc("placed.mlir":2:26)) -> tensor<2xf32> {
    %0 = arith.addf %arg0, %arg0 : tensor<2xf32> loc(fused<"gpu:1">["placed.mlir":3:8])
    return %0 : tensor<2xf32> loc(fused<"gpu:1">["placed.mlir":4:3])
  } loc("placed.mlir":2:1)
} loc("placed.mlir":0:0)
