func.func @main() -> (index, i64) {
  %c1 = arith.constant 1 : index
  %big = arith.constant 5 : i128
  %wide = dfops.var_handle "wide" : !dfops.var<i128>
  %all = dfops.promise_all %c1 : !dfops.promise
  %done = dfops.promise : !dfops.promise
  %rank = dfops.promise_add %all, %done : !dfops.promise, !dfops.promise
  %task = dfops.spawn {
    dfops.assign %wide, %big : !dfops.var<i128>
    cf.br ^end
  ^end:
    dfops.fulfill %done : !dfops.promise
  }
  dfops.detach %task : !dfops.task
  dfops.await %all : !dfops.promise
  %x = dfops.read %wide : !dfops.var<i128>
  %y = arith.trunci %x : i128 to i64
  return %rank, %y : index, i64
}
