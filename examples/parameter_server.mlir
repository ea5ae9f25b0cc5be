// Synchronous gradient descent. Two workers each hold half of a data set made
// with the weights (2, -3). In each round they compute a gradient and a loss, and
// meet at a barrier under the round's number. The server sums the gradients in a
// temporary and updates the shared weights, until its budget of steps runs out.
// The results are the first loss, the last loss and the weights.
//
// It prints:
// CHECK: 38.0 : f32
// CHECK-NEXT: {{0.0|[0-9.]+e-(09|1[0-9])}} : f32
// CHECK-NEXT: [{{2.0|1.9999}}{{[0-9]*}}, -{{3.0|2.9999}}{{[0-9]*}}] : tensor<2xf32>

!vector = tensor<2xf32>
// For each of the two workers: a gradient and a loss.
!meeting = !dfops.barrier<i64, [!vector, f32, !vector, f32]>

// The gradient and the value of |xw - y|^2 / 2.
func.func private @gradient(%x: tensor<3x2xf32>, %y: tensor<3xf32>, %w: !vector)
    -> (tensor<1x2xf32>, tensor<1xf32>) {
  %minus_y = arith.negf %y : tensor<3xf32>
  %error = linalg.matvec ins(%x, %w : tensor<3x2xf32>, !vector)
                         outs(%minus_y : tensor<3xf32>) -> tensor<3xf32>
  %row = tensor.expand_shape %error [[0, 1]] output_shape [1, 3]
      : tensor<3xf32> into tensor<1x3xf32>
  %zeros = arith.constant dense<0.0> : tensor<1x2xf32>
  %gradient = linalg.matmul ins(%row, %x : tensor<1x3xf32>, tensor<3x2xf32>)
                            outs(%zeros : tensor<1x2xf32>) -> tensor<1x2xf32>
  %zero = arith.constant dense<0.0> : tensor<1xf32>
  %squares = linalg.matvec ins(%row, %error : tensor<1x3xf32>, tensor<3xf32>)
                           outs(%zero : tensor<1xf32>) -> tensor<1xf32>
  %half = arith.constant dense<0.5> : tensor<1xf32>
  %loss = arith.mulf %squares, %half : tensor<1xf32>
  return %gradient, %loss : tensor<1x2xf32>, tensor<1xf32>
}

func.func private @worker(%is_first: i1, %x: tensor<3x2xf32>, %y: tensor<3xf32>) {
  %guard = dfops.mutex "model"
  %weights = dfops.var_handle "weights" guarded_by %guard : !dfops.var<!vector>
  %version = dfops.var_handle "version" guarded_by %guard : !dfops.var<i64>
  %meeting = dfops.barrier "gradients" : !meeting
  %first_round = arith.constant 0 : i64
  %last_round = arith.constant 9223372036854775807 : i64
  %one = arith.constant 1 : i64
  // The server ends the loop by closing the barrier.
  dfops.try {
    scf.for %round = %first_round to %last_round step %one : i64 {
      // Wait for the weights of this round. The read is a snapshot, not a copy.
      %lock = dfops.mutex_lock %guard when {
        %current = dfops.read %version : !dfops.var<i64>
        %is_ready = arith.cmpi sge, %current, %round : i64
        dfops.yield %is_ready : i1
      }
      %w = dfops.read %weights : !dfops.var<!vector>
      dfops.consume_mutex_lock %lock

      %gradient, %loss = func.call @gradient(%x, %y, %w)
          : (tensor<3x2xf32>, tensor<3xf32>, !vector) -> (tensor<1x2xf32>, tensor<1xf32>)
      %key = tensor.from_elements %round : tensor<1xi64>
      scf.if %is_first {
        dfops.barrier_insert_many %meeting[0], %key, %gradient : !meeting, tensor<1xi64>, tensor<1x2xf32>
        dfops.barrier_insert_many %meeting[1], %key, %loss : !meeting, tensor<1xi64>, tensor<1xf32>
      } else {
        dfops.barrier_insert_many %meeting[2], %key, %gradient : !meeting, tensor<1xi64>, tensor<1x2xf32>
        dfops.barrier_insert_many %meeting[3], %key, %loss : !meeting, tensor<1xi64>, tensor<1xf32>
      }
    }
  } catch cancelled {
  }
  return
}

