// Every kind of resource works from another host, in one process and in three.
// DEFINE: %{steps} = --cluster=worker:2,ps:1 --step=count --step=tensors --step=channels \
// DEFINE:   --step=others --step=handles --step=nested --step=own --step=choose --step=reduce
// RUN: dfops-run-leak-checked %s %{steps} | FileCheck %s --match-full-lines
// RUN: dfops-run %s %{steps} --no-optimize | FileCheck %s --match-full-lines
// RUN: %mpirun 3 dfops-run %s %{steps} | FileCheck %s --match-full-lines

!int = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

// CHECK: 499500 : i64
// CHECK-NEXT: 1000 : i64
func.func @count() -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %half = arith.constant 500 : i64
  %limit = arith.constant 1000 : i64
  %two = arith.constant 2 : index
  %next = dfops.var_handle "next" on "/job:ps/task:0/cpu:0" : !int
  %m = dfops.mutex "m" on "/job:ps"
  %sum = dfops.var_handle "sum" on "/job:ps" : !int
  dfops.assign %next, %zero : !int
  dfops.assign %sum, %zero : !int
  dfops.parallel %w in %two {
    dfops.on "/job:worker"[%w] {
      scf.for %i = %zero to %half step %one : i64 {
        %ticket = dfops.colocate_with %next -> i64 {
          %t = dfops.count_up_to %next, %limit : !int
          dfops.yield %t : i64
        }
        dfops.colocate_with %m {
          dfops.critical_section %m {
            %old = dfops.read %sum : !int
            %new = arith.addi %old, %ticket : i64
            dfops.assign %sum, %new : !int
          }
        }
      }
    }
  }
  %total = dfops.read %sum : !int
  %count = dfops.read %next : !int
  return %total, %count : i64, i64
}

// A small tensor goes with its message, and a large one after it.
// CHECK-NEXT{LITERAL}: [[3.0, 4.0], [2.0, 4.0]] : tensor<2x2xf32>
// CHECK-NEXT: 599998 : i32
// CHECK-NEXT: ["", "héllo"] : tensor<2x!dfops.string>
// CHECK-NEXT: [] : tensor<0xf16>
!rows = !dfops.var<tensor<?x2xf32>>
!large = !dfops.var<tensor<?xi32>>
func.func @tensors() -> (tensor<2x2xf32>, i32, tensor<2x!dfops.string>, tensor<?xf16>) {
  %rows = dfops.var_handle "rows" on "/job:ps" : !rows
  %x = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %any = tensor.cast %x : tensor<2x2xf32> to tensor<?x2xf32>
  %first = arith.constant dense<0> : tensor<1xi64>
  %row = arith.constant dense<[[1.0, 2.0]]> : tensor<1x2xf32>
  %swap = arith.constant dense<[1, 0]> : tensor<2xi64>
  dfops.assign %rows, %any : !rows
  dfops.scatter add %rows, %first, %row : !rows, tensor<1xi64>, tensor<1x2xf32>
  %got = dfops.gather %rows, %swap : !rows, tensor<2xi64>

  %n = arith.constant 300000 : index
  %last = arith.constant 299999 : index
  %large = dfops.var_handle "large" on "/job:ps" : !large
  %iota = tensor.generate %n {
  ^bb0(%i: index):
    %k = arith.index_cast %i : index to i32
    tensor.yield %k : i32
  } : tensor<?xi32>
  dfops.assign %large, %iota : !large
  dfops.on "/job:worker/task:1" {
    dfops.colocate_with %large {
      dfops.assign_add %large, %iota : !large
    }
  }
  %doubled = dfops.read %large : !large
  %end = tensor.extract %doubled[%last] : tensor<?xi32>

  %zero = arith.constant 0 : index
  %none = tensor.empty(%zero) : tensor<?xf16>
  %words = dfops.string_constant ["", "héllo"] : tensor<2x!dfops.string>
  %text = dfops.var_handle "text" on "/job:ps" : !dfops.var<tensor<2x!dfops.string>>
  dfops.assign %text, %words : !dfops.var<tensor<2x!dfops.string>>
  %back, %empty = dfops.on "/job:worker/task:1" -> tensor<2x!dfops.string>, tensor<?xf16> {
    %read = dfops.colocate_with %text -> tensor<2x!dfops.string> {
      %there = dfops.read %text : !dfops.var<tensor<2x!dfops.string>>
      dfops.yield %there : tensor<2x!dfops.string>
    }
    dfops.yield %read, %none : tensor<2x!dfops.string>, tensor<?xf16>
  }
  return %got, %end, %back, %empty : tensor<2x2xf32>, i32, tensor<2x!dfops.string>, tensor<?xf16>
}

