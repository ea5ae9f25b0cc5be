// RUN: dfops-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{needs the priority, an i64, as its first component}}
  %q = dfops.priority_queue "q" : !dfops.queue<[i32]>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs a 'min_after_dequeue' below its capacity of 4, not 4}}
  %q = dfops.shuffle_queue "q" {capacity = 4, min_after_dequeue = 4} : !dfops.queue<[i32]>
  return
}

// -----

func.func @f(%q: !dfops.queue<[tensor<*xf32>]>, %n: index) {
  // expected-error @+1 {{padding a batch needs components of known rank}}
  %x = dfops.dequeue_padded %q, %n : !dfops.queue<[tensor<*xf32>]>
  return
}

// -----

// expected-error @+1 {{cannot accumulate 'i32'}}
func.func private @f(!dfops.accumulator<i32>)

// -----

// expected-error @+1 {{a sparse accumulator needs rows}}
func.func private @f(!dfops.accumulator<sparse f32>)

// -----

func.func @f() {
  // expected-error @+1 {{has 'leading_dims', but its type has a shape}}
  %a = dfops.accumulator "a" {leading_dims = array<i64: 2>} : !dfops.accumulator<tensor<2xf32>>
  return
}

// -----

func.func @f(%a: !dfops.accumulator<tensor<2xf32>>, %x: f32, %step: i64) {
  // expected-error @+1 {{needs a value like 'tensor<2xf32>', not 'f32'}}
  dfops.accumulate %a, %x step %step : !dfops.accumulator<tensor<2xf32>>, f32
  return
}

// -----

func.func @f(%a: !dfops.accumulator<tensor<2xf32>>, %i: tensor<2xi64>, %x: tensor<2xf32>, %step: i64) {
  // expected-error @+1 {{must be sparse accumulator}}
  dfops.accumulate_rows %a[%i], %x step %step : !dfops.accumulator<tensor<2xf32>>, tensor<2xi64>, tensor<2xf32>
  return
}

// -----

// expected-error @+1 {{cannot store 'i7'}}
func.func private @f(!dfops.staging<[i7]>)

// -----

func.func @f(%s: !dfops.staging<[i64, f32]>, %x: f32) {
  // expected-error @+1 {{needs a key to give only some components}}
  dfops.stage %s, %x components [1] : !dfops.staging<[i64, f32]>, f32
  return
}

// -----

func.func @f(%s: !dfops.staging<[i64, f32]>, %x: f32) {
  // expected-error @+1 {{needs the values ('i64', 'f32'), not ('f32')}}
  dfops.stage %s, %x : !dfops.staging<[i64, f32]>, f32
  return
}

// -----

func.func @f(%s: !dfops.staging<[i64, f32]>) {
  // expected-error @+1 {{'components' must list one or more of 0 to 1, in rising order}}
  %x:3 = dfops.unstage %s components [1, 0] : !dfops.staging<[i64, f32]>
  return
}

// -----

func.func @f(%s: !dfops.staging<[i64, f32]>) {
  // expected-error @+1 {{'components' must list one or more of 0 to 1, in rising order}}
  %x:2 = dfops.unstage %s components [2] : !dfops.staging<[i64, f32]>
  return
}

// -----

func.func @f(%s: !dfops.staging<[i64, f32]>, %key: i64, %i: index) {
  // expected-error @+1 {{has both a key and a position}}
  %x:3 = dfops.staging_peek %s[%key] at %i : !dfops.staging<[i64, f32]>
  return
}
