// A replay buffer on a GPU. An actor writes batches of rows at a cursor, and a learner gathers the
// newest ones. The rows never leave the GPU. Without one, add --gpu=emulated.
//
// The actor's row number k is all k, so the learner can tell a torn or stale batch.
//
// It prints the rows written, the bad batches, and the sum of the buffer:
// CHECK: 1000 : i64
// CHECK-NEXT: 0 : i64
// CHECK-NEXT: 495360.0 : f32

!rows = !dfops.var<tensor<64x8xf32>>
!count = !dfops.var<i64>

// The slots of the four rows from number `first`, and what those rows hold.
func.func private @batch(%first: i64) -> (tensor<4xi64>, tensor<4x8xf32>) {
  %slots = tensor.generate {
  ^bb0(%i: index):
    %size = arith.constant 64 : i64
    %offset = arith.index_cast %i : index to i64
    %number = arith.addi %first, %offset : i64
    %slot = arith.remui %number, %size : i64
    tensor.yield %slot : i64
  } : tensor<4xi64>
  %rows = tensor.generate {
  ^bb0(%i: index, %j: index):
    %offset = arith.index_cast %i : index to i64
    %number = arith.addi %first, %offset : i64
    %x = arith.sitofp %number : i64 to f32
    tensor.yield %x : f32
  } : tensor<4x8xf32>
  return %slots, %rows : tensor<4xi64>, tensor<4x8xf32>
}

func.func private @sum(%x: tensor<?x8xf32>) -> f32 {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<?x8xf32>) outs(%zero : tensor<f32>) dimensions = [0, 1]
  %number = tensor.extract %sum[] : tensor<f32>
  return %number : f32
}

func.func @main() -> (i64, i64, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rounds = arith.constant 250 : index
  %zero = arith.constant 0 : i64
  %four = arith.constant 4 : i64
  %nothing = arith.constant 0.0 : f32

  %results:3 = dfops.on "gpu:0" -> i64, i64, f32 {
    %guard = dfops.mutex "guard"
    %cursor = dfops.var_handle "cursor" guarded_by %guard : !count
    %buffer = dfops.var_handle "buffer" guarded_by %guard : !rows
    dfops.critical_section %guard {
      %empty = tensor.splat %nothing : tensor<64x8xf32>
      dfops.assign %buffer, %empty : !rows
      dfops.assign %cursor, %zero : !count
    }

    %actor = dfops.spawn {
      scf.for %round = %c0 to %rounds step %c1 {
        dfops.critical_section %guard {
          %first = dfops.fetch_add %cursor, %four : !count
          %slots, %rows = func.call @batch(%first) : (i64) -> (tensor<4xi64>, tensor<4x8xf32>)
          dfops.scatter update %buffer, %slots, %rows : !rows, tensor<4xi64>, tensor<4x8xf32>
        }
      }
    }

    %bad = scf.for %round = %c0 to %rounds step %c1 iter_args(%so_far = %zero) -> i64 {
      %lock = dfops.mutex_lock %guard when {
        %written = dfops.read %cursor : !count
        %any = arith.cmpi sgt, %written, %zero : i64
        dfops.yield %any : i1
      }
      %end = dfops.read %cursor : !count
      %first = arith.subi %end, %four : i64
      %slots, %expected = func.call @batch(%first) : (i64) -> (tensor<4xi64>, tensor<4x8xf32>)
      %sample = dfops.gather %buffer, %slots : !rows, tensor<4xi64>
      dfops.consume_mutex_lock %lock

      %differences = arith.subf %sample, %expected : tensor<4x8xf32>
      %sizes = math.absf %differences : tensor<4x8xf32>
      %any_rows = tensor.cast %sizes : tensor<4x8xf32> to tensor<?x8xf32>
      %error = func.call @sum(%any_rows) : (tensor<?x8xf32>) -> f32
      %is_bad = arith.cmpf une, %error, %nothing : f32
      %step = arith.extui %is_bad : i1 to i64
      %next = arith.addi %so_far, %step : i64
      scf.yield %next : i64
    }
    dfops.join %actor : !dfops.task

    %written, %total = dfops.critical_section %guard -> i64, f32 {
      %end = dfops.read %cursor : !count
      %all = dfops.read %buffer : !rows
      %any_rows = tensor.cast %all : tensor<64x8xf32> to tensor<?x8xf32>
      %sum = func.call @sum(%any_rows) : (tensor<?x8xf32>) -> f32
      dfops.yield %end, %sum : i64, f32
    }
    dfops.yield %written, %bad, %total : i64, i64, f32
  }
  return %results#0, %results#1, %results#2 : i64, i64, f32
}
