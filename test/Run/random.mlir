// RUN: %run %s --keep-going --json --step=known_answer --step=large --step=tasks --step=unassigned \
// RUN:   --step=negative | FileCheck %s

// RUN: dfops-run %s --step=unseeded > %t.first
// RUN: dfops-run %s --step=unseeded > %t.second
// RUN: not cmp -s %t.first %t.second

!stream = !dfops.var<tensor<3xi64>>

// Philox-4x32-10 of zeros is 6627e8d5 e169c58d bc57ac4c 9b00dbd8.
// CHECK: "data":[1713891541,-513161843,-1135104948,-1694442536]}
func.func @known_answer() -> tensor<4xi32> {
  %stream = arith.constant dense<0> : tensor<3xi64>
  %bits = dfops.random_uniform %stream : tensor<4xi32>
  return %bits : tensor<4xi32>
}

// The cores share a large draw. Its last group starts at block 25,000 * 256.
// CHECK-NEXT: "data":[true]}
func.func @large() -> i1 {
  %start = arith.constant dense<[0, 0, 9]> : tensor<3xi64>
  %later = arith.constant dense<[6400000, 0, 9]> : tensor<3xi64>
  %n = arith.constant 100001 : index
  %last = arith.constant 100000 : index
  %all = dfops.random_normal %start[%n] {truncated} : tensor<?xf32>
  %one = dfops.random_normal %later {truncated} : tensor<f32>
  %x = tensor.extract %all[%last] : tensor<?xf32>
  %y = tensor.extract %one[] : tensor<f32>
  %same = arith.cmpf oeq, %x, %y : f32
  return %same : i1
}

// CHECK-NEXT: "data":[300,2,1]}
func.func @tasks() -> tensor<3xi64> {
  %v = dfops.var_handle "shared" : !stream
  %n = arith.constant 100 : index
  %blocks = arith.constant 3 : i64
  dfops.parallel %i in %n {
    %own = dfops.random_reserve %v, %blocks {seeds = array<i64: 1, 2>} : !stream
  }
  %end = dfops.read %v : !stream
  return %end : tensor<3xi64>
}

// CHECK-NEXT: "NotFound"
func.func @unassigned() {
  %v = dfops.var_handle "shared" {container = "empty"} : !stream
  %blocks = arith.constant 1 : i64
  %stream = dfops.random_reserve %v, %blocks : !stream
  return
}

// CHECK-NEXT: "InvalidArgument"{{.*}}the size -1
func.func @negative() -> tensor<?xf64> {
  %stream = arith.constant dense<0> : tensor<3xi64>
  %n = arith.constant -1 : index
  %x = dfops.random_uniform %stream[%n] : tensor<?xf64>
  return %x : tensor<?xf64>
}

func.func @unseeded() -> tensor<3xi64> {
  %v = dfops.var_handle "fresh" : !stream
  %blocks = arith.constant 1 : i64
  %stream = dfops.random_reserve %v, %blocks {seeds = array<i64: 0, 0>} : !stream
  return %stream : tensor<3xi64>
}
