func.func @main() -> i64 {
  %two = arith.constant 2 : index
  %three = arith.constant 3 : i64
  %v = dfops.var_handle "v" on "/job:ps/task:0/cpu:0" {allow_lost_updates} : !dfops.var<i64>
  dfops.parallel %w in %two {
    dfops.on "/job:worker"[%w] {
      %nine = dfops.all_reduce mul %three : i64
      dfops.colocate_with %v {
        dfops.assign %v, %nine : !dfops.var<i64>
      }
    }
  }
  %x = dfops.read %v : !dfops.var<i64>
  return %x : i64
}
