// RUN: %exit dfops-run %s | FileCheck %s --check-prefix=WARNS
// RUN: %exit dfops-run %s --werror | FileCheck %s --check-prefix=REFUSES -DSTATUS=2
// RUN: %exit dfops-opt %s --dfops-check --werror -o %t | FileCheck %s --check-prefix=REFUSES -DSTATUS=1

// WARNS: warning: 'allowed_devices' is deprecated
// WARNS-NOT: warning
// WARNS: it ran
// WARNS-NEXT: exit 0
// REFUSES: error: 'allowed_devices' is deprecated
// REFUSES-NOT: it ran
// REFUSES: exit [[STATUS]]
func.func @main() {
  %v = dfops.var_handle "v" {allowed_devices = ["cpu:0"]} : !dfops.var<f32>
  dfops.print "it ran"
  return
}
