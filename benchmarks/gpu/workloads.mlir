// The DfOps side of the GPU benchmarks; baseline.cu does the same by hand. Each function sets up
// `size` elements, does `rounds` rounds and returns a checksum.
!vector = !dfops.var<tensor<?xf32>>
!table = !dfops.var<tensor<?x64xf32>>
!count = !dfops.var<i64>

func.func @dense_update(%size: index, %rounds: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %rate = arith.constant 0.5 : f32
  %first = dfops.on "gpu:0" -> f32 {
    %weights = dfops.var_handle "weights" : !vector
    %gradient = dfops.var_handle "gradient" : !vector
    %ones = tensor.splat %one[%size] : tensor<?xf32>
    dfops.assign %weights, %ones : !vector
    dfops.assign %gradient, %ones : !vector
    scf.for %round = %c0 to %rounds step %c1 {
      %g = dfops.read %gradient : !vector
      %rates = tensor.splat %rate[%size] : tensor<?xf32>
      %step = arith.mulf %g, %rates : tensor<?xf32>
      dfops.assign_add %weights, %step : !vector
    }
    %index = arith.constant dense<0> : tensor<1xi64>
    %picked = dfops.gather %weights, %index : !vector, tensor<1xi64>
    %x = tensor.extract %picked[%c0] : tensor<1xf32>
    dfops.yield %x : f32
  }
  return %first : f32
}

// A quarter of the table's rows, in a scattered order.
func.func @scatter_add(%size: index, %rounds: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c64 = arith.constant 64 : index
  %prime = arith.constant 7919 : index
  %one = arith.constant 1.0 : f32
  %height = arith.divui %size, %c64 : index
  %count = arith.divui %height, %c4 : index
  %first = dfops.on "gpu:0" -> f32 {
    %table = dfops.var_handle "table" : !table
    %ones = tensor.splat %one[%height] : tensor<?x64xf32>
    dfops.assign %table, %ones : !table
    %updates = tensor.splat %one[%count] : tensor<?x64xf32>
    %rows = tensor.generate %count {
    ^bb0(%i: index):
      %spread = arith.muli %i, %prime : index
      %row = arith.remui %spread, %height : index
      %number = arith.index_cast %row : index to i64
      tensor.yield %number : i64
    } : tensor<?xi64>
    scf.for %round = %c0 to %rounds step %c1 {
      dfops.scatter add %table, %rows, %updates : !table, tensor<?xi64>, tensor<?x64xf32>
    }
    %index = arith.constant dense<0> : tensor<1xi64>
    %picked = dfops.gather %table, %index : !table, tensor<1xi64>
    %x = tensor.extract %picked[%c0, %c0] : tensor<1x64xf32>
    dfops.yield %x : f32
  }
  return %first : f32
}

// The limit is reached half way through the last round.
func.func @count_up_to(%size: index, %rounds: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %all = arith.muli %size, %rounds : index
  %half = arith.shrui %size, %c1 : index
  %most = arith.subi %all, %half : index
  %limit = arith.index_cast %most : index to i64
  %end = dfops.on "gpu:0" -> i64 {
    %next = dfops.var_handle "next" : !count
    dfops.assign %next, %zero : !count
    scf.for %round = %c0 to %rounds step %c1 {
      dfops.parallel %i in %size {
        dfops.try {
          %ticket = dfops.count_up_to %next, %limit : !count
        } catch out_of_range {
        }
      }
    }
    %value = dfops.read %next : !count
    dfops.yield %value : i64
  }
  %exact = arith.cmpi eq, %end, %limit : i64
  %checksum = arith.uitofp %exact : i1 to f32
  return %checksum : f32
}
