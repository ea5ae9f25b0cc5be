// Upstream's ops around DfOps' own, for a compiler that keeps its pipeline.

func.func private @printMemrefF32(tensor<*xf32>)

func.func @square(%x: tensor<4xf32>) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %y = linalg.square ins(%x : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// Each of `workers` tasks adds the squares to a shared sum.
func.func @add_squares(%x: tensor<4xf32>, %workers: index) -> tensor<4xf32> {
  %zeros = arith.constant dense<0.0> : tensor<4xf32>
  %sum = dfops.var_handle "sum" : !dfops.var<tensor<4xf32>>
  dfops.assign %sum, %zeros : !dfops.var<tensor<4xf32>>
  dfops.parallel %worker in %workers {
    %squares = func.call @square(%x) : (tensor<4xf32>) -> tensor<4xf32>
    dfops.assign_add %sum, %squares : !dfops.var<tensor<4xf32>>
  }
  %total = dfops.read %sum : !dfops.var<tensor<4xf32>>
  return %total : tensor<4xf32>
}

func.func @main() {
  %x = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %workers = arith.constant 10 : index
  %total = func.call @add_squares(%x, %workers) : (tensor<4xf32>, index) -> tensor<4xf32>
  %any = tensor.cast %total : tensor<4xf32> to tensor<*xf32>
  func.call @printMemrefF32(%any) : (tensor<*xf32>) -> ()
  return
}
