func.func private @announce() {
  %one = arith.constant 1 : i64
  %started = dfops.queue "started" : !dfops.queue<[i64]>
  dfops.enqueue %started, %one : !dfops.queue<[i64]>
  return
}

func.func @take() -> i64 {
  func.call @announce() : () -> ()
  %food = dfops.queue "food" : !dfops.queue<[i64]>
  %x = dfops.dequeue %food : !dfops.queue<[i64]>
  return %x : i64
}

// Never waits, and ends once "flag" is not 0.
func.func @spin() -> i64 {
  func.call @announce() : () -> ()
  %zero = arith.constant 0 : i64
  %flag = dfops.var_handle "flag" : !dfops.var<i64>
  %last = scf.while : () -> i64 {
    %x = dfops.read %flag : !dfops.var<i64>
    %again = arith.cmpi eq, %x, %zero : i64
    scf.condition(%again) %x : i64
  } do {
  ^bb0(%x: i64):
    scf.yield
  }
  return %last : i64
}

func.func @join() -> i64 {
  %task = dfops.spawn -> i64 {
    %x = func.call @spin() : () -> i64
    dfops.yield %x : i64
  }
  %x = dfops.join %task : !dfops.task<i64>
  return %x : i64
}

func.func @echo(%x: i64) -> i64 {
  return %x : i64
}
