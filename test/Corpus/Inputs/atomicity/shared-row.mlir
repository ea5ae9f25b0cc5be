// Workers update rows of one table, and two have the same row.

func.func @main() {
  %c2 = arith.constant 2 : i64
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i2 = arith.constant 2 : index
  %table = dfops.var_handle "table" : !dfops.var<tensor<2xi64>>
  %zeros = arith.constant dense<0> : tensor<2xi64>
  %ones = arith.constant dense<1> : tensor<1xi64>
  dfops.assign %table, %zeros : !dfops.var<tensor<2xi64>>
  %workers = func.call @count() : () -> index
  dfops.parallel %w in %workers {
    %own = arith.divui %w, %i2 : index  // bug
    %own = arith.divui %w, %i1 : index  // fix
    %row = arith.index_cast %own : index to i64
    %rows = tensor.from_elements %row : tensor<1xi64>
    %old = dfops.gather %table, %rows : !dfops.var<tensor<2xi64>>, tensor<1xi64>
    %new = arith.addi %old, %ones : tensor<1xi64>
    dfops.scatter update %table, %rows, %new : !dfops.var<tensor<2xi64>>, tensor<1xi64>, tensor<1xi64>
  }
  %all = dfops.read %table : !dfops.var<tensor<2xi64>>
  %a = tensor.extract %all[%i0] : tensor<2xi64>
  %b = tensor.extract %all[%i1] : tensor<2xi64>
  %sum1 = arith.addi %a, %b : i64
  %holds1 = arith.cmpi eq, %sum1, %c2 : i64
  cf.assert %holds1, "a+b==2"
  return
}

// The checks do not know this number.
func.func private @count() -> index {
  %two = arith.constant dense<2> : tensor<index>
  %count = tensor.extract %two[] : tensor<index>
  return %count : index
}
