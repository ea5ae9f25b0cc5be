// RUN: rm -rf %t && mkdir -p %t/model/assets %t/model-next && cd %t/model
// RUN: printf 'a\nb c\n' > assets/clean && printf 'a\r\nb c\r\n' > crlf && printf 'a\nb c' > open
// RUN: printf 'a\r\nb c\r' > cr && printf 'a\n\nb\n' > gap && printf 'a\na\n' > twice && : > empty
// RUN: printf '1,x, 2.5\n+7,y,-1e1,more\n9,z\n' > columns && cp assets/clean ../model-next/secret
// RUN: ln -s assets/clean inner && ln -s ../model-next outer && mkfifo pipe
// RUN: dfops-run %s --keep-going --step=as_saved --step=columns --step=faults --step=gap \
// RUN:   --step=device > out 2>&1 || true
// RUN: FileCheck %s < out

!words = !dfops.table<static, !dfops.string, i64>

// Gives what the table holds for "b c", or minus the code of the error.
func.func private @load_each(%paths: tensor<?x!dfops.string>) -> tensor<?xi64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %paths, %c0 : tensor<?x!dfops.string>
  %blank = tensor.empty(%n) : tensor<?xi64>
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %blank) -> tensor<?xi64> {
    %path = tensor.extract %paths[%i] : tensor<?x!dfops.string>
    %t = dfops.new_table : !words
    %outcome = dfops.try -> i64 {
      %a = dfops.try -> i64 {
        %b = dfops.try -> i64 {
          dfops.table_load %t, %path {folder = "."} : !words
          %key = dfops.string_constant "b c" : !dfops.string
          %none = arith.constant 99 : i64
          %id = dfops.table_find %t, %key, %none : !words, !dfops.string, i64
          dfops.yield %id : i64
        } catch permission_denied {
          %code = arith.constant -7 : i64
          dfops.yield %code : i64
        }
        dfops.yield %b : i64
      } catch failed_precondition {
        %code = arith.constant -9 : i64
        dfops.yield %code : i64
      }
      dfops.yield %a : i64
    } catch not_found, out_of_range {
      %code = arith.constant -5 : i64
      dfops.yield %code : i64
    }
    %next = tensor.insert %outcome into %so_far[%i] : tensor<?xi64>
    scf.yield %next : tensor<?xi64>
  }
  return %all : tensor<?xi64>
}

// CHECK: [1, 1, 1, 1, 1, 1] : tensor<6xi64>
func.func @as_saved() -> tensor<?xi64> {
  %paths = dfops.string_constant ["assets/clean", "crlf", "open", "cr", "inner", "../model/open"]
      : tensor<6x!dfops.string>
  %any = tensor.cast %paths : tensor<6x!dfops.string> to tensor<?x!dfops.string>
  %all = func.call @load_each(%any) : (tensor<?x!dfops.string>) -> tensor<?xi64>
  return %all : tensor<?xi64>
}

// The short third line is not read.
// CHECK-NEXT: [1, 7] : tensor<2xi64>
// CHECK-NEXT: [2.5, -10.0] : tensor<2xf32>
func.func @columns() -> (tensor<?xi64>, tensor<?xf32>) {
  %t = dfops.table "columns" : !dfops.table<static, i64, f32>
  %path = dfops.string_constant "columns" : !dfops.string
  dfops.table_load %t, %path {key_column = 0, value_column = 2, delimiter = ",", num_lines = 2}
      : !dfops.table<static, i64, f32>
  %all:2 = dfops.table_export %t : !dfops.table<static, i64, f32>
  return %all#0, %all#1 : tensor<?xi64>, tensor<?xf32>
}

// CHECK-NEXT: [-7, -7, -7, -7, -9, -9, -9, -5, -5, -5] : tensor<10xi64>
func.func @faults() -> tensor<?xi64> {
  %paths = dfops.string_constant ["../model-next/secret", "outer/secret", "outer/missing", "..",
      "pipe", "assets", "twice", "missing", "missing/../outer/secret", "empty"] : tensor<10x!dfops.string>
  %any = tensor.cast %paths : tensor<10x!dfops.string> to tensor<?x!dfops.string>
  %all = func.call @load_each(%any) : (tensor<?x!dfops.string>) -> tensor<?xi64>
  return %all : tensor<?xi64>
}

// CHECK: invalid_argument: line 2 of "gap" is empty
func.func @gap() {
  %t = dfops.table "gap" : !words
  %path = dfops.string_constant "gap" : !dfops.string
  %here = dfops.string_constant "." : !dfops.string
  dfops.table_load %t, %path within %here : !words
  return
}

// CHECK: failed_precondition: cannot read "/dev/null", which is not a regular file
func.func @device() {
  %t = dfops.table "device" : !words
  %path = dfops.string_constant "/dev/null" : !dfops.string
  dfops.table_load %t, %path : !words
  return
}
