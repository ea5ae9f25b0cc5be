//===- Passes.td - Checks and transformations -----------------------------===//

#ifndef DFOPS_TRANSFORMS_PASSES_TD
#define DFOPS_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def CheckSingleConsumerPass : Pass<"dfops-check-single-consumer", "::mlir::ModuleOp"> {
  let summary = "Prove that each lock, temporary and task is consumed exactly once";
  let description = [{
    Follows every path through branches, loops, calls and task regions. Branches
    and selects on one condition are known to go the same way. An op that could
    copy or hide a linear value is refused.
  }];
}

def CheckHandlesPass : Pass<"dfops-check-handles", "::mlir::ModuleOp"> {
  let summary = "Check that the handles of each resource agree";
  let description = [{
    They must have one type and capacity, and may omit but not contradict the
    device and the guard.
  }];
}

def CheckColocationPass : Pass<"dfops-check-colocation", "::mlir::ModuleOp"> {
  let summary = "Check that each op runs on its resource's device";
  let description = [{
    Inside `dfops.on` or `dfops.colocate_with`, and in what they call, a resource
    or lock of another device is an error. One that only may be on another
    device is a warning.
  }];
}

#endif // DFOPS_TRANSFORMS_PASSES_TD
