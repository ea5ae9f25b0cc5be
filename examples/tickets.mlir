// Four workers draw 1,000 tickets between them and add them up under a lock.
//
// It prints:
// CHECK: 499500 : i64

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %limit = arith.constant 1000 : i64
  %workers = arith.constant 4 : index
  %guard = dfops.mutex "guard"
  %next = dfops.var_handle "next" : !dfops.var<i64>
  %total = dfops.var_handle "total" guarded_by %guard : !dfops.var<i64>
  dfops.assign %next, %zero : !dfops.var<i64>
  dfops.critical_section %guard {
    dfops.assign %total, %zero : !dfops.var<i64>
  }
  dfops.parallel %worker in %workers {
    // The loop has no end of its own: the counter fails when it reaches its limit.
    dfops.try {
      %true = arith.constant true
      scf.while : () -> () {
        scf.condition(%true)
      } do {
        %ticket = dfops.count_up_to %next, %limit : !dfops.var<i64>
        // Leave out the release, or repeat it, and the program is refused.
        %lock = dfops.mutex_lock %guard
        %old = dfops.read %total : !dfops.var<i64>
        %new = arith.addi %old, %ticket : i64
        dfops.assign %total, %new : !dfops.var<i64>
        dfops.consume_mutex_lock %lock
        scf.yield
      }
    } catch out_of_range {
    }
  }
  %sum = dfops.critical_section %guard -> i64 {
    %value = dfops.read %total : !dfops.var<i64>
    dfops.yield %value : i64
  }
  return %sum : i64
}