// The consumer's op waits on the server until the producer's arrives.
// CHECK-NEXT: 4950 : i64
func.func @channels() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %n = arith.constant 100 : i64
  %q = dfops.queue "q" on "/job:ps" {capacity = 0} : !queue
  %producer = dfops.spawn {
    dfops.on "/job:worker/task:1" {
      scf.for %i = %zero to %n step %one : i64 {
        dfops.colocate_with %q {
          dfops.enqueue %q, %i : !queue
        }
      }
    }
  }
  %sum = scf.for %i = %zero to %n step %one iter_args(%s = %zero) -> i64 : i64 {
    %x = dfops.dequeue %q : !queue
    %t = arith.addi %s, %x : i64
    scf.yield %t : i64
  }
  dfops.join %producer : !dfops.task
  return %sum : i64
}

// CHECK-NEXT: 7 : i64
// CHECK-NEXT: 2.0 : f32
// CHECK-NEXT: 7 : i64
// CHECK-NEXT: [7] : tensor<1xi64>
// CHECK-NEXT: 7 : i64
!table = !dfops.table<mutable, !dfops.string, i64>
!mean = !dfops.accumulator<f32>
!area = !dfops.staging<[i64]>
!barrier = !dfops.barrier<i64, [i64]>
func.func @others() -> (i64, f32, i64, tensor<?xi64>, i64) {
  %zero = arith.constant 0 : i64
  %seven = arith.constant 7 : i64
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %key = dfops.string_constant "key" : !dfops.string
  %t = dfops.table "t" on "/job:ps" : !table
  %a = dfops.accumulator "a" on "/job:ps" : !mean
  %s = dfops.staging_area "s" on "/job:ps" : !area
  %b = dfops.barrier "b" on "/job:ps" : !barrier
  dfops.on "/job:worker/task:1" {
    %x = arith.constant 1.0 : f32
    %y = arith.constant 3.0 : f32
    %sevens = arith.constant dense<7> : tensor<1xi64>
    dfops.colocate_with %t {
      dfops.table_insert %t, %key, %seven : !table, !dfops.string, i64
      dfops.accumulate %a, %x step %zero : !mean, f32
      dfops.accumulate %a, %y step %zero : !mean, f32
      dfops.stage %s[%zero], %seven : !area, i64
      dfops.barrier_insert_many %b[0], %sevens, %sevens : !barrier, tensor<1xi64>, tensor<1xi64>
      %shard = dfops.var_handle "shard"[%two] on "/job:ps" : !int
      dfops.assign %shard, %seven : !int
    }
  }
  %found = dfops.table_find %t, %key, %zero : !table, !dfops.string, i64
  %mean = dfops.accumulator_take %a, %two : !mean
  %id, %staged = dfops.unstage %s[%zero] : !area
  %indices, %keys, %met = dfops.barrier_take_many %b, %one : !barrier
  %shard = dfops.var_handle "shard"[%two] on "/job:ps" : !int
  %indexed = dfops.read %shard : !int
  return %found, %mean, %staged, %met, %indexed : i64, f32, i64, tensor<?xi64>, i64
}

