// RUN: dfops-opt %s --dfops-promote-temporaries | FileCheck %s
// RUN: %run %s --step=promoted --step=shared --input=5 | FileCheck %s --check-prefix=RESULT

// RESULT: [6, 12] : tensor<2xi64>
// CHECK-LABEL: @promoted
// CHECK-NOT: dfops.
// CHECK: scf.for {{.*}} iter_args
// CHECK-NOT: dfops.
// CHECK: return
func.func @promoted(%n: index) -> tensor<2xi64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %term = arith.constant dense<[1, 2]> : tensor<2xi64>
  %t = dfops.temporary_variable "t" : !dfops.temp<tensor<2xi64>>
  dfops.assign %t, %term : !dfops.temp<tensor<2xi64>>
  scf.for %i = %c0 to %n step %c1 {
    %is_second = arith.cmpi eq, %i, %c1 : index
    scf.if %is_second {
      %so_far = dfops.read %t : !dfops.temp<tensor<2xi64>>
      dfops.assign_add %t, %so_far : !dfops.temp<tensor<2xi64>>
      dfops.assign_sub %t, %term : !dfops.temp<tensor<2xi64>>
    }
    %is_other = arith.cmpi ne, %i, %c1 : index
    scf.if %is_other {
      dfops.assign_add %t, %term : !dfops.temp<tensor<2xi64>>
    }
  }
  %final = dfops.destroy_temporary_variable %t : !dfops.temp<tensor<2xi64>>
  return %final : tensor<2xi64>
}

// RESULT: 6 : i64
// CHECK-LABEL: @shared
// CHECK: dfops.temporary_variable
func.func @shared(%n: index) -> i64 {
  %one = arith.constant 1 : i64
  %t = dfops.temporary_variable "t" : !dfops.temp<i64>
  dfops.assign %t, %one : !dfops.temp<i64>
  dfops.parallel %i in %n {
    dfops.assign_add %t, %one : !dfops.temp<i64>
  }
  %final = dfops.destroy_temporary_variable %t : !dfops.temp<i64>
  return %final : i64
}

// The handler sees the writes that came before the error.
// CHECK-LABEL: @written_in_try
// CHECK: dfops.temporary_variable
func.func @written_in_try(%x: i64) -> i64 {
  %t = dfops.temporary_variable "t" : !dfops.temp<i64>
  dfops.try {
    dfops.assign %t, %x : !dfops.temp<i64>
    dfops.raise aborted "stop"
  } catch any {
  }
  %final = dfops.destroy_temporary_variable %t : !dfops.temp<i64>
  return %final : i64
}

// The update can fail on a shape.
// CHECK-LABEL: @dynamic
// CHECK: dfops.temporary_variable
func.func @dynamic(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %t = dfops.temporary_variable "t" : !dfops.temp<tensor<?xf32>>
  dfops.assign %t, %x : !dfops.temp<tensor<?xf32>>
  dfops.assign_add %t, %y : !dfops.temp<tensor<?xf32>>
  %final = dfops.destroy_temporary_variable %t : !dfops.temp<tensor<?xf32>>
  return %final : tensor<?xf32>
}
