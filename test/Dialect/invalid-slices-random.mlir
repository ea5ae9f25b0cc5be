// RUN: dfops-opt %s --split-input-file --verify-diagnostics

func.func @f(%v: !dfops.var<f32>, %i: tensor<1xi32>, %x: tensor<1xf32>) {
  // expected-error @below {{needs a variable with at least one dimension}}
  dfops.scatter_nd add %v, %i, %x : !dfops.var<f32>, tensor<1xi32>, tensor<1xf32>
  return
}

// -----

func.func @f(%v: !dfops.var<tensor<4xf32>>, %i: tensor<1x2xi32>, %x: tensor<1xf32>) {
  // expected-error @below {{needs from 1 to 1 coordinates for each slice, not 2}}
  dfops.scatter_nd add %v, %i, %x : !dfops.var<tensor<4xf32>>, tensor<1x2xi32>, tensor<1xf32>
  return
}

// -----

func.func @f(%v: !dfops.var<tensor<4x2xf32>>, %i: tensor<3x1xi32>, %x: tensor<3xf32>) {
  // expected-error @below {{needs updates of type 'tensor<3x2xf32>'}}
  dfops.scatter_nd add %v, %i, %x : !dfops.var<tensor<4x2xf32>>, tensor<3x1xi32>, tensor<3xf32>
  return
}

// -----

func.func @f(%v: !dfops.var<tensor<4xi1>>, %i: tensor<1xi32>, %x: tensor<1xi1>) {
  // expected-error @below {{cannot do arithmetic on 'i1'}}
  dfops.scatter_nd sub %v, %i, %x : !dfops.var<tensor<4xi1>>, tensor<1xi32>, tensor<1xi1>
  return
}

// -----

func.func @f(%v: !dfops.var<tensor<4xf32>>, %i: tensor<1xindex>, %x: tensor<1xf64>) {
  // expected-error @below {{needs elements of type 'f32'}}
  dfops.assign_slice %v, %i, %i, %x : !dfops.var<tensor<4xf32>>, tensor<1xindex>, tensor<1xf64>
  return
}

// -----

func.func @f(%v: !dfops.var<tensor<*xf32>>, %i: tensor<2xindex>, %x: tensor<1xf32>) {
  // expected-error @below {{for each dimension of the variable}}
  dfops.assign_slice %v, %i, %i, %x : !dfops.var<tensor<*xf32>>, tensor<2xindex>, tensor<1xf32>
  return
}

// -----

func.func @f(%stream: tensor<3xi64>) {
  // expected-error @below {{needs a size for each unknown dimension}}
  %x = dfops.random_uniform %stream : tensor<?xf32>
  return
}

// -----

func.func @f(%v: !dfops.var<i64>, %blocks: i64) {
  // expected-error @below {{needs a variable that can hold 'tensor<3xi64>'}}
  %x = dfops.random_reserve %v, %blocks : !dfops.var<i64>
  return
}

// -----

func.func @too_few_classes(%stream: tensor<3xi64>) {
  // expected-error @+1 {{cannot draw 5 different classes of 4}}
  %classes, %tries = dfops.random_classes %stream {range = 4, unique} : tensor<5xi64>
  return
}
