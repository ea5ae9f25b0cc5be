// The checks see the other queues, accumulators and staging areas.
//
// RUN: dfops-opt %s --split-input-file --dfops-check --verify-diagnostics

func.func @main() {
  // expected-note @+1 {{first declared here}}
  %a = dfops.queue "q" : !dfops.queue<[i64]>
  // expected-error @+1 {{queue "q" has other settings here}}
  %b = dfops.priority_queue "q" : !dfops.queue<[i64]>
  // expected-note @+1 {{first declared here}}
  %c = dfops.accumulator "a" : !dfops.accumulator<tensor<2xf32>>
  // expected-error @+1 {{accumulator "a" has other settings here}}
  %d = dfops.accumulator "a" : !dfops.accumulator<sparse tensor<2xf32>>
  return
}

// -----

func.func @main(%n: index) {
  %q = dfops.shuffle_queue "q" : !dfops.queue<[tensor<?xf32>]>
  // expected-warning @+1 {{nothing feeds or closes queue "q"}}
  %batch = dfops.dequeue_padded %q, %n : !dfops.queue<[tensor<?xf32>]>
  %a = dfops.accumulator "a" : !dfops.accumulator<f32>
  // expected-warning @+1 {{nothing feeds or closes accumulator "a"}}
  %mean = dfops.accumulator_take %a, %n : !dfops.accumulator<f32>
  %s = dfops.staging_area "s" : !dfops.staging<[f32]>
  // expected-warning @+1 {{nothing feeds or closes staging area "s"}}
  %key, %x = dfops.unstage %s : !dfops.staging<[f32]>
  return
}
