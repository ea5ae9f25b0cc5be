// A task sends on a rendezvous that only it receives from.
!queue = !dfops.queue<[i64]>

func.func @main() {
  %c1 = arith.constant 1 : i64
  %result = dfops.queue "result" {capacity = 0} : !queue  // bug
  %result = dfops.queue "result" {capacity = 1} : !queue  // fix
  dfops.enqueue %result, %c1 : !queue
  %x = dfops.dequeue %result : !queue
  return
}
