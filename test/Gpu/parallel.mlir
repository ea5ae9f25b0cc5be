// RUN: %run %s --gpu=emulated --keep-going --step=tickets --step=shared_counter --step=locked \
// RUN:   --step=atomics --step=errors --step=beside_host --step=first_assignment \
// RUN:   --step=uncaught --step=unassigned | FileCheck %s

!count = !dfops.var<i64>

// Each ticket is drawn once: their sum and the sum of their squares are those of 0 to 2,999.
// CHECK: 3000 : i64
// CHECK-NEXT: 4498500 : i64
// CHECK-NEXT: 8995500500 : i64
func.func @tickets() -> (i64, i64, i64) {
  %zero = arith.constant 0 : i64
  %limit = arith.constant 3000 : i64
  %threads = arith.constant 5000 : index
  %r:3 = dfops.on "gpu:0" -> i64, i64, i64 {
    %next = dfops.var_handle "next" : !count
    %sum = dfops.var_handle "sum" : !count
    %squares = dfops.var_handle "squares" : !count
    dfops.assign %next, %zero : !count
    dfops.assign %sum, %zero : !count
    dfops.assign %squares, %zero : !count
    dfops.parallel %i in %threads {
      dfops.try {
        %ticket = dfops.count_up_to %next, %limit : !count
        %square = arith.muli %ticket, %ticket : i64
        dfops.assign_add %sum, %ticket : !count
        dfops.assign_add %squares, %square : !count
      } catch out_of_range {
      }
    }
    %a = dfops.read %next : !count
    %b = dfops.read %sum : !count
    %c = dfops.read %squares : !count
    dfops.yield %a, %b, %c : i64, i64, i64
  }
  return %r#0, %r#1, %r#2 : i64, i64, i64
}

// With two limits, and a reader, the counter must never be seen past the higher one.
// CHECK-NEXT: 700 : i32
func.func @shared_counter() -> i32 {
  %zero = arith.constant 0 : i32
  %low = arith.constant 100 : i32
  %high = arith.constant 700 : i32
  %threads = arith.constant 2000 : index
  %end = dfops.on "gpu:0" -> i32 {
    %next = dfops.var_handle "narrow" : !dfops.var<i32>
    dfops.assign %next, %zero : !dfops.var<i32>
    dfops.parallel %i in %threads {
      %odd = arith.index_cast %i : index to i1
      %limit = arith.select %odd, %low, %high : i32
      dfops.try {
        %ticket = dfops.count_up_to %next, %limit : !dfops.var<i32>
      } catch out_of_range {
      }
      %seen = dfops.read %next : !dfops.var<i32>
      %within = arith.cmpi sle, %seen, %high : i32
      cf.assert %within, "the counter overshot"
    }
    %value = dfops.read %next : !dfops.var<i32>
    dfops.yield %value : i32
  }
  return %end : i32
}

func.func private @add_under_lock(%x: i64) {
  %guard = dfops.mutex "guard"
  %total = dfops.var_handle "total" guarded_by %guard : !count
  dfops.critical_section %guard {
    %old = dfops.read %total : !count
    %new = arith.addi %old, %x : i64
    dfops.assign %total, %new : !count
  }
  return
}

func.func private @swap_total(%x: i64) -> i64 {
  %guard = dfops.mutex "guard" on "gpu:0"
  %total = dfops.var_handle "total" on "gpu:0" guarded_by %guard : !count
  %zero = arith.constant 0 : i64
  %old = dfops.critical_section %guard -> i64 {
    %value = dfops.try -> i64 {
      %held = dfops.read %total : !count
      dfops.yield %held : i64
    } catch failed_precondition {
      dfops.yield %zero : i64
    }
    dfops.assign %total, %x : !count
    dfops.yield %value : i64
  }
  return %old : i64
}

// A call, a mutex, and an element of a tensor of the host.
// CHECK-NEXT: 5000 : i64
func.func @locked() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %four = arith.constant 4 : i64
  %c2 = arith.constant 2 : index
  %threads = arith.constant 2000 : index
  %none = func.call @swap_total(%zero) : (i64) -> i64
  %terms = tensor.generate {
  ^bb0(%i: index):
    %is_odd = arith.index_cast %i : index to i1
    %term = arith.select %is_odd, %four, %one : i64
    tensor.yield %term : i64
  } : tensor<2xi64>
  dfops.on "gpu:0" {
    dfops.parallel %i in %threads {
      %which = arith.remui %i, %c2 : index
      %x = tensor.extract %terms[%which] : tensor<2xi64>
      func.call @add_under_lock(%x) : (i64) -> ()
    }
  }
  %total = func.call @swap_total(%zero) : (i64) -> i64
  return %total : i64
}

