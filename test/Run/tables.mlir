// The conformance cases cover TensorFlow's tables. These cover what only hand-written IR can say.
//
// RUN: %run %s --keep-going --step=vectors_of_strings --step=count_words --step=churn \
// RUN:   --step=any_rows --step=changes_nothing --step=fresh_and_indexed | FileCheck %s

!pairs = !dfops.table<mutable, tensor<2x!dfops.string>, tensor<2x!dfops.string>>

// Keys whose bytes are the same when joined stay apart.
// CHECK{LITERAL}: [["z", ""], ["?", "!"]] : tensor<2x2x!dfops.string>
// CHECK-NEXT{LITERAL}: [["ab", "c"], ["a", "bc"]] : tensor<2x2x!dfops.string>
func.func @vectors_of_strings() -> (tensor<2x2x!dfops.string>, tensor<?x2x!dfops.string>) {
  %t = dfops.table "pairs" : !pairs
  %keys = dfops.string_constant ["ab", "c", "a", "bc"] : tensor<2x2x!dfops.string>
  %values = dfops.string_constant ["x", "y", "z", ""] : tensor<2x2x!dfops.string>
  dfops.table_insert %t, %keys, %values : !pairs, tensor<2x2x!dfops.string>, tensor<2x2x!dfops.string>
  %wanted = dfops.string_constant ["a", "bc", "abc", ""] : tensor<2x2x!dfops.string>
  %none = dfops.string_constant ["?", "!"] : tensor<2x!dfops.string>
  %found = dfops.table_find %t, %wanted, %none : !pairs, tensor<2x2x!dfops.string>, tensor<2x!dfops.string>
  %all:2 = dfops.table_export %t : !pairs
  return %found, %all#0 : tensor<2x2x!dfops.string>, tensor<?x2x!dfops.string>
}

!counts = !dfops.table<mutable, !dfops.string, i64>

// CHECK-NEXT: [34, 33, 33] : tensor<3xi64>
func.func @count_words() -> tensor<3xi64> {
  %t = dfops.table "counts" : !counts
  %m = dfops.mutex "counts"
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : index
  %n = arith.constant 100 : index
  dfops.parallel %i in %n {
    %id = arith.remui %i, %three : index
    %word = dfops.to_string %id : index
    dfops.critical_section %m {
      %old = dfops.table_find %t, %word, %zero : !counts, !dfops.string, i64
      %new = arith.addi %old, %one : i64
      dfops.table_insert %t, %word, %new : !counts, !dfops.string, i64
    }
  }
  %words = dfops.string_constant ["0", "1", "2"] : tensor<3x!dfops.string>
  %found = dfops.table_find %t, %words, %zero : !counts, tensor<3x!dfops.string>, i64
  return %found : tensor<3xi64>
}

!hashed = !dfops.table<mutable, i64, i64>
!dense = !dfops.table<dense, i64, i64>

// Random inserts and removals of keys that collide, against a tensor. No lookup is wrong, and no
// size.
// CHECK-NEXT: 0 : i64
func.func @churn() -> i64 {
  %hashed = dfops.table "hashed" : !hashed
  %dense = dfops.table "dense" {empty_key = [-1], deleted_key = [-2]} : !dense
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rounds = arith.constant 20000 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %range = arith.constant 200 : i64
  %spread = arith.constant 24 : i64
  %blank = arith.constant dense<0> : tensor<200xi64>
  %end:3 = scf.for %i = %c0 to %rounds step %c1 iter_args(%model = %blank, %size = %zero, %wrong = %zero)
      -> (tensor<200xi64>, i64, i64) {
    %text = dfops.to_string %i : index
    %random = dfops.string_hash "farm" %text : !dfops.string
    %id = arith.remui %random, %range : i64
    %key = arith.muli %id, %spread : i64
    %at = arith.index_cast %id : i64 to index
    %old = tensor.extract %model[%at] : tensor<200xi64>
    %a = dfops.table_find %hashed, %key, %zero : !hashed, i64, i64
    %b = dfops.table_find %dense, %key, %zero : !dense, i64, i64
    %hashed_size = dfops.table_size %hashed : !hashed
    %dense_size = dfops.table_size %dense : !dense
    %c = arith.index_cast %hashed_size : index to i64
    %d = arith.index_cast %dense_size : index to i64
    %da = arith.xori %a, %old : i64
    %db = arith.xori %b, %old : i64
    %dc = arith.xori %c, %size : i64
    %dd = arith.xori %d, %size : i64
    %of_values = arith.ori %da, %db : i64
    %of_sizes = arith.ori %dc, %dd : i64
    %now = arith.ori %of_values, %of_sizes : i64
    %any = arith.ori %wrong, %now : i64

    %inserts = arith.cmpi slt, %random, %zero : i64
    %new = scf.if %inserts -> i64 {
      dfops.table_insert %hashed, %key, %random : !hashed, i64, i64
      dfops.table_insert %dense, %key, %random : !dense, i64, i64
      scf.yield %random : i64
    } else {
      dfops.table_remove %hashed, %key : !hashed, i64
      dfops.table_remove %dense, %key : !dense, i64
      scf.yield %zero : i64
    }
    %next = tensor.insert %new into %model[%at] : tensor<200xi64>
    %had = arith.minui %old, %one : i64
    %has = arith.minui %new, %one : i64
    %change = arith.subi %has, %had : i64
    %next_size = arith.addi %size, %change : i64
    scf.yield %next, %next_size, %any : tensor<200xi64>, i64, i64
  }
  return %end#2 : i64
}

