!reply = !dfops.queue<[i64]>
!requests = !dfops.queue<[!reply]>

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %seven = arith.constant 7 : i64
  %m = dfops.new : !dfops.mutex
  %requests = dfops.new {capacity = 0} : !requests
  %done = dfops.new : !dfops.queue<[]>
  %reply = dfops.new : !reply
  %lock = dfops.mutex_lock %m {shared}
  dfops.task_group %group {
    dfops.spawn in %group {
      %to = dfops.dequeue %requests : !requests
      dfops.critical_section %m {
        dfops.enqueue %to, %seven : !reply
      } {shared, timeout_ms = 0}
      dfops.enqueue %done : !dfops.queue<[]>
    }
    dfops.enqueue %requests, %reply : !requests
  }
  dfops.consume_mutex_lock %lock
  dfops.sleep %zero
  %x = dfops.select -> i64 case {
    %y = dfops.dequeue %reply : !reply
    dfops.yield %y : i64
  } default {
    dfops.yield %zero : i64
  }
  return %x : i64
}
