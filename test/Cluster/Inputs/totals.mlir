!int = !dfops.var<i64>

func.func @start(%workers: index) {
  %zero = arith.constant 0 : i64
  %total = dfops.var_handle "total" on "/job:ps" : !int
  dfops.assign %total, %zero : !int
  dfops.parallel %w in %workers {
    dfops.on "/job:worker"[%w] {
      %mine = dfops.var_handle "mine" : !int
      dfops.assign %mine, %zero : !int
    }
  }
  return
}

// Each worker counts to n, at home and on the server.
func.func @work(%workers: index, %n: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %total = dfops.var_handle "total" on "/job:ps" : !int
  dfops.print "working"
  dfops.parallel %w in %workers {
    dfops.on "/job:worker"[%w] {
      %mine = dfops.var_handle "mine" : !int
      scf.for %i = %zero to %n step %one : i64 {
        dfops.assign_add %mine, %one : !int
        dfops.colocate_with %total {
          dfops.assign_add %total, %one : !int
        }
      }
    }
  }
  return
}

// The server's count, and the sum of the workers'.
func.func @totals(%workers: index) -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %total = dfops.var_handle "total" on "/job:ps" : !int
  %sum = dfops.var_handle "sum" {allow_lost_updates} : !int
  dfops.parallel %w in %workers {
    %all = dfops.on "/job:worker"[%w] -> i64 {
      %mine = dfops.var_handle "mine" : !int
      %count = dfops.read %mine : !int
      %reduced = dfops.all_reduce add %count : i64
      dfops.yield %reduced : i64
    }
    dfops.assign %sum, %all : !int
  }
  %server = dfops.read %total : !int
  %theirs = dfops.read %sum : !int
  return %server, %theirs : i64, i64
}
