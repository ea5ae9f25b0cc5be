// RUN: dfops-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{expected 'static', 'mutable' or 'dense'}}
func.func private @f(%t: !dfops.table<sorted, i64, f32>)

// -----

// expected-error @below {{a table's key is an i32}}
func.func private @f(%t: !dfops.table<mutable, f32, f32>)

// -----

// expected-error @below {{a table's key is an i32}}
func.func private @f(%t: !dfops.table<dense, tensor<0xi64>, f32>)

// -----

// expected-error @below {{value needs a static shape}}
func.func private @f(%t: !dfops.table<mutable, i64, tensor<?xf32>>)

// -----

// expected-error @below {{at most 2^28}}
func.func private @f(%t: !dfops.table<mutable, i64, tensor<65536x65536xf32>>)

// -----

func.func @f() {
  // expected-error @below {{only a dense table takes}}
  %t = dfops.table "t" {num_buckets = 8} : !dfops.table<mutable, i64, f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs an 'empty_key' and a 'deleted_key'}}
  %t = dfops.new_table {empty_key = [0], deleted_key = [4294967296]} : !dfops.table<dense, i32, f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{cannot be equal}}
  %t = dfops.table "t" {empty_key = [0], deleted_key = [0]} : !dfops.table<dense, i32, f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{a power of two}}
  %t = dfops.new_table {empty_key = [0], deleted_key = [1], num_buckets = 12} : !dfops.table<dense, i32, f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{between 0 and 1}}
  %t = dfops.new_table {empty_key = [0], deleted_key = [1], max_load_factor = 1.0 : f32} : !dfops.table<dense, i32, f32>
  return
}

// -----

func.func @f(%t: !dfops.table<mutable, i64, f32>, %k: i32, %v: f32) {
  // expected-error @below {{needs one 'i64' or a tensor of them as keys}}
  %x = dfops.table_find %t, %k, %v : !dfops.table<mutable, i64, f32>, i32, f32
  return
}

// -----

func.func @f(%t: !dfops.table<mutable, i64, f32>, %k: i64, %v: tensor<2xf32>) {
  // expected-error @below {{needs one value, or defaults of type 'f32'}}
  %x = dfops.table_find %t, %k, %v : !dfops.table<mutable, i64, f32>, i64, tensor<2xf32>
  return
}

// -----

func.func @f(%t: !dfops.table<mutable, i64, f32>, %k: tensor<2xi64>, %v: f32) {
  // expected-error @below {{needs values of type 'tensor<2xf32>'}}
  dfops.table_insert %t, %k, %v : !dfops.table<mutable, i64, f32>, tensor<2xi64>, f32
  return
}

// -----

func.func @f(%t: !dfops.table<static, i64, f32>, %k: i64) {
  // expected-error @below {{cannot change a static table}}
  dfops.table_remove %t, %k : !dfops.table<static, i64, f32>, i64
  return
}

// -----

func.func @f(%t: !dfops.table<dense, i32, f32>, %k: tensor<4xi32>, %v: tensor<4xf32>) {
  // expected-error @below {{needs keys of type 'tensor<?x1xi32>'}}
  dfops.table_import %t, %k, %v : !dfops.table<dense, i32, f32>, tensor<4xi32>, tensor<4xf32>
  return
}

// -----

func.func @f(%t: !dfops.table<mutable, i64, f32>, %path: !dfops.string) {
  // expected-error @below {{fills only a static table}}
  dfops.table_load %t, %path : !dfops.table<mutable, i64, f32>
  return
}

// -----

func.func @f(%t: !dfops.table<static, i64, f32>, %path: !dfops.string) {
  // expected-error @below {{a line's number is an i64}}
  dfops.table_load %t, %path : !dfops.table<static, i64, f32>
  return
}

// -----

func.func @f(%t: !dfops.table<static, i64, f32>, %path: !dfops.string) {
  // expected-error @below {{a 'folder' that is not empty}}
  dfops.table_load %t, %path {folder = ""} : !dfops.table<static, i64, f32>
  return
}
