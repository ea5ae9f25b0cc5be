// A worker that fails leaves without reporting.
!counter = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %input = dfops.var_handle "input" : !counter
  dfops.assign %input, %c0 : !counter
  %done = dfops.queue "done" : !queue
  %t = dfops.spawn {
    %input_1 = dfops.read %input : !counter
    %holds1 = arith.cmpi ne, %input_1, %c0 : i64
    scf.if %holds1 {
      dfops.enqueue %done, %c1 : !queue
    } else {
      dfops.enqueue %done, %c0 : !queue  // fix
    }
  }
  %status = dfops.dequeue %done : !queue
  dfops.join %t : !dfops.task
  return
}
