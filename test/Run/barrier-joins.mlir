// Inserts that become one call, with the keys spelt inside, act as they would in turn.
//
// RUN: %run %s --keep-going --step=spelt --step=carried --step=repeated --step=left --step=closed \
// RUN:   | FileCheck %s
// RUN: dfops-opt %s --dfops-lower-to-llvm | FileCheck %s --check-prefix=LLVM
// LLVM-NOT: dfopsToString
// LLVM: dfopsBarrierTakeInto
// LLVM-NOT: dfopsToString

!b = !dfops.barrier<!dfops.string, [i64, i64]>
!keys = tensor<?x!dfops.string>
!ids = tensor<?xi64>

func.func private @insert(%b: !b, %ids: !ids) {
  %keys = dfops.to_string %ids : !ids
  dfops.barrier_insert_many %b[1], %keys, %ids : !b, !keys, !ids
  %twice = arith.addi %ids, %ids : !ids
  dfops.barrier_insert_many %b[0], %keys, %twice : !b, !keys, !ids
  return
}

// CHECK: [-9223372036854775808, {{.*}}, -9223372036854775808, -9223372036854775807, -9223372036854775807, -9223372036854775807]
// CHECK-NEXT: ["0", "9", "10", "9999", "10000", "99999999", "100000000", "1020304050607", "999999999999999", "-5", "7", "1000000000000000"]
// CHECK-NEXT: [0, 18, 20, {{.*}}, -10, 14, 2000000000000000]
func.func @spelt() -> (!ids, !keys, !ids) {
  %b = dfops.barrier "spelt" : !b
  %short = arith.constant dense<[0, 9, 10, 9999, 10000, 99999999, 100000000, 1020304050607, 999999999999999]> : tensor<9xi64>
  %long = arith.constant dense<[-5, 7, 1000000000000000]> : tensor<3xi64>
  %first = tensor.cast %short : tensor<9xi64> to !ids
  %second = tensor.cast %long : tensor<3xi64> to !ids
  call @insert(%b, %first) : (!b, !ids) -> ()
  call @insert(%b, %second) : (!b, !ids) -> ()
  %all = arith.constant 12 : index
  %taken:4 = dfops.barrier_take_many %b, %all : !b
  return %taken#0, %taken#1, %taken#2 : !ids, !keys, !ids
}

// A batch that outlives the next take is not in the frame.
// CHECK-NEXT: 12 : i64
// CHECK-NEXT: [4] : tensor<1xi64>
func.func @carried() -> (i64, !ids) {
  %b = dfops.barrier "carried" : !b
  %numbers = arith.constant dense<[1, 2, 3, 4, 5, 6]> : tensor<6xi64>
  %ids = tensor.cast %numbers : tensor<6xi64> to !ids
  call @insert(%b, %ids) : (!b, !ids) -> ()
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i64
  %r:3 = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %zero, %older = %ids, %old = %ids) -> (i64, !ids, !ids) {
    %near:4 = dfops.barrier_take_many %b, %c1 : !b
    %far:4 = dfops.barrier_take_many %b, %c1 : !b
    %x = tensor.extract %near#3[%c0] : !ids
    %one = arith.constant 1 : i64
    %y = arith.addi %x, %one : i64
    %next = arith.addi %sum, %y : i64
    scf.yield %next, %old, %far#3 : i64, !ids, !ids
  }
  return %r#0, %r#1 : i64, !ids
}

func.func @repeated() {
  %b = dfops.barrier "faulty" : !b
  %numbers = arith.constant dense<[3, 3]> : tensor<2xi64>
  %ids = tensor.cast %numbers : tensor<2xi64> to !ids
  call @insert(%b, %ids) : (!b, !ids) -> ()
  return
}

// The first insert completes the key, so the second starts it again.
// CHECK-NEXT: 1 : i64
// CHECK-NEXT: 1 : i64
func.func @left() -> (index, index) {
  %b = dfops.barrier "faulty" : !b
  %number = arith.constant dense<3> : tensor<1xi64>
  %ids = tensor.cast %number : tensor<1xi64> to !ids
  %keys = dfops.to_string %ids : !ids
  dfops.barrier_insert_many %b[0], %keys, %ids : !b, !keys, !ids
    call @insert(%b, %ids) : (!b, !ids) -> ()
%ready = dfops.barrier_ready_size %b : !b
  %incomplete = dfops.barrier_incomplete_size %b : !b
  return %ready, %incomplete : index, index
}

func.func @closed() {
  %b = dfops.barrier "closed" : !b
  dfops.barrier_close %b : !b
  %number = arith.constant dense<8> : tensor<1xi64>
  %ids = tensor.cast %number : tensor<1xi64> to !ids
  call @insert(%b, %ids) : (!b, !ids) -> ()
  return
}

// CHECK: barrier-joins.mlir:16:3: {{.*}}key "3" {{.*}} already has component 1
// CHECK: barrier-joins.mlir:16:3: {{.*}}is closed, and key "8" is new