// Waits for both workers, updates the weights and returns the loss.
func.func private @serve_round() -> f32 {
  %guard = dfops.mutex "model"
  %weights = dfops.var_handle "weights" : !dfops.var<!vector>
  %version = dfops.var_handle "version" : !dfops.var<i64>
  %meeting = dfops.barrier "gradients" : !meeting
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %indices, %keys, %gradients_a, %losses_a, %gradients_b, %losses_b =
      dfops.barrier_take_many %meeting, %c1 : !meeting

  %a = tensor.extract_slice %gradients_a[0, 0] [1, 2] [1, 1] : tensor<?x2xf32> to !vector
  %b = tensor.extract_slice %gradients_b[0, 0] [1, 2] [1, 1] : tensor<?x2xf32> to !vector
  %sum = dfops.temporary_variable "gradient_sum" : !dfops.temp<!vector>
  dfops.assign %sum, %a : !dfops.temp<!vector>
  dfops.assign_add %sum, %b : !dfops.temp<!vector>
  %gradient = dfops.destroy_temporary_variable %sum : !dfops.temp<!vector>

  %rate = arith.constant dense<0.05> : !vector
  %change = arith.mulf %gradient, %rate : !vector
  %one = arith.constant 1 : i64
  dfops.critical_section %guard {
    dfops.assign_sub %weights, %change : !dfops.var<!vector>
    dfops.assign_add %version, %one : !dfops.var<i64>
  }
  %loss_a = tensor.extract %losses_a[%c0] : tensor<?xf32>
  %loss_b = tensor.extract %losses_b[%c0] : tensor<?xf32>
  %loss = arith.addf %loss_a, %loss_b : f32
  return %loss : f32
}

func.func @main() -> (f32, f32, !vector) {
  %guard = dfops.mutex "model"
  %weights = dfops.var_handle "weights" : !dfops.var<!vector>
  %version = dfops.var_handle "version" : !dfops.var<i64>
  %steps = dfops.var_handle "steps" : !dfops.var<i64>
  %last_loss = dfops.var_handle "last_loss" : !dfops.var<f32>
  %meeting = dfops.barrier "gradients" : !meeting
  %zero = arith.constant 0 : i64
  %zeros = arith.constant dense<0.0> : !vector
  dfops.assign %steps, %zero : !dfops.var<i64>
  dfops.critical_section %guard {
    dfops.assign %weights, %zeros : !dfops.var<!vector>
    dfops.assign %version, %zero : !dfops.var<i64>
  }

  %true = arith.constant true
  %false = arith.constant false
  %first = dfops.spawn {
    %x = arith.constant dense<[[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]> : tensor<3x2xf32>
    %y = arith.constant dense<[2.0, -3.0, -1.0]> : tensor<3xf32>
    func.call @worker(%true, %x, %y) : (i1, tensor<3x2xf32>, tensor<3xf32>) -> ()
  }
  %second = dfops.spawn {
    %x = arith.constant dense<[[2.0, 1.0], [1.0, -1.0], [0.0, 2.0]]> : tensor<3x2xf32>
    %y = arith.constant dense<[1.0, 5.0, -6.0]> : tensor<3xf32>
    func.call @worker(%false, %x, %y) : (i1, tensor<3x2xf32>, tensor<3xf32>) -> ()
  }

  %first_loss = func.call @serve_round() : () -> f32
  %budget = arith.constant 100 : i64
  dfops.try {
    scf.while : () -> () {
      scf.condition(%true)
    } do {
      %step = dfops.count_up_to %steps, %budget : !dfops.var<i64>
      %loss = func.call @serve_round() : () -> f32
      dfops.assign %last_loss, %loss : !dfops.var<f32>
      scf.yield
    }
  } catch out_of_range {
  }

  // Refuse further gradients, and wake the workers that wait for a new version.
  dfops.barrier_close %meeting {cancel_pending_enqueues} : !meeting
  %for_ever = arith.constant 9223372036854775807 : i64
  %w = dfops.critical_section %guard -> !vector {
    dfops.assign %version, %for_ever : !dfops.var<i64>
    %final = dfops.read %weights : !dfops.var<!vector>
    dfops.yield %final : !vector
  }
  dfops.join %first : !dfops.task
  dfops.join %second : !dfops.task
  %loss = dfops.read %last_loss : !dfops.var<f32>
  return %first_loss, %loss, %w : f32, f32, !vector
}
