// A spin lock tests and then sets. The twin is a queue of one slot.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %i2 = arith.constant 2 : index
  %n = dfops.var_handle "n" : !counter
  dfops.assign %n, %c0 : !counter
  %busy = dfops.var_handle "busy" : !counter  // bug
  dfops.assign %busy, %c0 : !counter  // bug
  %slot = dfops.queue "slot" {capacity = 1} : !queue  // fix
  dfops.parallel %w in %i2 {
    scf.while : () -> () {  // bug
      %busy_1 = dfops.read %busy : !counter  // bug
      %holds1 = arith.cmpi ne, %busy_1, %c0 : i64  // bug
      scf.condition(%holds1)  // bug
    } do {  // bug
      scf.yield  // bug
    }  // bug
    dfops.assign %busy, %c1 : !counter  // bug
    dfops.enqueue %slot, %c0 : !queue  // fix
    %n_1 = dfops.read %n : !counter
    %sum1 = arith.addi %n_1, %c1 : i64
    dfops.assign %n, %sum1 : !counter
    dfops.assign %busy, %c0 : !counter  // bug
    %token = dfops.dequeue %slot : !queue  // fix
  }
  %n_2 = dfops.read %n : !counter
  %holds2 = arith.cmpi eq, %n_2, %c2 : i64
  cf.assert %holds2, "n==2"
  return
}
