// RUN: %run %s --keep-going --json --step=by_code --step=rethrow --step=releases --step=is_free \
// RUN:   --step=selected --step=handler_reads --step=in_a_loop --step=branches --step=is_free \
// RUN:   --step=recursion --step=is_free | FileCheck %s

// CHECK: "data":[2]
func.func @by_code() -> i64 {
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %x = dfops.try -> i64 {
    %y = dfops.try -> i64 {
      %never = dfops.raise not_found "lost" -> i64
      dfops.yield %never : i64
    } catch out_of_range, cancelled {
      dfops.yield %one : i64
    }
    dfops.yield %y : i64
  } catch aborted, not_found {
    dfops.yield %two : i64
  }
  return %x : i64
}

// CHECK-NEXT: {"error":"DataLoss","message":"{{.*}}errors.mlir:[[@LINE+3]]:5: the \"first\""}
func.func @rethrow() {
  dfops.try {
    dfops.raise data_loss "the \"first\""
  } catch any {
    dfops.try {
      dfops.raise internal "the second"
    } catch internal {
    }
    dfops.rethrow
  }
  return
}

func.func private @fail_holding(%lock: !dfops.lock, %x: tensor<?xf32>) -> tensor<?xf32> {
  %y = arith.addf %x, %x : tensor<?xf32>
  %v = dfops.var_handle "never" : !dfops.var<tensor<?xf32>>
  dfops.assign_add %v, %y : !dfops.var<tensor<?xf32>>
  dfops.consume_mutex_lock %lock
  return %y : tensor<?xf32>
}

// Two locks, a temporary, a blocked task and buffers are all alive at the error.
// CHECK-NEXT: {"error":"NotFound"
// CHECK-NEXT: {"values":[]}
func.func @releases() -> tensor<?xf32> {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %x = func.call @make() : () -> tensor<?xf32>
  %t = dfops.temporary_variable "t" : !dfops.temp<tensor<?xf32>>
  dfops.assign %t, %x : !dfops.temp<tensor<?xf32>>
  %first = dfops.mutex_lock %a
  %task = dfops.spawn -> tensor<?xf32> {
    dfops.critical_section %a {
    }
    dfops.yield %x : tensor<?xf32>
  }
  %second = dfops.mutex_lock %b
  %y = func.call @fail_holding(%second, %x) : (!dfops.lock, tensor<?xf32>) -> tensor<?xf32>
  dfops.consume_mutex_lock %first
  %z = dfops.join %task : !dfops.task<tensor<?xf32>>
  %w = dfops.destroy_temporary_variable %t : !dfops.temp<tensor<?xf32>>
  return %y : tensor<?xf32>
}

func.func private @make() -> tensor<?xf32> {
  %n = arith.constant 100000 : index
  %one = arith.constant 1.0 : f32
  %x = tensor.splat %one[%n] : tensor<?xf32>
  return %x : tensor<?xf32>
}

func.func @is_free() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  dfops.critical_section %a {
    dfops.critical_section %b {
    } {timeout_ms = 0}
  } {timeout_ms = 0}
  return
}

// The error releases the lock that the select picked, and only that one.
// CHECK-NEXT: "data":[true]
func.func @selected() -> i1 {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %v = dfops.var_handle "unset" : !dfops.var<i1>
  %false = dfops.is_initialized %v : !dfops.var<i1>
  %true = arith.constant true
  %lock_a = dfops.mutex_lock %a
  %lock_b = dfops.mutex_lock %b
  %picked = arith.select %false, %lock_a, %lock_b : !dfops.lock
  %other = arith.select %false, %lock_b, %lock_a : !dfops.lock
  dfops.try {
    %x = dfops.read %v : !dfops.var<i1>
    dfops.consume_mutex_lock %picked
  } catch failed_precondition {
  }
  dfops.critical_section %b {
  } {timeout_ms = 0}
  %a_is_held = dfops.try -> i1 {
    dfops.critical_section %a {
    } {timeout_ms = 0}
    dfops.yield %false : i1
  } catch deadline_exceeded {
    dfops.yield %true : i1
  }
  dfops.consume_mutex_lock %other
  return %a_is_held : i1
}

// The body must not overwrite in place what the handler reads.
// CHECK-NEXT: "data":[1.0]
func.func @handler_reads() -> f32 {
  %c0 = arith.constant 0 : index
  %ones = func.call @make() : () -> tensor<?xf32>
  %x = arith.mulf %ones, %ones : tensor<?xf32>
  %y = dfops.try -> tensor<?xf32> {
    %five = arith.constant 5.0 : f32
    %edited = tensor.insert %five into %x[%c0] : tensor<?xf32>
    %v = dfops.var_handle "never" : !dfops.var<tensor<?xf32>>
    dfops.assign_add %v, %edited : !dfops.var<tensor<?xf32>>
    dfops.yield %edited : tensor<?xf32>
  } catch not_found {
    dfops.yield %x : tensor<?xf32>
  }
  %first = tensor.extract %y[%c0] : tensor<?xf32>
  return %first : f32
}

// CHECK-NEXT: {"error":"InvalidArgument",{{.*}}round three
func.func @in_a_loop() -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %x = func.call @make() : () -> tensor<?xf32>
  %y = scf.for %i = %c0 to %c9 step %c1 iter_args(%old = %x) -> tensor<?xf32> {
    %new = tensor.concat dim(0) %old, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    %fine = arith.cmpi ne, %i, %c3 : index
    cf.assert %fine, "round three"
    scf.yield %new : tensor<?xf32>
  }
  return %y : tensor<?xf32>
}

// A loop of branches that carries a lock and a buffer, and ends in an error.
// CHECK-NEXT: {"error":"InvalidArgument",{{.*}}reached eight
// CHECK-NEXT: {"values":[]}
func.func @branches() {
  %c0 = arith.constant 0 : index
  %eight = arith.constant 8.0 : f32
  %a = dfops.mutex "a"
  %first = dfops.mutex_lock %a
  %x = func.call @make() : () -> tensor<?xf32>
  cf.br ^loop(%first, %x : !dfops.lock, tensor<?xf32>)
^loop(%lock: !dfops.lock, %old: tensor<?xf32>):
  %new = arith.addf %old, %old : tensor<?xf32>
  %value = tensor.extract %new[%c0] : tensor<?xf32>
  %again = arith.cmpf olt, %value, %eight : f32
  cf.cond_br %again, ^loop(%lock, %new : !dfops.lock, tensor<?xf32>), ^exit
^exit:
  cf.assert %again, "reached eight"
  dfops.consume_mutex_lock %lock
  return
}

// CHECK-NEXT: {"error":"ResourceExhausted",{{.*}}calls are nested too deeply
// CHECK-NEXT: {"values":[]}
// CHECK: exit 1
func.func private @descend(%m: !dfops.mutex) {
  func.call @descend(%m) : (!dfops.mutex) -> ()
  dfops.print "never"
  return
}

func.func @recursion() {
  %a = dfops.mutex "a"
  %task = dfops.spawn {
    dfops.critical_section %a {
      func.call @descend(%a) : (!dfops.mutex) -> ()
    }
  }
  dfops.join %task : !dfops.task
  return
}
