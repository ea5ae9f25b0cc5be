func.func @main(%n: index, %x: f32, %k: index) {
  %limit = arith.constant 1000 : i64
  dfops.on "gpu:0" {
    %v = dfops.var_handle "v" : !dfops.var<f32>
    %next = dfops.var_handle "next" : !dfops.var<i64>
    dfops.assign %v, %x : !dfops.var<f32>
    dfops.assign %next, %limit : !dfops.var<i64>
    dfops.parallel %i in %n {
      %zero = arith.constant 0.0 : f32
      %zeros = tensor.splat %zero : tensor<2048xf32>
      %row = tensor.insert %x into %zeros[%k] : tensor<2048xf32>
      %y = tensor.extract %row[%i] : tensor<2048xf32>
      dfops.assign_sub %v, %y : !dfops.var<f32>
      %ticket = dfops.count_up_to %next, %limit : !dfops.var<i64>
    }
  }
  return
}

// Updates of variables whose shapes are less exact than their operands'.
func.func private @loose(%a: tensor<8xf32>, %v: !dfops.var<tensor<?xf32>>, %w: !dfops.var<tensor<*xf32>>) {
  %square = arith.mulf %a, %a : tensor<8xf32>
  %sized = tensor.cast %square : tensor<8xf32> to tensor<?xf32>
  dfops.assign_add %v, %sized : !dfops.var<tensor<?xf32>>
  %twice = arith.addf %a, %a : tensor<8xf32>
  %ranked = tensor.cast %twice : tensor<8xf32> to tensor<*xf32>
  dfops.assign_sub %w, %ranked : !dfops.var<tensor<*xf32>>
  return
}
