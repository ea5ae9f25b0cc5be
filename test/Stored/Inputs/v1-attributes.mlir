// The attributes that the importer and the optimiser add, and every error code. Neither this file nor
// v1-attributes.mlirbc may ever change.
func.func @main(%x: f32 {dfops.feed = "x:0"}) -> (tensor<2xf32> {dfops.fetch = "y:0"}) {
  %m = dfops.mutex "m" on "gpu:0"
  %v = dfops.var_handle "v" on "gpu:0" guarded_by %m : !dfops.var<tensor<2xf32>>
  %start = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %y = dfops.critical_section %m -> tensor<2xf32> {
    dfops.assign %v, %start {dfops.exclusive} : !dfops.var<tensor<2xf32>>
    %squares = arith.mulf %start, %start : tensor<2xf32>
    dfops.assign_add %v, %squares {dfops.exclusive, dfops.fused} : !dfops.var<tensor<2xf32>>
    %sum = dfops.read %v {dfops.exclusive} : !dfops.var<tensor<2xf32>>
    dfops.yield %sum : tensor<2xf32>
  }
  %never = dfops.promise : !dfops.promise
  dfops.try {
    %task = dfops.spawn {
      dfops.await %never {timeout_ms = 0} : !dfops.promise
    }
    dfops.join %task : !dfops.task
  } catch cancelled, unknown, invalid_argument, deadline_exceeded, not_found, already_exists,
      permission_denied, resource_exhausted, failed_precondition, aborted, out_of_range,
      unimplemented, internal, unavailable, data_loss, unauthenticated {
  }
  return %y : tensor<2xf32>
}
