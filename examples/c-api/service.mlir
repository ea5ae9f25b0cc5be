// A service that squares the numbers which a host sends it, and keeps their total.
!numbers = !dfops.queue<[i64]>

func.func @serve() {
  %requests = dfops.queue "requests" {capacity = 4} : !numbers
  %total = dfops.var_handle "total" : !dfops.var<i64>
  dfops.try {
    %true = arith.constant true
    scf.while : () -> () {
      scf.condition(%true)
    } do {
      %x = dfops.dequeue %requests : !numbers
      %square = arith.muli %x, %x : i64
      dfops.assign_add %total, %square : !dfops.var<i64>
      scf.yield
    }
  } catch out_of_range {
  }
  return
}

// Adds to the total directly, and returns it.
func.func @add(%x: i64) -> i64 {
  %total = dfops.var_handle "total" : !dfops.var<i64>
  %old = dfops.fetch_add %total, %x : !dfops.var<i64>
  %new = arith.addi %old, %x : i64
  return %new : i64
}
