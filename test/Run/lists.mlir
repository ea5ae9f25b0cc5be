// The conformance cases cover each op on lists, arrays and stacks. These cover what only
// hand-written IR can say.
//
// RUN: %run %s --keep-going --step=versions --step=long_loops --step=travels --step=survives_error \
// RUN:   --step=wrong_cast --step=wraps_itself --step=all_or_nothing --step=shared_stack > %t
// RUN: FileCheck %s --implicit-check-not=warning < %t
// RUN: FileCheck %s --check-prefix=ERRORS < %t

!numbers = !dfops.list<i64>

// An update leaves the old list as it was, also where the tree changes its height.
// CHECK: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16] : tensor<17xi64>
// CHECK-NEXT: [0, 1, 2, -1, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] : tensor<16xi64>
// CHECK-NEXT: [0, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] : tensor<17xi64>
func.func @versions() -> (tensor<?xi64>, tensor<?xi64>, tensor<?xi64>) {
  %three = arith.constant 3 : index
  %n = arith.constant 17 : index
  %minus = arith.constant -1 : i64
  %all = call @count(%n) : (index) -> !numbers
  %popped, %last = dfops.list_pop %all : !numbers
  %changed = dfops.list_set %popped[%three], %minus : !numbers
  %short = dfops.list_resize %all, %three : !numbers
  %regrown = dfops.list_resize %short, %n : !numbers
  %a = dfops.list_gather %all : !numbers
  %b = dfops.list_gather %changed : !numbers
  %c = dfops.list_gather %regrown : !numbers
  return %a, %b, %c : tensor<?xi64>, tensor<?xi64>, tensor<?xi64>
}

func.func private @append(%list: !numbers, %i: index) -> !numbers {
  %x = arith.index_cast %i : index to i64
  %longer = dfops.list_push %list, %x : !numbers
  return %longer : !numbers
}

func.func private @count(%n: index) -> !numbers {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %empty = dfops.list_new %zero : !numbers
  %all = scf.for %i = %zero to %n step %one iter_args(%list = %empty) -> !numbers {
    %longer = func.call @append(%list, %i) : (!numbers, index) -> !numbers
    scf.yield %longer : !numbers
  }
  return %all : !numbers
}

// The gradient of a loop adds a list with one set item in each round.
// CHECK-NEXT: [0, 30, 32, 8190, 8192, 9998] : tensor<6xi64>
func.func @long_loops() -> tensor<?xi64> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %n = arith.constant 5000 : index
  %all = call @count(%n) : (index) -> !numbers
  %done:2 = scf.for %i = %zero to %n step %one iter_args(%left = %all, %sum = %all) -> (!numbers, !numbers) {
    %rest, %x = dfops.list_pop %left : !numbers
    %at = dfops.list_size %rest : !numbers
    %unset = dfops.list_new %n : !numbers
    %term = dfops.list_set %unset[%at], %x : !numbers
    %more = dfops.list_add %term, %sum : !numbers
    scf.yield %rest, %more : !numbers, !numbers
  }
  %some = arith.constant dense<[0, 15, 16, 4095, 4096, 4999]> : tensor<6xi32>
  %doubled = dfops.list_gather %done#1[%some : tensor<6xi32>] : !numbers
  return %doubled : tensor<?xi64>
}

!words = !dfops.list<!dfops.string>

// CHECK-NEXT: ["", "task"] : tensor<2x!dfops.string>
// CHECK-NEXT: ["", "main"] : tensor<2x!dfops.string>
func.func @travels() -> (tensor<?x!dfops.string>, tensor<?x!dfops.string>) {
  %one = arith.constant 1 : index
  %promise = dfops.promise : !dfops.promise<!words>
  %task = dfops.spawn -> !words {
    %given = dfops.await %promise : !dfops.promise<!words>
    %word = dfops.string_constant "task" : !dfops.string
    %longer = dfops.list_push %given, %word : !words
    dfops.yield %longer : !words
  }
  %list = dfops.list_new %one : !words
  dfops.fulfill %promise, %list : !dfops.promise<!words>
  %word = dfops.string_constant "main" : !dfops.string
  %own = dfops.list_push %list, %word : !words
  %other = dfops.join %task : !dfops.task<!words>
  %a = dfops.list_gather %other : !words
  %b = dfops.list_gather %own : !words
  return %a, %b : tensor<?x!dfops.string>, tensor<?x!dfops.string>
}

