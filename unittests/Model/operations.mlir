// The operations of LinearizabilityTest.cpp. Each takes the index of a fresh resource, an operand and
// a timeout, and returns its result or else the operand.
!scalar = !dfops.var<i64>
!vector = !dfops.var<tensor<4096xi64>>
!queue = !dfops.queue<[i64]>
!barrier = !dfops.barrier<i64, [i64, i64]>

// A batch of up to three as one number, in base 1,000. A loop of fixed length does not poll, so a
// call is never cancelled after its op.
func.func private @digits(%xs: tensor<?xi64>) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i64
  %base = arith.constant 1000 : i64
  %n = tensor.dim %xs, %c0 : tensor<?xi64>
  %all = scf.for %i = %c0 to %c3 step %c1 iter_args(%high = %zero) -> i64 {
    %inside = arith.cmpi ult, %i, %n : index
    %next = scf.if %inside -> i64 {
      %x = tensor.extract %xs[%i] : tensor<?xi64>
      %shifted = arith.muli %high, %base : i64
      %sum = arith.addi %shifted, %x : i64
      scf.yield %sum : i64
    } else {
      scf.yield %high : i64
    }
    scf.yield %next : i64
  }
  return %all : i64
}

func.func @assign(%i: index, %a: i64, %ms: i64) -> i64 {
  %v = dfops.var_handle "scalar"[%i] : !scalar
  dfops.assign %v, %a : !scalar
  return %a : i64
}

func.func @read(%i: index, %a: i64, %ms: i64) -> i64 {
  %v = dfops.var_handle "scalar"[%i] : !scalar
  %x = dfops.read %v : !scalar
  return %x : i64
}

func.func @fetch_add(%i: index, %a: i64, %ms: i64) -> i64 {
  %v = dfops.var_handle "scalar"[%i] : !scalar
  %x = dfops.fetch_add %v, %a : !scalar
  return %x : i64
}

func.func @count_up_to(%i: index, %a: i64, %ms: i64) -> i64 {
  %v = dfops.var_handle "scalar"[%i] : !scalar
  %x = dfops.count_up_to %v, %a : !scalar
  return %x : i64
}

func.func @destroy(%i: index, %a: i64, %ms: i64) -> i64 {
  %v = dfops.var_handle "scalar"[%i] : !scalar
  dfops.destroy %v : !scalar
  return %a : i64
}

func.func @assign_vector(%i: index, %a: i64, %ms: i64) -> i64 {
  %v = dfops.var_handle "vector"[%i] : !vector
  %all = tensor.splat %a : tensor<4096xi64>
  dfops.assign %v, %all : !vector
  return %a : i64
}

func.func @add_vector(%i: index, %a: i64, %ms: i64) -> i64 {
  %v = dfops.var_handle "vector"[%i] : !vector
  %all = tensor.splat %a : tensor<4096xi64>
  dfops.assign_add %v, %all : !vector
  return %a : i64
}

func.func @read_vector(%i: index, %a: i64, %ms: i64) -> i64 {
  %v = dfops.var_handle "vector"[%i] : !vector
  %all = dfops.read %v : !vector
  %ends = tensor.extract_slice %all[0] [2] [4095] : tensor<4096xi64> to tensor<2xi64>
  %xs = tensor.cast %ends : tensor<2xi64> to tensor<?xi64>
  %x = func.call @digits(%xs) : (tensor<?xi64>) -> i64
  return %x : i64
}

func.func @enqueue(%i: index, %a: i64, %ms: i64) -> i64 {
  %q = dfops.queue "bounded"[%i] {capacity = 2} : !queue
  dfops.enqueue %q, %a timeout %ms : !queue
  return %a : i64
}

func.func @dequeue(%i: index, %a: i64, %ms: i64) -> i64 {
  %q = dfops.queue "bounded"[%i] {capacity = 2} : !queue
  %x = dfops.dequeue %q timeout %ms : !queue
  return %x : i64
}

// An element goes to either of two queues, or comes from either. The result is the number of the queue,
// plus ten times the element that came.
func.func @enqueue_either(%i: index, %a: i64, %ms: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %left = dfops.queue "left"[%i] {capacity = 1} : !queue
  %right = dfops.queue "right"[%i] {capacity = 1} : !queue
  %side = dfops.select -> i64 case {
    dfops.enqueue %left, %a : !queue
    dfops.yield %zero : i64
  } case {
    dfops.enqueue %right, %a : !queue
    dfops.yield %one : i64
  } case {
    dfops.sleep %ms
    %late = dfops.raise deadline_exceeded "no room" -> i64
    dfops.yield %late : i64
  }
  return %side : i64
}

func.func @dequeue_either(%i: index, %a: i64, %ms: i64) -> i64 {
  %one = arith.constant 1 : i64
  %ten = arith.constant 10 : i64
  %left = dfops.queue "left"[%i] {capacity = 1} : !queue
  %right = dfops.queue "right"[%i] {capacity = 1} : !queue
  %both = dfops.select -> i64 case {
    %x = dfops.dequeue %left : !queue
    %tens = arith.muli %x, %ten : i64
    dfops.yield %tens : i64
  } case {
    %x = dfops.dequeue %right : !queue
    %tens = arith.muli %x, %ten : i64
    %sum = arith.addi %tens, %one : i64
    dfops.yield %sum : i64
  } case {
    dfops.sleep %ms
    %late = dfops.raise deadline_exceeded "no element" -> i64
    dfops.yield %late : i64
  }
  return %both : i64
}