// A dense table imports rows that lie in the wrong buckets.
// CHECK-NEXT: [70, 0, 50] : tensor<3xi64>
// CHECK-NEXT: 2 : i64
func.func @any_rows() -> (tensor<3xi64>, index) {
  %t = dfops.table "rows" {empty_key = [-1], deleted_key = [-2]} : !dense
  %keys = arith.constant dense<[[7], [-2], [5]]> : tensor<3x1xi64>
  %values = arith.constant dense<[[70], [1], [50]]> : tensor<3x1xi64>
  dfops.table_import %t, %keys, %values : !dense, tensor<3x1xi64>, tensor<3x1xi64>
  %wanted = arith.constant dense<[7, 6, 5]> : tensor<3xi64>
  %zero = arith.constant 0 : i64
  %found = dfops.table_find %t, %wanted, %zero : !dense, tensor<3xi64>, i64
  %size = dfops.table_size %t : !dense
  return %found, %size : tensor<3xi64>, index
}

// The insert fails at its second key, and each absent key has its own default.
// CHECK-NEXT: [3, -1] : tensor<2xi64>
func.func @changes_nothing() -> tensor<2xi64> {
  %t = dfops.table "whole" {empty_key = [-1], deleted_key = [-2]} : !dense
  %bad = arith.constant dense<[3, -1]> : tensor<2xi64>
  %values = arith.constant dense<9> : tensor<2xi64>
  dfops.try {
    dfops.table_insert %t, %bad, %values : !dense, tensor<2xi64>, tensor<2xi64>
  } catch invalid_argument {
  }
  %wanted = arith.constant dense<[3, 4]> : tensor<2xi64>
  %found = dfops.table_find %t, %wanted, %bad : !dense, tensor<2xi64>, tensor<2xi64>
  return %found : tensor<2xi64>
}

func.func private @holding(%key: i64) -> !hashed {
  %t = dfops.new_table : !hashed
  dfops.table_insert %t, %key, %key : !hashed, i64, i64
  return %t : !hashed
}

// CHECK-NEXT: [5] : tensor<1xi64>
// CHECK-NEXT: 1 : i64
func.func @fresh_and_indexed() -> (tensor<?xi64>, index) {
  %four = arith.constant 4 : i64
  %five = arith.constant 5 : i64
  %first = func.call @holding(%four) : (i64) -> !hashed
  %task = dfops.spawn -> !hashed {
    %made = func.call @holding(%five) : (i64) -> !hashed
    dfops.yield %made : !hashed
  }
  %second = dfops.join %task : !dfops.task<!hashed>
  %all:2 = dfops.table_export %second : !hashed

  // A member that holds a key outlives the sweeps of the empty ones.
  %far = arith.constant 5000 : index
  %last = arith.constant 9000 : index
  %c1 = arith.constant 1 : index
  %member = dfops.table "family"[%far] : !hashed
  dfops.table_insert %member, %four, %four : !hashed, i64, i64
  %total = scf.for %i = %far to %last step %c1 iter_args(%sum = %far) -> index {
    %back = arith.subi %last, %i : index
    %from_last = arith.addi %far, %back : index
    %index = arith.subi %from_last, %c1 : index
    %other = dfops.table "family"[%index] : !hashed
    %size = dfops.table_size %other : !hashed
    %next = arith.addi %sum, %size : index
    scf.yield %next : index
  }
  %held = arith.subi %total, %far : index
  return %all#0, %held : tensor<?xi64>, index
}
