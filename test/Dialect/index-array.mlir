// MLIR's own parser crashes on this attribute.
// RUN: not dfops-run %s 2>&1 | FileCheck %s
// RUN: not dfops-opt %s 2>&1 | FileCheck %s

func.func private @fine(!dfops.array<index>)

// CHECK: line [[@LINE+1]] of {{.*}}: an array attribute cannot hold 'index'; use 'i64'
func.func private @f() attributes {sizes = array<index: 1, 2>}