// CHECK-NEXT: 500.0 : f32
// CHECK-NEXT: 24 : i8
// CHECK-NEXT: true : i1
// CHECK-NEXT: true : i1
func.func @atomics() -> (f32, i8, i1, i1) {
  %threads = arith.constant 1000 : index
  %none = arith.constant 0 : index
  %half = arith.constant 0.5 : f32
  %one = arith.constant 1 : i8
  %true = arith.constant true
  %r:4 = dfops.on "gpu:0" -> f32, i8, i1, i1 {
    %sum = dfops.temporary_variable "sum" : !dfops.temp<f32>
    %byte = dfops.var_handle "byte" : !dfops.var<i8>
    %flag = dfops.var_handle "flag" : !dfops.var<i1>
    %start = arith.constant 0.0 : f32
    dfops.assign %sum, %start : !dfops.temp<f32>
    dfops.assign %byte, %one : !dfops.var<i8>
    dfops.assign_sub %byte, %one : !dfops.var<i8>
    dfops.parallel %i in %threads {
      dfops.assign_add %sum, %half : !dfops.temp<f32>
      dfops.assign_sub %byte, %one : !dfops.var<i8>
      dfops.assign %flag, %true : !dfops.var<i1>
    }
    dfops.parallel %i in %none {
      dfops.raise internal "no thread runs this"
    }
    %a = dfops.destroy_temporary_variable %sum : !dfops.temp<f32>
    %b = dfops.read %byte : !dfops.var<i8>
    %c = dfops.is_initialized %flag : !dfops.var<i1>
    %d = dfops.read %flag : !dfops.var<i1>
    dfops.yield %a, %b, %c, %d : f32, i8, i1, i1
  }
  return %r#0, %r#1, %r#2, %r#3 : f32, i8, i1, i1
}

// An error releases the lock, and a handler rethrows its own error, not the last one.
// CHECK-NEXT: 300 : i64
func.func @errors() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %threads = arith.constant 300 : index
  %count = dfops.on "gpu:0" -> i64 {
    %m = dfops.mutex "m"
    %caught = dfops.var_handle "caught" : !count
    dfops.assign %caught, %zero : !count
    dfops.parallel %i in %threads {
      dfops.try {
        dfops.try {
          dfops.critical_section %m {
            dfops.raise data_loss "first"
          }
        } catch any {
          dfops.try {
            dfops.raise unavailable "second"
          } catch unavailable {
          }
          dfops.rethrow
        }
      } catch data_loss {
        dfops.assign_add %caught, %one : !count
      }
    }
    %value = dfops.read %caught : !count
    dfops.yield %value : i64
  }
  return %count : i64
}

// Host tasks share the mutex and the variable with kernels.
// CHECK-NEXT: 2020 : i64
func.func @beside_host() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %tasks = arith.constant 20 : index
  %threads = arith.constant 100 : index
  %none = func.call @swap_total(%zero) : (i64) -> i64
  dfops.parallel %task in %tasks {
    func.call @add_under_lock(%one) : (i64) -> ()
    dfops.on "gpu:0" {
      dfops.parallel %i in %threads {
        func.call @add_under_lock(%one) : (i64) -> ()
      }
    }
  }
  %total = func.call @swap_total(%zero) : (i64) -> i64
  return %total : i64
}

// A task that sees the flag also sees the assignment before it.
// CHECK-NEXT: true : i1
func.func @first_assignment() -> i1 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %threads = arith.constant 100000 : index
  %flag = dfops.var_handle "ready" on "gpu:0" : !count
  %late = dfops.var_handle "late" on "gpu:0" : !count
  dfops.assign %flag, %zero : !count
  %watcher = dfops.spawn -> i1 {
    scf.while : () -> () {
      %seen = dfops.read %flag : !count
      %waits = arith.cmpi eq, %seen, %zero : i64
      scf.condition(%waits)
    } do {
      scf.yield
    }
    %assigned = dfops.is_initialized %late : !count
    dfops.yield %assigned : i1
  }
  dfops.on "gpu:0" {
    dfops.parallel %i in %threads {
      dfops.assign %late, %one : !count
      dfops.assign %flag, %one : !count
    }
  }
  %result = dfops.join %watcher : !dfops.task<i1>
  return %result : i1
}

func.func @uncaught() {
  %zero = arith.constant 0 : i64
  %limit = arith.constant 10 : i64
  %threads = arith.constant 100 : index
  dfops.on "gpu:0" {
    %next = dfops.var_handle "next" : !count
    dfops.assign %next, %zero : !count
    dfops.parallel %i in %threads {
      // CHECK: parallel.mlir:[[@LINE+1]]:17: error: out_of_range: variable "next" has reached its limit of 10
      %ticket = dfops.count_up_to %next, %limit : !count
    }
  }
  return
}

func.func @unassigned() {
  %threads = arith.constant 100 : index
  dfops.on "gpu:0" {
    %gone = dfops.var_handle "gone" : !dfops.var<index>
    dfops.assign %gone, %threads : !dfops.var<index>
    dfops.destroy %gone : !dfops.var<index>
    dfops.parallel %i in %threads {
      // CHECK: parallel.mlir:[[@LINE+1]]:12: error: failed_precondition: variable "gone" has no value
      %x = dfops.read %gone : !dfops.var<index>
    }
  }
  return
}
// CHECK: exit 1
