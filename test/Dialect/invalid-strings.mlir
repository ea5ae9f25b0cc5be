// RUN: dfops-opt %s --split-input-file --verify-diagnostics

func.func @f(%s: !dfops.string) {
  // expected-error @below {{needs the function}}
  %h = dfops.string_hash "md5" %s : !dfops.string
  return
}

// -----

func.func @f(%s: !dfops.string) {
  // expected-error @below {{takes a 'key' of two words}}
  %h = dfops.string_hash "sip" %s : !dfops.string
  return
}

// -----

func.func @f(%x: i64) {
  // expected-error @below {{needs a format like}}
  %s = dfops.string_format "%d%n" %x : i64
  return
}

// -----

func.func @f(%x: i64) {
  // expected-error @below {{needs a format like}}
  %s = dfops.string_format "%d\n%d" %x : i64
  return
}

// -----

func.func @f(%x: i64) {
  // expected-error @below {{cannot spell 'i64' with 's'}}
  %s = dfops.string_format "%s" %x : i64
  return
}

// -----

func.func @f(%s: !dfops.string) {
  // expected-error @below {{in the shape of its input}}
  %x = dfops.string_parse %s : !dfops.string to tensor<2xf32>
  return
}

// -----

func.func @features(%s: tensor<1x!dfops.string>) {
  // expected-error @+1 {{gives tensors of unknown sizes, not 'tensor<2xf32>'}}
  %counts, %values = dfops.parse_examples %s, %s
      : tensor<1x!dfops.string>, tensor<1x!dfops.string> -> tensor<?x?xi64>, tensor<2xf32>
  return
}
