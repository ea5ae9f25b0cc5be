// RUN: %run %s --keep-going --json --step=values --step=group --step=meet --step=function --step=left_running \
// RUN:   --step=left --step=failing --step=caught --step=late_error --step=stuck | FileCheck %s
// RUN: dfops-run %s --step=group --step=meet --explore=200 | FileCheck %s --check-prefix=EXPLORED
// EXPLORED: 200 schedules{{.*}}1 outcome

// The checks leave the program as it is.
// RUN: dfops-opt %s --dfops-check 2>/dev/null | FileCheck %s --check-prefix=CHECKED
// CHECKED-NOT: dfops.detach
// CHECKED: async.execute

// CHECK: "data":[6,8]}
func.func @values() -> tensor<2xi64> {
  %first, %pair = async.execute -> !async.value<tensor<2xi64>> {
    %x = arith.constant dense<[3, 4]> : tensor<2xi64>
    async.yield %x : tensor<2xi64>
  }
  %second, %sum = async.execute [%first] (%pair as %x: !async.value<tensor<2xi64>>) -> !async.value<tensor<2xi64>> {
    %y = arith.addi %x, %x : tensor<2xi64>
    async.yield %y : tensor<2xi64>
  }
  %result = async.await %sum : !async.value<tensor<2xi64>>
  return %result : tensor<2xi64>
}

// CHECK-NEXT: "data":[0,1,2,3,4,5]}
func.func @group() -> tensor<6xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 6 : index
  %cells = memref.alloca() : memref<6xindex>
  linalg.fill ins(%c0 : index) outs(%cells : memref<6xindex>)
  %all = async.create_group %n : !async.group
  scf.for %i = %c0 to %n step %c1 {
    %done = async.execute {
      %old = memref.load %cells[%i] : memref<6xindex>
      %new = arith.addi %old, %i : index
      memref.store %new, %cells[%i] : memref<6xindex>
      async.yield
    }
    %rank = async.add_to_group %done, %all : !async.token
  }
  async.await_all %all
  %x = bufferization.to_tensor %cells restrict : memref<6xindex> to tensor<6xindex>
  return %x : tensor<6xindex>
}

// More tasks wait at once than there are cores, which starves upstream's pool.
// CHECK-NEXT: {"values":[]}
func.func @meet() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 5 : index
  %arrived = async.create_group %n : !async.group
  scf.for %i = %c0 to %n step %c1 {
    %here = async.runtime.create : !async.token
    %rank = async.add_to_group %here, %arrived : !async.token
    %done = async.execute {
      async.runtime.set_available %here : !async.token
      async.await_all %arrived
      async.yield
    }
  }
  return
}

async.func private @increment(%x: !async.value<i64>) -> (!async.token, !async.value<i64>) {
  %one = arith.constant 1 : i64
  %y = async.await %x : !async.value<i64>
  %z = arith.addi %y, %one : i64
  async.return %z : i64
}

// CHECK-NEXT: "data":[42]}
func.func @function() -> i64 {
  %given = async.runtime.create : !async.value<i64>
  %token, %sum = async.call @increment(%given) : (!async.value<i64>) -> (!async.token, !async.value<i64>)
  %x = arith.constant 41 : i64
  async.runtime.store %x, %given : !async.value<i64>
  async.runtime.set_available %given : !async.value<i64>
  %y = async.await %sum : !async.value<i64>
  return %y : i64
}

// A step ends only when its tasks have.
// CHECK-NEXT: {"values":[]}
// CHECK-NEXT: "data":[1000]}
func.func @left_running() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 1000 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %v = dfops.var_handle "count" : !dfops.var<i64>
  dfops.assign %v, %zero : !dfops.var<i64>
  scf.for %i = %c0 to %n step %c1 {
    %done = async.execute {
      dfops.assign_add %v, %one : !dfops.var<i64>
      async.yield
    }
  }
  return
}
func.func @left() -> i64 {
  %v = dfops.var_handle "count" : !dfops.var<i64>
  %x = dfops.read %v : !dfops.var<i64>
  return %x : i64
}

// CHECK-NEXT: {"error":"InvalidArgument",{{.*}}no good
func.func @failing() {
  %false = arith.constant false
  %done = async.execute {
    cf.assert %false, "no good"
    async.yield
  }
  async.await %done : !async.token
  return
}

// The handler runs once the other task has stopped.
// CHECK-NEXT: {"values":[]}
func.func @caught() {
  dfops.try {
    %never = async.runtime.create : !async.token
    %waits = async.execute [%never] {
      async.yield
    }
    func.call @failing() : () -> ()
    async.runtime.set_available %never : !async.token
  } catch invalid_argument {
  }
  return
}

// CHECK-NEXT: {"error":"DataLoss"
func.func @late_error() -> tensor<?xf32> {
  %n = arith.constant 1000 : index
  %zero = arith.constant 0.0 : f32
  %done = async.execute {
    dfops.raise data_loss "late"
    async.yield
  }
  %x = tensor.splat %zero[%n] : tensor<?xf32>
  return %x : tensor<?xf32>
}

// CHECK-NEXT: {"error":"Aborted"
// CHECK-NOT: may be lost
func.func @stuck() {
  %two = arith.constant 2 : index
  %all = async.create_group %two : !async.group
  %done = async.execute {
    async.yield
  }
  %rank = async.add_to_group %done, %all : !async.token
  async.await_all %all
  return
}
