// RUN: dfops-opt %s --split-input-file --verify-diagnostics --canonicalize --dfops-check | FileCheck %s

// CHECK-LABEL: @casts_fold
// CHECK-NEXT: return %arg0
func.func @casts_fold(%list: !dfops.list<f32>) -> !dfops.list<f32> {
  %any = dfops.list_cast %list : !dfops.list<f32> to !dfops.list<none>
  %back = dfops.list_cast %any : !dfops.list<none> to !dfops.list<f32>
  return %back : !dfops.list<f32>
}

// -----

// expected-error @below {{cannot store '!dfops.mutex'}}
func.func private @f(%list: !dfops.list<!dfops.mutex>)

// -----

// expected-error @below {{cannot store '!dfops.list<f32>'}}
func.func private @f(%array: !dfops.array<!dfops.list<f32>>)

// -----

// expected-error @below {{cannot store 'none'}}
func.func private @f(%stack: !dfops.stack<none>)

// -----

func.func @f(%list: !dfops.list<none>, %i: index) {
  // expected-error @below {{list that states its items' type}}
  %x = dfops.list_get %list[%i] : !dfops.list<none>
  return
}

// -----

func.func @f(%list: !dfops.list<!dfops.list<f32>>) {
  // expected-error @below {{list of numbers, strings or tensors}}
  %x = dfops.list_gather %list : !dfops.list<!dfops.list<f32>>
  return
}

// -----

func.func @f(%array: !dfops.array<f32>) {
  // expected-error @below {{array of tensors with at least one axis}}
  %x:2 = dfops.array_concat %array : !dfops.array<f32>
  return
}

// -----

func.func @f(%list: !dfops.list<f32>, %rows: tensor<2xi32>) {
  // expected-error @below {{needs a tensor of 'f32', not 'tensor<2xi32>'}}
  %x = dfops.list_scatter %list, %rows : !dfops.list<f32>, tensor<2xi32>
  return
}

// -----

func.func @f(%array: !dfops.array<f32>) {
  // expected-error @below {{needs gradients of 'f32', not 'f64'}}
  %x = dfops.array_gradient %array, "loss" : !dfops.array<f32> -> !dfops.array<f64>
  return
}

// -----

func.func @checks_see_a_stack(%x: f32) {
  // expected-note @below {{}}
  %stack = dfops.stack_new : !dfops.stack<f32>
  // expected-note @below {{}}
  dfops.on "cpu:1" {
    // expected-error @below {{stack}}
    dfops.stack_push %stack, %x : !dfops.stack<f32>
  }
  return
}
