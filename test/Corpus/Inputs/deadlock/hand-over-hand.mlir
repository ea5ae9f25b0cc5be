// Two tasks walk a list hand over hand, one of them backwards.

func.func @main() {
  %t = dfops.spawn {
    func.call @forwards() : () -> ()
  }
  func.call @backwards() : () -> ()  // bug
  func.call @forwards() : () -> ()  // fix
  dfops.join %t : !dfops.task
  return
}

func.func private @forwards() {
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i3 = arith.constant 3 : index
  %head = dfops.mutex "node"[%i0]
  %first = dfops.mutex_lock %head
  %last = scf.for %k = %i1 to %i3 step %i1 iter_args(%held = %first) -> !dfops.lock {
    %node = dfops.mutex "node"[%k]
    %next = dfops.mutex_lock %node
    dfops.consume_mutex_lock %held
    scf.yield %next : !dfops.lock
  }
  dfops.consume_mutex_lock %last
  return
}

func.func private @backwards() {
  %i1 = arith.constant 1 : index
  %i2 = arith.constant 2 : index
  %i3 = arith.constant 3 : index
  %tail = dfops.mutex "node"[%i2]
  %first = dfops.mutex_lock %tail
  %last = scf.for %k = %i1 to %i3 step %i1 iter_args(%held = %first) -> !dfops.lock {
    %at = arith.subi %i2, %k : index
    %node = dfops.mutex "node"[%at]
    %next = dfops.mutex_lock %node
    dfops.consume_mutex_lock %held
    scf.yield %next : !dfops.lock
  }
  dfops.consume_mutex_lock %last
  return
}
