// RUN: %exit dfops-run --help | FileCheck %s --check-prefix=HELP
// HELP: Exit status: 0 success
// HELP: --keep-going
// HELP: exit 0

// Inputs go to the steps in order, or to all of them if there are enough for one.
// RUN: dfops-run %s --step=scalars --input=-128 --input=255 --input=true --input=1e-3 --input=é \
// RUN:   --step=twice --input=21 | FileCheck %s --check-prefix=SCALARS
// SCALARS: -128 : i8
// SCALARS-NEXT: 255 : ui8
// SCALARS-NEXT: true : i1
// SCALARS-NEXT: 0.001 : f16
// SCALARS-NEXT: "é" : !dfops.string
// SCALARS-NEXT: 42 : i64
func.func @scalars(%a: i8, %b: ui8, %c: i1, %d: f16, %e: !dfops.string) -> (i8, ui8, i1, f16, !dfops.string) {
  return %a, %b, %c, %d, %e : i8, ui8, i1, f16, !dfops.string
}

func.func @twice(%x: i64) -> i64 {
  %y = arith.addi %x, %x : i64
  return %y : i64
}

// RUN: %exit dfops-run %s --step=exp --step=fails --step=twice --input=1 | FileCheck %s --check-prefix=STOPS
// STOPS: 1.0 : f32
// STOPS-NEXT: command-line.mlir:[[@LINE+5]]:3: error: unavailable: not today
// STOPS-NEXT: dfops.raise
// STOPS-NEXT: ^
// STOPS-NEXT: exit 1
func.func @fails() {
  dfops.raise unavailable "not today"
  return
}

// A function may have the name of one that the generated code calls.
func.func @exp() -> f32 {
  %v = dfops.var_handle "v" : !dfops.var<f64>
  %zero = arith.constant 0.0 : f64
  dfops.assign %v, %zero : !dfops.var<f64>
  %x = dfops.read %v : !dfops.var<f64>
  %y = math.exp %x : f64
  %z = arith.truncf %y : f64 to f32
  return %z : f32
}

// RUN: dfops-run %s --step=odd --json | FileCheck %s --check-prefix=JSON
// JSON: {"values":[{"dtype":"float32","shape":[4],"data":["nan","inf","-inf",-0.0]},
// JSON-SAME: {"dtype":"string","shape":[],"data":["\"\\\n\u0000�"]}]}
func.func @odd() -> (tensor<4xf32>, !dfops.string) {
  %x = arith.constant dense<[0xFFC00000, 0x7F800000, 0xFF800000, -0.0]> : tensor<4xf32>
  %s = dfops.string_constant "\"\\\n\00\FF" : !dfops.string
  return %x, %s : tensor<4xf32>, !dfops.string
}

func.func @takes_a_handle(%m: !dfops.mutex) {
  return
}

// RUN: %exit dfops-run %s > %t
// RUN: %exit dfops-run %s --step=twice >> %t
// RUN: %exit dfops-run %s --step=twice --input=1.5 >> %t
// RUN: %exit dfops-run %s --step=twice --input=9223372036854775808 >> %t
// RUN: %exit dfops-run %s --step=twice --input=+-1 >> %t
// RUN: %exit dfops-run %s --step=scalars --input=0 --input=0 --input=0 --input=1e --input=a >> %t
// RUN: %exit dfops-run %s --step=takes_a_handle >> %t
// RUN: %exit dfops-run %s --bogus >> %t
// RUN: %exit dfops-run %t.missing >> %t
// RUN: FileCheck %s --check-prefix=REFUSED < %t
// REFUSED: there is no function 'main'; choose one of 'scalars', 'twice'
// REFUSED-NEXT: exit 2
// REFUSED-NEXT: expected 1 --input for the arguments of 'twice', but got 0
// REFUSED-NEXT: exit 2
// REFUSED-NEXT: argument 0 of 'twice': '1.5' is not a value of type i64
// REFUSED-NEXT: exit 2
// REFUSED-NEXT: '9223372036854775808' is not a value of type i64
// REFUSED-NEXT: exit 2
// REFUSED-NEXT: '+-1' is not a value of type i64
// REFUSED-NEXT: exit 2
// REFUSED-NEXT: '1e' is not a value of type f16
// REFUSED-NEXT: exit 2
// REFUSED-NEXT: 'takes_a_handle' cannot be a step
// REFUSED-NEXT: exit 2
// REFUSED-NEXT: Unknown command line argument '--bogus'
// REFUSED: exit 2
// REFUSED-NEXT: cannot read {{.*}}.missing: No such file or directory
// REFUSED-NEXT: exit 2
