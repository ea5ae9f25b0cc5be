!words = !dfops.table<static, !dfops.string, i64>
!rows = !dfops.table<dense, !dfops.string, tensor<2xf32>>
!ids = !dfops.table<mutable, i32, i1>

func.func @load(%path: !dfops.string) {
  %t = dfops.table "words" : !words
  dfops.table_load %t, %path {key_column = 1, value_column = 0, delimiter = ",", num_lines = 2,
                              offset = 1, folder = "assets"} : !words
  dfops.table_load %t, %path within %path : !words
  return
}

func.func @tables() -> (tensor<2x2xf32>, index) {
  %t = dfops.table "rows" {empty_key = [""], deleted_key = ["-"], num_buckets = 4,
                           max_load_factor = 0.5 : f32, allow_lost_updates} : !rows
  %keys = dfops.string_constant ["a", "b"] : tensor<2x!dfops.string>
  %values = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  dfops.table_insert %t, %keys, %values : !rows, tensor<2x!dfops.string>, tensor<2x2xf32>
  %all:2 = dfops.table_export %t : !rows
  dfops.table_import %t, %all#0, %all#1 : !rows, tensor<?x1x!dfops.string>, tensor<?x2xf32>
  %a = dfops.string_constant "a" : !dfops.string
  dfops.table_remove %t, %a : !rows, !dfops.string
  %none = arith.constant dense<0.0> : tensor<2xf32>
  %found = dfops.table_find %t, %keys, %none : !rows, tensor<2x!dfops.string>, tensor<2xf32>
  %fresh = dfops.new_table : !ids
  %size = dfops.table_size %fresh : !ids
  return %found, %size : tensor<2x2xf32>, index
}

!strings = tensor<?x!dfops.string>

func.func @strings() -> (tensor<*x!dfops.string>, tensor<?xi1>, tensor<?xi64>, i64, f32, tensor<1x8xui8>) {
  %lines = dfops.string_constant ["Ab, cd, ab"] : tensor<1x!dfops.string>
  %comma = dfops.string_constant "," : !dfops.string
  %split:3 = dfops.string_split %lines, %comma {max_splits = 1} : tensor<1x!dfops.string>
  %tokens:3 = dfops.string_tokenize %split#1, %comma {skip_empty} : !strings
  %words = dfops.string_strip %tokens#1 : !strings
  %lower = dfops.string_lower %words : !strings
  %upper = dfops.string_upper %words : !strings
  %one = arith.constant 1 : i64
  %tails = dfops.substring %upper, %one, %one {utf8} : !strings, i64, i64
  %pairs = dfops.string_join %lower, %tails {separator = ":"} : !strings, !strings
  %last = arith.constant -1 : i64
  %line = dfops.string_reduce %pairs, %last {separator = " ", keep_dims} : !strings, i64
  %same = dfops.string_equal %words, %lower : !strings, !strings
  %ids = dfops.string_intern %lower : !strings
  %hash = dfops.string_hash "sip" %comma {key = array<i64: 1, 2>} : !dfops.string
  %length = dfops.string_length %comma {utf8} : !dfops.string
  %text = dfops.string_format "%03d" %length : i64
  %number = dfops.string_parse %text : !dfops.string to f32
  %print = dfops.fingerprint %lines : tensor<1x!dfops.string>
  return %line, %same, %ids, %hash, %number, %print
      : tensor<*x!dfops.string>, tensor<?xi1>, tensor<?xi64>, i64, f32, tensor<1x8xui8>
}
