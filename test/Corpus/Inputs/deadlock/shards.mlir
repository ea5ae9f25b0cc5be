// Two shards are locked in the order of a request.

func.func @main() {
  %i1 = arith.constant 1 : index
  %workers = func.call @count() : () -> index
  dfops.parallel %from in %workers {
    %to = arith.subi %i1, %from : index
    %low = arith.minui %from, %to : index  // fix
    %high = arith.maxui %from, %to : index  // fix
    %first = dfops.mutex "shard"[%low]  // fix
    %second = dfops.mutex "shard"[%high]  // fix
    %first = dfops.mutex "shard"[%from]  // bug
    %second = dfops.mutex "shard"[%to]  // bug
    dfops.critical_section %first {
      dfops.critical_section %second {
      }
    }
  }
  return
}

// The checks do not know this number.
func.func private @count() -> index {
  %two = arith.constant dense<2> : tensor<index>
  %count = tensor.extract %two[] : tensor<index>
  return %count : index
}
