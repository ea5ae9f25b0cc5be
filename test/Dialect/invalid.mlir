// RUN: dfops-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{cannot store 'none'}}
func.func private @f(%v: !dfops.var<none>)

// -----

// expected-error @below {{cannot store 'i7'}}
func.func private @f(%v: !dfops.temp<i7>)

// -----

func.func @f(%task: !dfops.task) {
  // expected-error @below {{dfops.spawn}}
  dfops.detach %task : !dfops.task
  return
}

// -----

// expected-error @below {{keys are i64 or !dfops.string}}
func.func private @f(%b: !dfops.barrier<f32, [f32]>)

// -----

// expected-error @below {{need static shapes}}
func.func private @f(%b: !dfops.barrier<i64, [tensor<?xf32>]>)

// -----

// expected-error @below {{carries values and handles}}
func.func private @f(%p: !dfops.promise<!dfops.lock>)

// -----

func.func @f() {
  // expected-error @below {{needs a name that is not empty}}
  %m = dfops.mutex ""
  return
}

// -----

func.func @f() {
  // expected-error @below {{without a null character}}
  %m = dfops.mutex "a\00b"
  return
}

// -----

func.func @f() {
  // expected-error @below {{unknown device 'tpu:0'}}
  %m = dfops.mutex "m" on "tpu:0"
  return
}

// -----

func.func @f(%m: !dfops.mutex) {
  // expected-error @below {{guarded by the result of a 'dfops.mutex'}}
  %v = dfops.var_handle "v" guarded_by %m : !dfops.var<f32>
  return
}

// -----

func.func @f(%i: index) {
  %m = dfops.mutex "m"[%i]
  // expected-error @below {{needs the same index}}
  %v = dfops.var_handle "v" guarded_by %m : !dfops.var<f32>
  return
}

// -----

func.func @f(%v: !dfops.var<i1>, %x: i1) {
  // expected-error @below {{cannot do arithmetic on 'i1'}}
  dfops.assign_add %v, %x : !dfops.var<i1>
  return
}

// -----

func.func @f(%v: !dfops.var<tensor<2xf32>>, %x: f32) {
  // expected-error @below {{needs a scalar variable}}
  %y = dfops.fetch_add %v, %x : !dfops.var<tensor<2xf32>>
  return
}

// -----

func.func @f(%v: !dfops.var<f32>, %x: f32) {
  // expected-error @below {{needs a scalar integer variable}}
  %y = dfops.count_up_to %v, %x : !dfops.var<f32>
  return
}

// -----

func.func @f(%v: !dfops.var<f32>, %i: i64) {
  // expected-error @below {{at least one dimension}}
  %y = dfops.gather %v, %i : !dfops.var<f32>, i64
  return
}

// -----

func.func @f(%v: !dfops.var<tensor<4x2xf32>>, %i: i64, %x: tensor<3xf32>) {
  // expected-error @below {{needs updates of type 'f32' or 'tensor<2xf32>'}}
  dfops.scatter add %v, %i, %x : !dfops.var<tensor<4x2xf32>>, i64, tensor<3xf32>
  return
}

// -----

func.func @f(%m: !dfops.mutex, %ms: i64) {
  // expected-error @below {{has both}}
  %l = dfops.mutex_lock %m timeout %ms {timeout_ms = 1}
  return
}

// -----

func.func @f(%m: !dfops.mutex) {
  // expected-error @below {{of -1 (for ever) or more}}
  %l = dfops.mutex_lock %m {timeout_ms = -2}
  return
}

// -----

func.func @f(%m: !dfops.mutex) {
  // expected-error @below {{'dfops.mutex_lock' needs ('i1')}}
  %l = dfops.mutex_lock %m when { dfops.yield }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{'dfops.spawn' needs ('i64')}}
  %t = dfops.spawn -> i64 { dfops.yield %x : f32 }
  return
}

// -----

func.func @f(%b: !dfops.barrier<i64, [f32]>, %k: tensor<2xi64>, %x: tensor<2xf32>) {
  // expected-error @below {{names component 1, but the barrier has 1}}
  dfops.barrier_insert_many %b[1], %k, %x : !dfops.barrier<i64, [f32]>, tensor<2xi64>, tensor<2xf32>
  return
}

// -----

func.func @f(%b: !dfops.barrier<i64, [f32]>, %k: tensor<2xi64>, %x: tensor<3xf32>) {
  // expected-error @below {{needs batches of one size}}
  dfops.barrier_insert_many %b[0], %k, %x : !dfops.barrier<i64, [f32]>, tensor<2xi64>, tensor<3xf32>
  return
}

// -----

func.func @f(%q: !dfops.queue<[f32]>, %x: tensor<2x2xf32>) {
  // expected-error @below {{needs a batch like 'tensor<?xf32>'}}
  dfops.enqueue_many %q, %x : !dfops.queue<[f32]>, tensor<2x2xf32>
  return
}

// -----

func.func @f(%q: !dfops.queue<[tensor<?xf32>]>, %n: index) {
  // expected-error @below {{needs components of static shape}}
  %x = dfops.dequeue_many %q, %n : !dfops.queue<[tensor<?xf32>]>
  return
}

// -----

func.func @f() {
  // expected-error @below {{inside a 'catch' of the same task}}
  dfops.try { } catch any { %t = dfops.spawn { dfops.rethrow } }
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected 'any' or an error code}}
  dfops.try { } catch oops { }
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{only the signedness}}
  %y = dfops.bitcast %x : i32 to ui64
  return
}

// -----

func.func @f() {
  // expected-error @below {{lists 1 strings, but its type holds 2}}
  %s = dfops.string_constant ["a"] : tensor<2x!dfops.string>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{takes integers}}
  %s = dfops.to_string %x : f32
  return
}
