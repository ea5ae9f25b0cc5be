// A hundred tasks each deposit 5, under a semaphore of the example's own dialect.
func.func @main() {
  %zero = arith.constant 0 : i64
  %five = arith.constant 5 : i64
  %tasks = arith.constant 100 : index
  %teller = sem.name "teller" -> !sem.handle
  %balance = dfops.var_handle "balance" : !dfops.var<i64>
  dfops.assign %balance, %zero : !dfops.var<i64>
  dfops.parallel %i in %tasks {
    %permit = sem.acquire %teller : !sem.handle -> !sem.permit
    %old = dfops.read %balance : !dfops.var<i64>
    %new = arith.addi %old, %five : i64
    dfops.assign %balance, %new : !dfops.var<i64>
    sem.release %permit : !sem.permit
  }
  %total = dfops.read %balance : !dfops.var<i64>
  dfops.print "balance", %total : i64
  return
}