// The first row is set before the second fails.
// CHECK-NEXT: [0, 1] : tensor<2xi64>
func.func @survives_error() -> tensor<?xi64> {
  %two = arith.constant 2 : index
  %list = call @count(%two) : (index) -> !numbers
  %kept = dfops.try -> !numbers {
    %at = arith.constant dense<[0, -1]> : tensor<2xi64>
    %rows = arith.constant dense<7> : tensor<2xi64>
    %changed = dfops.list_scatter %list[%at : tensor<2xi64>], %rows : !numbers, tensor<2xi64>
    dfops.yield %changed : !numbers
  } catch invalid_argument {
    dfops.yield %list : !numbers
  }
  %all = dfops.list_gather %kept : !numbers
  return %all : tensor<?xi64>
}

// ERRORS: invalid_argument: expected shape [4] but the tensor has shape []
func.func @wrong_cast() -> tensor<4xi64> {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %list = call @count(%two) : (index) -> !numbers
  dfops.try {
    %floats = dfops.list_cast %list : !numbers to !dfops.list<f64>
    %x = dfops.list_get %floats[%zero] : !dfops.list<f64>
    dfops.raise internal "read an integer as a float"
  } catch invalid_argument {
  }
  %vectors = dfops.list_cast %list : !numbers to !dfops.list<tensor<4xi64>>
  %x = dfops.list_get %vectors[%zero] : !dfops.list<tensor<4xi64>>
  return %x : tensor<4xi64>
}

!any = !dfops.list<none>

// ERRORS: resource_exhausted: lists are nested more than 32 deep
func.func @wraps_itself() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %n = arith.constant 100 : index
  %empty = dfops.list_new %zero : !dfops.list<!any>
  scf.for %i = %zero to %n step %one iter_args(%list = %empty) -> !dfops.list<!any> {
    %item = dfops.list_cast %list : !dfops.list<!any> to !any
    %longer = dfops.list_push %list, %item : !dfops.list<!any>
    scf.yield %longer : !dfops.list<!any>
  }
  return
}

!array = !dfops.array<i64>

// An op on an array that fails at its second index has not written or read the first.
// CHECK-NEXT: 5 : i64
func.func @all_or_nothing() -> i64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %five = arith.constant 5 : i64
  %at = arith.constant dense<[0, 1]> : tensor<2xi64>
  %array = dfops.array_new %one {reads_once} : !array
  dfops.try {
    dfops.array_scatter %array[%at : tensor<2xi64>], %at : !array, tensor<2xi64>
  } catch invalid_argument {
  }
  dfops.array_write %array[%zero], %five : !array
  dfops.try {
    %both = dfops.array_gather %array[%at : tensor<2xi64>] : !array
  } catch invalid_argument {
  }
  %x = dfops.array_read %array[%zero] : !array
  return %x : i64
}

// CHECK-NEXT: 4950 : i64
// CHECK-NEXT: 4950 : i64
func.func @shared_stack() -> (i64, i64) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %n = arith.constant 100 : index
  %none = arith.constant 0 : i64
  %stack = dfops.stack_new limit %n : !dfops.stack<i64>
  %array = dfops.array_new %one : !array
  dfops.parallel %i in %n {
    %x = arith.index_cast %i : index to i64
    dfops.stack_push %stack, %x : !dfops.stack<i64>
    %sums = dfops.array_gradient %array, "sums" : !array -> !array
    dfops.array_write %sums[%zero], %x : !array
  }
  %total = scf.for %i = %zero to %n step %one iter_args(%sum = %none) -> i64 {
    %x = dfops.stack_pop %stack : !dfops.stack<i64>
    %more = arith.addi %sum, %x : i64
    scf.yield %more : i64
  }
  %sums = dfops.array_gradient %array, "sums" : !array -> !array
  %added = dfops.array_read %sums[%zero] : !array
  return %total, %added : i64, i64
}
