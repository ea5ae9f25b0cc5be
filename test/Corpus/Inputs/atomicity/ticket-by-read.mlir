// A worker picks its slot by reading a counter that it raises later.
!counter = !dfops.var<i64>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i2 = arith.constant 2 : index
  %next = dfops.var_handle "next" : !counter
  dfops.assign %next, %c0 : !counter
  %total = dfops.var_handle "total" : !counter
  dfops.assign %total, %c0 : !counter
  scf.for %k = %i0 to %i2 step %i1 {
    %fresh = dfops.var_handle "slot"[%k] : !counter
    dfops.assign %fresh, %c0 : !counter
  }
  dfops.parallel %w in %i2 {
    %ticket = dfops.read %next : !counter  // bug
    dfops.assign_add %next, %c1 : !counter  // bug
    %ticket = dfops.fetch_add %next, %c1 : !counter  // fix
    %at = arith.index_cast %ticket : i64 to index
    %slot = dfops.var_handle "slot"[%at] : !counter
    %slot_1 = dfops.read %slot : !counter
    %sum1 = arith.addi %slot_1, %c1 : i64
    dfops.assign %slot, %sum1 : !counter
  }
  scf.for %k = %i0 to %i2 step %i1 {
    %done = dfops.var_handle "slot"[%k] : !counter
    %done_1 = dfops.read %done : !counter
    %holds1 = arith.cmpi eq, %done_1, %c1 : i64
    cf.assert %holds1, "done==1"
  }
  return
}
