// Every op, type and attribute of version 1. Neither this file nor v1.mlirbc may ever change.
!count = !dfops.var<i64>
!table = !dfops.var<tensor<?x2xf32>>
!scratch = !dfops.temp<tensor<2xf32>>
!pairs = !dfops.barrier<!dfops.string, [i64, tensor<2xf32>]>
!line = !dfops.queue<[i64]>

func.func private @variables() -> (i64, tensor<1x2xf32>, ui8) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i64
  %nine = arith.constant 9 : i64
  %m = dfops.mutex "guard"[%c0] on "cpu:1" {container = "c"}
  %v = dfops.var_handle "count"[%c0] on "/device:CPU:1" guarded_by %m {container = "c"} : !count
  %count = dfops.on "cpu:1" -> i64 {
    %counted = dfops.critical_section %m timeout %nine -> i64 {
      dfops.assign %v, %nine : !count
      dfops.assign_sub %v, %nine : !count
      dfops.assign_add %v, %one : !count
      %fetched = dfops.fetch_add %v, %one : !count
      %old = dfops.count_up_to %v, %nine : !count
      dfops.yield %old : i64
    }
    dfops.yield %counted : i64
  }
  %lock = dfops.mutex_lock %m {timeout_ms = 60000} when {
    %ready = dfops.is_initialized %v : !count
    dfops.yield %ready : i1
  }
  dfops.destroy %v {ignore_lookup_error} : !count
  dfops.colocate_with %lock {
    dfops.consume_mutex_lock %lock
  }

  %t = dfops.var_handle "table" {allow_lost_updates, allowed_devices = ["cpu:0"]} : !table
  %ones = arith.constant dense<1.0> : tensor<2x2xf32>
  %start = tensor.cast %ones : tensor<2x2xf32> to tensor<?x2xf32>
  %rows = arith.constant dense<1> : tensor<1xi32>
  %three = arith.constant 3.0 : f32
  dfops.assign %t, %start {validate_shape} : !table
  dfops.scatter update %t, %rows, %three : !table, tensor<1xi32>, f32
  dfops.scatter min %t, %rows, %three : !table, tensor<1xi32>, f32
  dfops.scatter max %t, %rows, %three : !table, tensor<1xi32>, f32
  dfops.scatter add %t, %rows, %three : !table, tensor<1xi32>, f32
  dfops.scatter mul %t, %rows, %three : !table, tensor<1xi32>, f32
  dfops.scatter sub %t, %rows, %three : !table, tensor<1xi32>, f32
  %row = dfops.gather %t, %rows : !table, tensor<1xi32>

  %byte = arith.constant -1 : i8
  %unsigned = dfops.bitcast %byte : i8 to ui8
  return %count, %row, %unsigned : i64, tensor<1x2xf32>, ui8
}

func.func private @containers() -> (tensor<?x!dfops.string>, tensor<?xi64>, index, i1) {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %ids = arith.constant dense<[4, 5, 6]> : tensor<3xi64>
  %rows = arith.constant dense<0.5> : tensor<3x2xf32>
  %keys = dfops.to_string %ids : tensor<3xi64>
  %b = dfops.barrier "pairs" : !pairs
  dfops.barrier_insert_many %b[0], %keys, %ids : !pairs, tensor<3x!dfops.string>, tensor<3xi64>
  %incomplete = dfops.barrier_incomplete_size %b : !pairs
  dfops.barrier_insert_many %b[1], %keys, %rows : !pairs, tensor<3x!dfops.string>, tensor<3x2xf32>
  %ready = dfops.barrier_ready_size %b : !pairs
  dfops.barrier_close %b {cancel_pending_enqueues} : !pairs
  %taken:4 = dfops.barrier_take_many %b, %c9 {allow_small_batch, wait_for_incomplete, timeout_ms = 0} : !pairs

  %q = dfops.queue "line" {capacity = 4} : !line
  dfops.enqueue_many %q, %taken#2 : !line, tensor<?xi64>
  %first = dfops.dequeue %q : !line
  dfops.enqueue %q, %first {timeout_ms = 0} : !line
  %second = dfops.dequeue_many %q, %c1 : !line
  %size = dfops.queue_size %q : !line
  dfops.queue_close %q {cancel_pending_enqueues} : !line
  %rest = dfops.dequeue_up_to %q, %c9 : !line
  %closed = dfops.queue_is_closed %q : !line
  %sizes = arith.addi %incomplete, %ready : index
  %all = arith.addi %sizes, %size : index
  return %taken#1, %rest, %all, %closed : tensor<?x!dfops.string>, tensor<?xi64>, index, i1
}

func.func private @tasks() -> (tensor<2xf32>, !dfops.string) {
  %c3 = arith.constant 3 : index
  %halves = arith.constant dense<0.5> : tensor<2xf32>
  %sum = dfops.temporary_variable "sum" : !scratch
  dfops.assign %sum, %halves : !scratch
  %promise = dfops.promise : !dfops.promise<tensor<2xf32>>
  %task = dfops.spawn -> tensor<2xf32> {
    %given = dfops.await %promise : !dfops.promise<tensor<2xf32>>
    dfops.yield %given : tensor<2xf32>
  }
  dfops.fulfill %promise, %halves : !dfops.promise<tensor<2xf32>>
  %term = dfops.join %task : !dfops.task<tensor<2xf32>>
  dfops.parallel %i in %c3 {
    dfops.assign_add %sum, %term : !scratch
  }
  %seen = dfops.read %sum : !scratch
  dfops.print "sum", %seen : tensor<2xf32>
  %final = dfops.destroy_temporary_variable %sum : !scratch

  %word = dfops.try -> !dfops.string {
    dfops.try {
      dfops.raise unavailable "gone"
    } catch any {
      dfops.rethrow
    }
    %missed = dfops.string_constant "missed" : !dfops.string
    dfops.yield %missed : !dfops.string
  } catch unavailable, out_of_range {
    %caught = dfops.string_constant "caught" : !dfops.string
    dfops.yield %caught : !dfops.string
  }
  return %final, %word : tensor<2xf32>, !dfops.string
}

func.func @main() -> (i64, tensor<1x2xf32>, ui8, tensor<?x!dfops.string>, tensor<?xi64>, index, i1,
                      tensor<2xf32>, !dfops.string) {
  %a:3 = func.call @variables() : () -> (i64, tensor<1x2xf32>, ui8)
  %b:4 = func.call @containers() : () -> (tensor<?x!dfops.string>, tensor<?xi64>, index, i1)
  %c:2 = func.call @tasks() : () -> (tensor<2xf32>, !dfops.string)
  return %a#0, %a#1, %a#2, %b#0, %b#1, %b#2, %b#3, %c#0, %c#1
      : i64, tensor<1x2xf32>, ui8, tensor<?x!dfops.string>, tensor<?xi64>, index, i1, tensor<2xf32>, !dfops.string
}
