// The stock is checked in one critical section and taken in the next.
!counter = !dfops.var<i64>

func.func @main() {
  %c-1 = arith.constant -1 : i64
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %i2 = arith.constant 2 : index
  %stock = dfops.var_handle "stock" : !counter
  dfops.assign %stock, %c1 : !counter
  %m = dfops.mutex "m"
  dfops.parallel %w in %i2 {
    %l = dfops.mutex_lock %m
    %left = dfops.read %stock : !counter
    dfops.consume_mutex_lock %l  // bug
    %holds1 = arith.cmpi sgt, %left, %c0 : i64
    scf.if %holds1 {
      dfops.critical_section %m {  // bug
        dfops.assign_add %stock, %c-1 : !counter
      }  // bug
    }
    dfops.consume_mutex_lock %l  // fix
  }
  %stock_1 = dfops.read %stock : !counter
  %holds2 = arith.cmpi eq, %stock_1, %c0 : i64
  cf.assert %holds2, "stock==0"
  return
}
