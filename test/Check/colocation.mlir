// RUN: dfops-opt %s --dfops-check --split-input-file --verify-diagnostics

func.func @released_elsewhere() {
  // expected-note @below {{the mutex is on cpu:0}}
  %m = dfops.mutex "m" on "cpu:0"
  // expected-note @below {{lock taken here}}
  %lock = dfops.mutex_lock %m
  // expected-note @below {{this region runs on cpu:1}}
  dfops.on "cpu:1" {
    // expected-error @below {{runs on cpu:1, but its lock was taken on cpu:0}}
    dfops.consume_mutex_lock %lock
  }
  return
}

// -----

func.func @other_spellings_of_one_device() {
  %m = dfops.mutex "m" on "/job:localhost/replica:0/task:0/device:CPU:1"
  %lock = dfops.mutex_lock %m
  dfops.on "/cpu:1" {
    dfops.colocate_with %lock {
      dfops.consume_mutex_lock %lock
    }
  }
  return
}

// -----

func.func private @peek(%v: !dfops.var<f32>) {
  // expected-error @below {{'dfops.read' runs on cpu:1, but its variable is on cpu:2}}
  %x = dfops.read %v : !dfops.var<f32>
  return
}

func.func private @pass(%v: !dfops.var<f32>) -> !dfops.var<f32> {
  return %v : !dfops.var<f32>
}

func.func @through_calls() {
  %here = dfops.var_handle "here" on "cpu:1" : !dfops.var<f32>
  // expected-note @below {{the variable is on cpu:2}}
  %there = dfops.var_handle "there" on "cpu:2" : !dfops.var<f32>
  %passed = call @pass(%there) : (!dfops.var<f32>) -> !dfops.var<f32>
  // expected-note @below {{this region runs on cpu:1}}
  dfops.colocate_with %here {
    func.call @peek(%here) : (!dfops.var<f32>) -> ()
    // expected-note @below {{called from here}}
    func.call @peek(%passed) : (!dfops.var<f32>) -> ()
  }
  return
}

// -----

func.func private @declares() {
  %v = dfops.var_handle "inner" : !dfops.var<f32>
  %x = dfops.read %v : !dfops.var<f32>
  return
}

func.func @placed_by_the_region_that_declares_it() {
  // expected-note @below {{the temporary is on cpu:0}}
  %outer = dfops.temporary_variable "outer" : !dfops.temp<f32>
  // expected-note @below {{this region runs on cpu:1}}
  dfops.on "cpu:1" {
    func.call @declares() : () -> ()
    // expected-error @below {{its temporary is on cpu:0}}
    %x = dfops.destroy_temporary_variable %outer : !dfops.temp<f32>
  }
  return
}

// -----

func.func @perhaps_elsewhere(%c: i1) {
  %a = dfops.queue "a" : !dfops.queue<[i64]>
  // expected-note @below {{the queue is on cpu:1}}
  %b = dfops.queue "b" on "cpu:1" : !dfops.queue<[i64]>
  %q = arith.select %c, %a, %b : !dfops.queue<[i64]>
  dfops.colocate_with %q {
    %fine = dfops.queue_size %q : !dfops.queue<[i64]>
  }
  // expected-note @below {{this region runs on cpu:0}}
  dfops.on "cpu:0" {
    // expected-warning @below {{its queue may be on cpu:1}}
    %size = dfops.queue_size %q : !dfops.queue<[i64]>
  }
  return
}