// Two variables that always agree under their mutex.
func.func @write_pair(%i: index, %a: i64, %ms: i64) -> i64 {
  %m = dfops.mutex "pair"[%i]
  %x = dfops.var_handle "first"[%i] guarded_by %m : !scalar
  %y = dfops.var_handle "second"[%i] guarded_by %m : !scalar
  dfops.critical_section %m timeout %ms {
    dfops.assign %x, %a : !scalar
    dfops.assign %y, %a : !scalar
  }
  return %a : i64
}

func.func @read_pair(%i: index, %a: i64, %ms: i64) -> i64 {
  %ten = arith.constant 10 : i64
  %m = dfops.mutex "pair"[%i]
  %x = dfops.var_handle "first"[%i] guarded_by %m : !scalar
  %y = dfops.var_handle "second"[%i] guarded_by %m : !scalar
  %both = dfops.critical_section %m timeout %ms -> i64 {
    %first = dfops.read %x : !scalar
    %second = dfops.read %y : !scalar
    %tens = arith.muli %first, %ten : i64
    %sum = arith.addi %tens, %second : i64
    dfops.yield %sum : i64
  } {shared}
  return %both : i64
}

func.func @size(%i: index, %a: i64, %ms: i64) -> i64 {
  %q = dfops.queue "bounded"[%i] {capacity = 2} : !queue
  %n = dfops.queue_size %q : !queue
  %x = arith.index_cast %n : index to i64
  return %x : i64
}

func.func @close(%i: index, %a: i64, %ms: i64) -> i64 {
  %q = dfops.queue "bounded"[%i] {capacity = 2} : !queue
  dfops.queue_close %q timeout %ms : !queue
  return %a : i64
}

func.func @close_cancelling(%i: index, %a: i64, %ms: i64) -> i64 {
  %q = dfops.queue "bounded"[%i] {capacity = 2} : !queue
  dfops.queue_close %q {cancel_pending_enqueues} : !queue
  return %a : i64
}

func.func @enqueue_twice(%i: index, %a: i64, %ms: i64) -> i64 {
  %q = dfops.queue "unbounded"[%i] : !queue
  %xs = tensor.splat %a : tensor<2xi64>
  dfops.enqueue_many %q, %xs : !queue, tensor<2xi64>
  return %a : i64
}

func.func @dequeue_many(%i: index, %a: i64, %ms: i64) -> i64 {
  %q = dfops.queue "unbounded"[%i] : !queue
  %n = arith.index_cast %a : i64 to index
  %xs = dfops.dequeue_many %q, %n timeout %ms : !queue
  %x = func.call @digits(%xs) : (tensor<?xi64>) -> i64
  return %x : i64
}

func.func @dequeue_up_to(%i: index, %a: i64, %ms: i64) -> i64 {
  %q = dfops.queue "unbounded"[%i] : !queue
  %n = arith.index_cast %a : i64 to index
  %xs = dfops.dequeue_up_to %q, %n timeout %ms : !queue
  %x = func.call @digits(%xs) : (tensor<?xi64>) -> i64
  return %x : i64
}

func.func @close_unbounded(%i: index, %a: i64, %ms: i64) -> i64 {
  %q = dfops.queue "unbounded"[%i] : !queue
  dfops.queue_close %q : !queue
  return %a : i64
}

func.func @insert0(%i: index, %a: i64, %ms: i64) -> i64 {
  %b = dfops.barrier "pairs"[%i] : !barrier
  %keys = tensor.splat %a : tensor<1xi64>
  dfops.barrier_insert_many %b[0], %keys, %keys : !barrier, tensor<1xi64>, tensor<1xi64>
  return %a : i64
}

func.func @insert1(%i: index, %a: i64, %ms: i64) -> i64 {
  %b = dfops.barrier "pairs"[%i] : !barrier
  %keys = tensor.splat %a : tensor<1xi64>
  dfops.barrier_insert_many %b[1], %keys, %keys : !barrier, tensor<1xi64>, tensor<1xi64>
  return %a : i64
}

func.func @take(%i: index, %a: i64, %ms: i64) -> i64 {
  %b = dfops.barrier "pairs"[%i] : !barrier
  %n = arith.index_cast %a : i64 to index
  %indices, %keys, %first, %xs = dfops.barrier_take_many %b, %n timeout %ms : !barrier
  %x = func.call @digits(%xs) : (tensor<?xi64>) -> i64
  return %x : i64
}

func.func @take_small(%i: index, %a: i64, %ms: i64) -> i64 {
  %b = dfops.barrier "pairs"[%i] : !barrier
  %n = arith.index_cast %a : i64 to index
  %indices, %keys, %first, %xs = dfops.barrier_take_many %b, %n timeout %ms {allow_small_batch} : !barrier
  %x = func.call @digits(%xs) : (tensor<?xi64>) -> i64
  return %x : i64
}

func.func @incomplete(%i: index, %a: i64, %ms: i64) -> i64 {
  %b = dfops.barrier "pairs"[%i] : !barrier
  %n = dfops.barrier_incomplete_size %b : !barrier
  %x = arith.index_cast %n : index to i64
  return %x : i64
}

func.func @close_barrier(%i: index, %a: i64, %ms: i64) -> i64 {
  %b = dfops.barrier "pairs"[%i] : !barrier
  dfops.barrier_close %b : !barrier
  return %a : i64
}

func.func @cancel_barrier(%i: index, %a: i64, %ms: i64) -> i64 {
  %b = dfops.barrier "pairs"[%i] : !barrier
  dfops.barrier_close %b {cancel_pending_enqueues} : !barrier
  return %a : i64
}
