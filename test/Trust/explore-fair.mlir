// Each of these ends under a fair scheduler, and so under every explored schedule.
// DEFINE: %{explore} = timeout 120 dfops-run %s --explore=40
// RUN: %{explore} --step=back_off --input=2 --input=0 --step=back_off --input=2 --input=1 | FileCheck %s
// RUN: %{explore} --step=back_off --input=3 --input=0 --step=back_off --input=5 --input=1 | FileCheck %s
// RUN: %{explore} --step=long_retry --step=sleepers --step=relay --step=centuries | FileCheck %s
// CHECK: 40 schedules gave 1 outcome.
// CHECK-NOT: error

// RUN: dfops-run %s --step=sleepers --schedule=14 > %t 2>&1
// RUN: dfops-run %s --step=sleepers --schedule=14 2>&1 | diff - %t

!flag = !dfops.var<i1>
!count = !dfops.var<i64>

func.func private @is_busy(%m: !dfops.mutex, %patience: i64) -> i1 {
  %false = arith.constant false
  %true = arith.constant true
  %busy = dfops.try -> i1 {
    %lock = dfops.mutex_lock %m timeout %patience
    dfops.consume_mutex_lock %lock
    dfops.yield %false : i1
  } catch deadline_exceeded {
    dfops.yield %true : i1
  }
  return %busy : i1
}

// Each task of a ring holds its own mutex, tries the next, and starts again.
func.func @back_off(%n: index, %patience: i64) {
  %c1 = arith.constant 1 : index
  dfops.parallel %i in %n {
    %after = arith.addi %i, %c1 : index
    %j = arith.remui %after, %n : index
    %own = dfops.mutex "fork"[%i]
    %next = dfops.mutex "fork"[%j]
    scf.while : () -> () {
      %again = dfops.critical_section %own -> i1 {
        %busy = func.call @is_busy(%next, %patience) : (!dfops.mutex, i64) -> i1
        dfops.yield %busy : i1
      }
      scf.condition(%again)
    } do {
      scf.yield
    }
  }
  return
}

// The reader needs a thousand steps in which the writer takes none.
func.func @long_retry() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %reads = arith.constant 500 : index
  %false = arith.constant false
  %true = arith.constant true
  %one = arith.constant 1 : i64
  %writing = dfops.var_handle "writing" : !flag
  %version = dfops.var_handle "version" : !count
  dfops.assign %writing, %true : !flag
  dfops.assign %version, %one : !count
  %writer = dfops.spawn {
    scf.while : () -> () {
      dfops.assign_add %version, %one : !count
      %again = dfops.read %writing : !flag
      scf.condition(%again)
    } do {
      scf.yield
    }
  }
  scf.while : () -> () {
    %before = dfops.read %version : !count
    scf.for %i = %c0 to %reads step %c1 {
      %set = dfops.read %writing : !flag
      cf.assert %set, "only the reader clears it"
    }
    %after = dfops.read %version : !count
    %torn = arith.cmpi ne, %before, %after : i64
    scf.condition(%torn)
  } do {
    scf.yield
  }
  dfops.assign %writing, %false : !flag
  dfops.join %writer : !dfops.task
  return
}

func.func private @sleep(%milliseconds: i64) {
  %never = dfops.promise : !dfops.promise
  dfops.try {
    dfops.await %never timeout %milliseconds : !dfops.promise
  } catch deadline_exceeded {
  }
  return
}

// One task sleeps with the mutex, and the other as long between its tries.
func.func @sleepers() {
  %false = arith.constant false
  %true = arith.constant true
  %zero = arith.constant 0 : i64
  %nap = arith.constant 10 : i64
  %m = dfops.mutex "bed"
  %wanted = dfops.var_handle "wanted" : !flag
  dfops.assign %wanted, %true : !flag
  %hog = dfops.spawn {
    scf.while : () -> () {
      dfops.critical_section %m {
        func.call @sleep(%nap) : (i64) -> ()
      }
      %again = dfops.read %wanted : !flag
      scf.condition(%again)
    } do {
      scf.yield
    }
  }
  scf.while : () -> () {
    func.call @sleep(%nap) : (i64) -> ()
    %busy = func.call @is_busy(%m, %zero) : (!dfops.mutex, i64) -> i1
    scf.condition(%busy)
  } do {
    scf.yield
  }
  dfops.assign %wanted, %false : !flag
  dfops.join %hog : !dfops.task
  return
}

// Four tasks spin until it is their turn, ten times each.
func.func @relay() {
  %c4 = arith.constant 4 : index
  %last = arith.constant 40 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %turn = dfops.var_handle "turn" {allow_lost_updates} : !count
  dfops.assign %turn, %zero : !count
  dfops.parallel %task in %c4 {
    scf.for %i = %task to %last step %c4 {
      %mine = arith.index_cast %i : index to i64
      scf.while : () -> () {
        %now = dfops.read %turn : !count
        %early = arith.cmpi ne, %now, %mine : i64
        scf.condition(%early)
      } do {
        scf.yield
      }
      dfops.assign_add %turn, %one : !count
    }
  }
  return
}

// The virtual clock does not overflow.
func.func @centuries() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %longest = arith.constant 0x7fffffffffffffff : i64
  scf.for %i = %c0 to %c9 step %c1 {
    func.call @sleep(%longest) : (i64) -> ()
  }
  return
}
