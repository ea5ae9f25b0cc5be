// The step is to be counted by worker 0 alone.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i0 = arith.constant 0 : index
  %i2 = arith.constant 2 : index
  %step = dfops.var_handle "step" : !counter
  dfops.assign %step, %c0 : !counter
  %workers = func.call @count() : () -> index
  dfops.parallel %w in %workers {
    %leads = arith.cmpi ult, %w, %i2 : index  // bug
    %leads = arith.cmpi eq, %w, %i0 : index  // fix
    scf.if %leads {
      %step_1 = dfops.read %step : !counter
      %sum1 = arith.addi %step_1, %c1 : i64
      dfops.assign %step, %sum1 : !counter
    }
  }
  %step_2 = dfops.read %step : !counter
  %holds1 = arith.cmpi eq, %step_2, %c1 : i64
  cf.assert %holds1, "step==1"
  return
}

// The checks do not know this number.
func.func private @count() -> index {
  %two = arith.constant dense<2> : tensor<index>
  %count = tensor.extract %two[] : tensor<index>
  return %count : index
}
