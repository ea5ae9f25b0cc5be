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

// The rest work on `size` elements in rows of 1,024, or in images of 32 by 32 by 64.
!rows = tensor<?x1024xf32>
!square = tensor<1024x1024xf32>

func.func private @ones(%size: index) -> (!rows, index) {
  %one = arith.constant 1.0 : f32
  %width = arith.constant 1024 : index
  %height = arith.divui %size, %width : index
  %ones = tensor.splat %one[%height] : !rows
  return %ones, %height : !rows, index
}

func.func @row_sums(%size: index, %rounds: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %first = dfops.on "gpu:0" -> f32 {
    %result = dfops.var_handle "row_sums" : !dfops.var<tensor<?xf32>>
    %x, %count = func.call @ones(%size) : (index) -> (!rows, index)
    scf.for %round = %c0 to %rounds step %c1 {
      %zeros = tensor.splat %zero[%count] : tensor<?xf32>
      %y = linalg.reduce ins(%x : !rows) outs(%zeros : tensor<?xf32>) dimensions = [1] (%term: f32, %sum: f32) {
        %next = arith.addf %term, %sum fastmath<reassoc> : f32
        linalg.yield %next : f32
      }
      dfops.assign %result, %y : !dfops.var<tensor<?xf32>>
    }
    %index = arith.constant dense<0> : tensor<1xi64>
    %picked = dfops.gather %result, %index : !dfops.var<tensor<?xf32>>, tensor<1xi64>
    %element = tensor.extract %picked[%c0] : tensor<1xf32>
    dfops.yield %element : f32
  }
  return %first : f32
}

func.func @product(%size: index, %rounds: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %first = dfops.on "gpu:0" -> f32 {
    %result = dfops.var_handle "product" : !dfops.var<!rows>
    %x, %count = func.call @ones(%size) : (index) -> (!rows, index)
    %weights = tensor.splat %one : !square
    %w = func.call @keep(%weights) : (!square) -> !square
    scf.for %round = %c0 to %rounds step %c1 {
      %zeros = tensor.splat %zero[%count] : !rows
      %y = linalg.matmul ins(%x, %w : !rows, !square) outs(%zeros : !rows) -> !rows
      dfops.assign %result, %y : !dfops.var<!rows>
    }
    %index = arith.constant dense<0> : tensor<1xi64>
    %picked = dfops.gather %result, %index : !dfops.var<!rows>, tensor<1xi64>
    %element = tensor.extract %picked[%c0, %c0] : tensor<1x1024xf32>
    dfops.yield %element : f32
  }
  return %first : f32
}

func.func @convolution(%size: index, %rounds: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %first = dfops.on "gpu:0" -> f32 {
    %result = dfops.var_handle "convolution" : !dfops.var<tensor<?x32x32x64xf32>>
    %image = arith.constant 65536 : index
    %count = arith.divui %size, %image : index
    %x, %w = func.call @images(%count) : (index) -> (tensor<?x34x34x64xf32>, tensor<3x3x64x64xf32>)
    scf.for %round = %c0 to %rounds step %c1 {
      %zeros = tensor.splat %zero[%count] : tensor<?x32x32x64xf32>
      %y = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<?x34x34x64xf32>, tensor<3x3x64x64xf32>)
          outs(%zeros : tensor<?x32x32x64xf32>) -> tensor<?x32x32x64xf32>
      dfops.assign %result, %y : !dfops.var<tensor<?x32x32x64xf32>>
    }
    %index = arith.constant dense<0> : tensor<1xi64>
    %picked = dfops.gather %result, %index : !dfops.var<tensor<?x32x32x64xf32>>, tensor<1xi64>
    %element = tensor.extract %picked[%c0, %c0, %c0, %c0] : tensor<1x32x32x64xf32>
    dfops.yield %element : f32
  }
  return %first : f32
}

// A call keeps the compiler from seeing that all elements are equal.
func.func private @keep(%weights: !square) -> !square {
  return %weights : !square
}

func.func private @images(%count: index) -> (tensor<?x34x34x64xf32>, tensor<3x3x64x64xf32>) {
  %one = arith.constant 1.0 : f32
  %images = tensor.splat %one[%count] : tensor<?x34x34x64xf32>
  %filter = tensor.splat %one : tensor<3x3x64x64xf32>
  return %images, %filter : tensor<?x34x34x64xf32>, tensor<3x3x64x64xf32>
}
