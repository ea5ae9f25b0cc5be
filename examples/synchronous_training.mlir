// Synchronous gradient descent on a cluster. Workers draw batches of a data set
// made with the weights (2, -3). The two gradients of each round meet in a
// barrier on the server, which applies their sum. Its input is the number of
// workers, and its result does not depend on that:
//
//   mpirun -n 3 dfops-run synchronous_training.mlir --cluster=ps:1,worker:2 --input=2
//
// It prints:
// CHECK: [{{2.0|1.9999}}{{[0-9]*}}, -{{3.0|2.9999}}{{[0-9]*}}] : tensor<2xf32>

!vector = tensor<2xf32>
!meeting = !dfops.barrier<i64, [!vector, !vector]>

// The gradient of |xw - y|^2 / 2 on one half of the data.
func.func private @gradient(%half: index, %w: !vector) -> tensor<1x2xf32> {
  %xs = arith.constant dense<[[[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]],
                              [[2.0, 1.0], [1.0, -1.0], [0.0, 2.0]]]> : tensor<2x3x2xf32>
  %ys = arith.constant dense<[[2.0, -3.0, -1.0], [1.0, 5.0, -6.0]]> : tensor<2x3xf32>
  %x = tensor.extract_slice %xs[%half, 0, 0] [1, 3, 2] [1, 1, 1] : tensor<2x3x2xf32> to tensor<3x2xf32>
  %y = tensor.extract_slice %ys[%half, 0] [1, 3] [1, 1] : tensor<2x3xf32> to tensor<3xf32>
  %minus_y = arith.negf %y : tensor<3xf32>
  %error = linalg.matvec ins(%x, %w : tensor<3x2xf32>, !vector)
                         outs(%minus_y : tensor<3xf32>) -> tensor<3xf32>
  %row = tensor.expand_shape %error [[0, 1]] output_shape [1, 3]
      : tensor<3xf32> into tensor<1x3xf32>
  %zeros = arith.constant dense<0.0> : tensor<1x2xf32>
  %gradient = linalg.matmul ins(%row, %x : tensor<1x3xf32>, tensor<3x2xf32>)
                            outs(%zeros : tensor<1x2xf32>) -> tensor<1x2xf32>
  return %gradient : tensor<1x2xf32>
}

func.func private @work(%batches: i64) {
  %next = dfops.var_handle "next" on "/job:ps" : !dfops.var<i64>
  %guard = dfops.mutex "model" on "/job:ps"
  %weights = dfops.var_handle "weights" on "/job:ps" guarded_by %guard : !dfops.var<!vector>
  %version = dfops.var_handle "version" on "/job:ps" guarded_by %guard : !dfops.var<i64>
  %meeting = dfops.barrier "gradients" on "/job:ps" : !meeting
  %true = arith.constant true
  %two = arith.constant 2 : i64
  dfops.try {
    scf.while : () -> () {
      scf.condition(%true)
    } do {
      // One message draws a batch and waits for the weights of its round.
      %batch, %round, %w = dfops.colocate_with %next -> i64, i64, !vector {
        %batch = dfops.count_up_to %next, %batches : !dfops.var<i64>
        %round = arith.divsi %batch, %two : i64
        %lock = dfops.mutex_lock %guard when {
          %current = dfops.read %version : !dfops.var<i64>
          %is_ready = arith.cmpi sge, %current, %round : i64
          dfops.yield %is_ready : i1
        }
        %w = dfops.read %weights : !dfops.var<!vector>
        dfops.consume_mutex_lock %lock
        dfops.yield %batch, %round, %w : i64, i64, !vector
      }

      %is_odd = arith.trunci %batch : i64 to i1
      %half = arith.index_castui %is_odd : i1 to index
      %gradient = func.call @gradient(%half, %w) : (index, !vector) -> tensor<1x2xf32>
      %key = tensor.from_elements %round : tensor<1xi64>
      dfops.colocate_with %meeting {
        scf.if %is_odd {
          dfops.barrier_insert_many %meeting[1], %key, %gradient : !meeting, tensor<1xi64>, tensor<1x2xf32>
        } else {
          dfops.barrier_insert_many %meeting[0], %key, %gradient : !meeting, tensor<1xi64>, tensor<1x2xf32>
        }
      }
      scf.yield
    }
  } catch out_of_range {
  }
  return
}

func.func @main(%workers: index) -> !vector {
  %next = dfops.var_handle "next" on "/job:ps" : !dfops.var<i64>
  %guard = dfops.mutex "model" on "/job:ps"
  %weights = dfops.var_handle "weights" on "/job:ps" : !dfops.var<!vector>
  %version = dfops.var_handle "version" on "/job:ps" : !dfops.var<i64>
  %meeting = dfops.barrier "gradients" on "/job:ps" : !meeting
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %rounds = arith.constant 100 : i64
  %batches = arith.constant 200 : i64
  %zeros = arith.constant dense<0.0> : !vector
  dfops.assign %next, %zero : !dfops.var<i64>
  dfops.critical_section %guard {
    dfops.assign %weights, %zeros : !dfops.var<!vector>
    dfops.assign %version, %zero : !dfops.var<i64>
  }

  %server = dfops.spawn {
    dfops.on "/job:ps" {
      %c1 = arith.constant 1 : index
      %rate = arith.constant dense<0.05> : !vector
      scf.for %round = %zero to %rounds step %one : i64 {
        %indices, %keys, %evens, %odds = dfops.barrier_take_many %meeting, %c1 : !meeting
        %a = tensor.extract_slice %evens[0, 0] [1, 2] [1, 1] : tensor<?x2xf32> to !vector
        %b = tensor.extract_slice %odds[0, 0] [1, 2] [1, 1] : tensor<?x2xf32> to !vector
        %sum = arith.addf %a, %b : !vector
        %change = arith.mulf %sum, %rate : !vector
        dfops.critical_section %guard {
          dfops.assign_sub %weights, %change : !dfops.var<!vector>
          dfops.assign_add %version, %one : !dfops.var<i64>
        }
      }
    }
  }
  dfops.parallel %worker in %workers {
    dfops.on "/job:worker"[%worker] {
      func.call @work(%batches) : (i64) -> ()
    }
  }
  dfops.join %server : !dfops.task

  %w = dfops.critical_section %guard -> !vector {
    %final = dfops.read %weights : !dfops.var<!vector>
    dfops.yield %final : !vector
  }
  return %w : !vector
}
