// RUN: dfops-run %s --step=apart --explore=all | FileCheck %s --check-prefix=APART
// RUN: dfops-run %s --step=digits --explore=all | FileCheck %s --check-prefix=DIGITS
// RUN: dfops-run %s --step=spin --explore=all | FileCheck %s --check-prefix=SPIN
// RUN: dfops-run %s --step=late --explore=all | FileCheck %s --check-prefix=LATE
// RUN: %exit dfops-run %s --step=digits --explore=all --max-schedules=3 | FileCheck %s --check-prefix=FEW
// RUN: %exit dfops-run %s --step=memory --explore=all | FileCheck %s --check-prefix=MEMORY
// RUN: %exit dfops-run %s --step=apart --schedule=t0y | FileCheck %s --check-prefix=BAD

!v = !dfops.var<i64>

// APART: all 1 distinct schedules pass, with 1 outcome.
// BAD: "t0y" is not a schedule
func.func @apart() {
  %n = arith.constant 4 : index
  %one = arith.constant 1 : i64
  dfops.parallel %i in %n {
    %v = dfops.var_handle "own"[%i] : !v
    dfops.assign %v, %one : !v
    dfops.assign_add %v, %one : !v
  }
  return
}

// Each order of four critical sections gives another number.
// DIGITS: distinct schedules pass, with 24 outcomes.
// FEW: Nothing is proven: {{.*}} but there are more.
// FEW: exit 1
func.func @digits() -> i64 {
  %n = arith.constant 4 : index
  %ten = arith.constant 10 : i64
  %m = dfops.mutex "m"
  %v = dfops.var_handle "digits" : !v
  dfops.assign %v, %ten : !v
  dfops.parallel %i in %n {
    %digit = arith.index_cast %i : index to i64
    dfops.critical_section %m {
      %old = dfops.read %v : !v
      %shifted = arith.muli %old, %ten : i64
      %new = arith.addi %shifted, %digit : i64
      dfops.assign %v, %new : !v
    }
  }
  %all = dfops.read %v : !v
  return %all : i64
}

// SPIN: distinct schedules pass, with 1 outcome
func.func @spin() {
  %true = arith.constant true
  %false = arith.constant false
  %busy = dfops.var_handle "busy" : !dfops.var<i1>
  dfops.assign %busy, %true : !dfops.var<i1>
  %task = dfops.spawn {
    dfops.assign %busy, %false : !dfops.var<i1>
  }
  scf.while : () -> () {
    %is = dfops.read %busy : !dfops.var<i1>
    scf.condition(%is)
  } do {
    scf.yield
  }
  dfops.join %task : !dfops.task
  return
}

// A day passes in no time.
// LATE: all 1 distinct schedules pass
func.func @late() {
  %never = dfops.promise : !dfops.promise
  dfops.try {
    dfops.await %never {timeout_ms = 86400000} : !dfops.promise
  } catch deadline_exceeded {
  }
  return
}

// MEMORY: Nothing is proven: {{.*}} several tasks use memory
// MEMORY: exit 1
func.func @memory() {
  %n = arith.constant 2 : index
  %cell = memref.alloca() : memref<index>
  dfops.parallel %i in %n {
    memref.store %i, %cell[] : memref<index>
  }
  return
}
