// RUN: dfops-opt %s --dfops-convert-ml-program --dfops-check --werror | FileCheck %s --check-prefix=IR
// RUN: dfops-run %s --werror --step=main --step=twice --step=peek | FileCheck %s
// CHECK: 1100 : i64
// CHECK-NEXT: 1120 : i64
// CHECK-NEXT: 1120 : i64

// RUN: echo 'ml_program.global private mutable @m : memref<f32>' | %exit dfops-run - | FileCheck %s --check-prefix=BAD
// BAD: has type 'memref<f32>', which a variable cannot hold

// IR-NOT: ml_program.global
ml_program.global private mutable @total(100 : i64) : i64
ml_program.global private @step(10 : i64) : i64

// IR-LABEL: func.func @advance()
// IR: dfops.critical_section
// IR-LABEL: func.func private @advance.locked()
// IR: dfops.var_handle "total" guarded_by
func.func @advance() -> i64 {
  %step = ml_program.global_load_const @step : i64
  %old = ml_program.global_load @total : i64
  %new = arith.addi %old, %step : i64
  ml_program.global_store @total = %new : i64
  return %new : i64
}

// IR-LABEL: func.func private @twice.locked()
// IR-COUNT-2: call @advance.locked()
func.func @twice() -> i64 {
  %first = func.call @advance() : () -> i64
  %second = func.call @advance() : () -> i64
  return %second : i64
}

// A function with tasks does not hold the mutex throughout.
// IR-LABEL: func.func @main()
// IR-NOT: dfops.critical_section
// IR: dfops.parallel
func.func @main() -> i64 {
  %n = arith.constant 100 : index
  dfops.parallel %i in %n {
    %seen = func.call @advance() : () -> i64
  }
  %total = ml_program.global_load @total : i64
  return %total : i64
}

ml_program.func @peek() -> i64 {
  %total = ml_program.global_load @total : i64
  ml_program.return %total : i64
}
