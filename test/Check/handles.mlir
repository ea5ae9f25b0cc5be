// RUN: dfops-opt %s --dfops-check --split-input-file --verify-diagnostics
// Unused handles must survive, or this would change what is accepted.
// RUN: dfops-opt %s --canonicalize --cse --dfops-check --split-input-file --verify-diagnostics

func.func @types() {
  // expected-note @below {{first declared here as '!dfops.var<tensor<2xf32>>'}}
  %a = dfops.var_handle "v" : !dfops.var<tensor<2xf32>>
  // expected-error @below {{variable "v" has type '!dfops.var<tensor<2xi32>>' here}}
  %b = dfops.var_handle "v" : !dfops.var<tensor<2xi32>>
  // expected-note @below {{first declared here as '!dfops.var<tensor<2xf32>>'}}
  %d = dfops.var_handle "w" : !dfops.var<tensor<2xf32>>
  // expected-error @below {{variable "w" has type '!dfops.var<tensor<3xf32>>' here}}
  %c = dfops.var_handle "w" {container = "localhost"} : !dfops.var<tensor<3xf32>>
  return
}

// -----

func.func @distinct_or_agreeing(%i: index) {
  %m = dfops.mutex "v"
  %a = dfops.var_handle "v" on "cpu:1" guarded_by %m : !dfops.var<f32>
  %b = dfops.var_handle "v" : !dfops.var<tensor<f32>>
  %c = dfops.var_handle "v" {container = "other"} : !dfops.var<i8>
  %d = dfops.var_handle "v"[%i] : !dfops.var<i16>
  return
}

// -----

func.func @contradictions() {
  %m = dfops.mutex "m"
  %n = dfops.mutex "n"
  // expected-note @below {{placed on cpu:0 here}}
  // expected-note @below {{guarded by mutex "m" here}}
  %a = dfops.var_handle "v" on "cpu:0" guarded_by %m : !dfops.var<f32>
  // expected-error @below {{cannot be on cpu:1 as well as on cpu:0}}
  %b = dfops.var_handle "v" on "cpu:1" : !dfops.var<f32>
  // expected-error @below {{cannot be guarded by mutex "n"}}
  %c = dfops.var_handle "v" guarded_by %n : !dfops.var<f32>
  // expected-note @below {{first declared here with capacity -1}}
  %q = dfops.queue "q" : !dfops.queue<[i64]>
  // expected-error @below {{has capacity 4 here}}
  %r = dfops.queue "q" {capacity = 4} : !dfops.queue<[i64]>
  return
}

// -----

func.func @allowed_devices() {
  // expected-warning @below {{'allowed_devices' is deprecated}}
  %a = dfops.var_handle "a" {allowed_devices = ["cpu:1"]} : !dfops.var<f32>
  dfops.on "cpu:1" {
    %x = dfops.read %a : !dfops.var<f32>
  }
  // expected-warning @below {{'allowed_devices' is deprecated}}
  // expected-error @below {{is on cpu:0, which its 'allowed_devices' exclude}}
  %b = dfops.var_handle "b" on "cpu:0" {allowed_devices = ["cpu:1"]} : !dfops.var<f32>
  return
}
