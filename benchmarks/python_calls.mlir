func.func @add(%x: i64, %y: i64) -> i64 {
  %sum = arith.addi %x, %y : i64
  return %sum : i64
}

func.func @double(%x: tensor<4xf32>) -> tensor<4xf32> {
  %sum = arith.addf %x, %x : tensor<4xf32>
  return %sum : tensor<4xf32>
}