// A fresh queue of the first host goes through one on the server to a third.
// CHECK-NEXT: 42 : i64
// CHECK-NEXT: 42 : i64
!requests = !dfops.queue<[!queue]>
func.func @handles() -> (i64, i64) {
  %answer = arith.constant 42 : i64
  %requests = dfops.queue "requests" on "/job:ps" : !requests
  %reply = dfops.new : !queue
  dfops.enqueue %requests, %reply : !requests
  %fresh = dfops.on "/job:worker/task:1" -> !int {
    %to = dfops.colocate_with %requests -> !queue {
      %request = dfops.dequeue %requests : !requests
      dfops.yield %request : !queue
    }
    dfops.enqueue %to, %answer : !queue
    %v = dfops.new : !int
    dfops.yield %v : !int
  }
  %x = dfops.dequeue %reply : !queue
  dfops.assign %fresh, %x : !int
  %y = dfops.read %fresh : !int
  return %x, %y : i64, i64
}

// A region goes on to a third host, and starts tasks there.
// CHECK-NEXT: 10 : i64
func.func @nested() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %ten = arith.constant 10 : index
  %home = dfops.var_handle "home" : !int
  dfops.assign %home, %zero : !int
  dfops.on "/job:ps" {
    dfops.on "/job:worker/task:1" {
      dfops.parallel %i in %ten {
        dfops.colocate_with %home {
          dfops.assign_add %home, %one : !int
        }
      }
    }
  }
  %x = dfops.read %home : !int
  return %x : i64
}

// What a region declares, each host that runs it has for itself.
// CHECK-NEXT: 1 : i64
func.func @own() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i64
  scf.for %w = %c0 to %c2 step %c1 {
    dfops.on "/job:worker"[%w] {
      %mine = dfops.var_handle "mine" : !int
      %number = arith.index_cast %w : index to i64
      dfops.assign %mine, %number : !int
    }
  }
  %sum = scf.for %w = %c0 to %c2 step %c1 iter_args(%s = %zero) -> i64 {
    %x = dfops.on "/job:worker"[%w] -> i64 {
      %mine = dfops.var_handle "mine" : !int
      %number = dfops.read %mine : !int
      dfops.yield %number : i64
    }
    %t = arith.addi %s, %x : i64
    scf.yield %t : i64
  }
  return %sum : i64
}

// CHECK-NEXT: 5 : i64
func.func @choose() -> i64 {
  %five = arith.constant 5 : i64
  %left = dfops.queue "left" on "/job:ps" : !queue
  %right = dfops.queue "right" on "/job:ps" : !queue
  dfops.enqueue %right, %five : !queue
  %x = dfops.select -> i64 case {
    %y = dfops.dequeue %left : !queue
    dfops.yield %y : i64
  } case {
    %y = dfops.dequeue %right : !queue
    dfops.yield %y : i64
  }
  return %x : i64
}

// Each of the two workers adds up 1 + 2 from a large sum, and 2 from a small maximum.
// CHECK-NEXT: 10.0 : f32
func.func @reduce() -> f32 {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2 : index
  %n = arith.constant 100000 : index
  %last = arith.constant 99999 : index
  %seen = dfops.var_handle "seen" : !dfops.var<f32>
  dfops.assign %seen, %zero : !dfops.var<f32>
  dfops.parallel %w in %two {
    dfops.on "/job:worker"[%w] {
      %number = arith.index_cast %w : index to i32
      %float = arith.sitofp %number : i32 to f32
      %mine = arith.addf %float, %one : f32
      %many = tensor.splat %mine[%n] : tensor<?xf32>
      %sums = dfops.all_reduce add %many : tensor<?xf32>
      %most = dfops.all_reduce max %mine : f32
      %sum = tensor.extract %sums[%last] : tensor<?xf32>
      %both = arith.addf %sum, %most : f32
      dfops.colocate_with %seen {
        dfops.assign_add %seen, %both : !dfops.var<f32>
      }
    }
  }
  %x = dfops.read %seen : !dfops.var<f32>
  return %x : f32
}
