// Each worker's second slot is the next one's first.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c4 = arith.constant 4 : i64
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i2 = arith.constant 2 : index
  %i4 = arith.constant 4 : index
  scf.for %k = %i0 to %i4 step %i1 {
    %fresh = dfops.var_handle "slot"[%k] : !counter
    dfops.assign %fresh, %c0 : !counter
  }
  %writes = dfops.var_handle "writes" : !counter
  dfops.assign %writes, %c0 : !counter
  %workers = func.call @count() : () -> index
  dfops.parallel %w in %workers {
    scf.for %k = %i0 to %i2 step %i1 {
      %base = arith.muli %w, %i1 : index  // bug
      %base = arith.muli %w, %i2 : index  // fix
      %at = arith.addi %base, %k : index
      %slot = dfops.var_handle "slot"[%at] : !counter
      %slot_1 = dfops.read %slot : !counter
      %sum1 = arith.addi %slot_1, %c1 : i64
      dfops.assign %slot, %sum1 : !counter
    }
  }
  scf.for %k = %i0 to %i4 step %i1 {
    %done = dfops.var_handle "slot"[%k] : !counter
    %done_1 = dfops.read %done : !counter
    dfops.assign_add %writes, %done_1 : !counter
  }
  %writes_1 = dfops.read %writes : !counter
  %holds1 = arith.cmpi eq, %writes_1, %c4 : i64
  cf.assert %holds1, "writes==4"
  return
}

// The checks do not know this number.
func.func private @count() -> index {
  %two = arith.constant dense<2> : tensor<index>
  %count = tensor.extract %two[] : tensor<index>
  return %count : index
}
