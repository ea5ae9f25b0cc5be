//===- Passes.td - Checks and transformations -----------------------------===//

#ifndef DFOPS_TRANSFORMS_PASSES_TD
#define DFOPS_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

class DfOps_ModulePass<string name> : Pass<name, "::mlir::ModuleOp">;

defvar DfOps_DefaultDevice = Option<"defaultDevice", "default-device", "std::string", [{""}],
    "The device of variables and maths that name none">;

def ConvertAsyncPass : DfOps_ModulePass<"dfops-convert-async"> {
  let summary = "Turn upstream's `async` into DfOps tasks and promises";
  let description = [{
    Tokens, values and groups become promises. `async.execute`, and the body of
    an `async.func`, become a detached task that awaits its operands and fulfills
    its results. An error in one is that of any task.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::dfops::DfOpsDialect",
      "::mlir::func::FuncDialect"];
}

def CheckSingleConsumerPass : DfOps_ModulePass<"dfops-check-single-consumer"> {
  let summary = "Prove that each lock, temporary and task is consumed exactly once";
  let description = [{
    Follows every path through branches, loops, calls and task regions. Branches
    and selects on one condition are known to go the same way. An op that could
    copy or hide a linear value is refused.
  }];
}

def CheckHandlesPass : DfOps_ModulePass<"dfops-check-handles"> {
  let summary = "Check that the handles of each resource agree";
  let description = [{
    They must have one type and capacity, and may omit but not contradict the
    device and the guard.
  }];
}

def CheckColocationPass : DfOps_ModulePass<"dfops-check-colocation"> {
  let summary = "Check that each op runs on its resource's device";
  let description = [{
    Inside `dfops.on` or `dfops.colocate_with`, and in what they call, a resource
    or lock of another device is an error. One that only may be on another
    device is a warning. With a default device, a use must be wrong both with
    and without it.
  }];
  let options = [DfOps_DefaultDevice];
}

def CheckHostsPass : DfOps_ModulePass<"dfops-check-hosts"> {
  let summary = "Check that only values and handles pass between hosts";
}

def CheckLocksPass : DfOps_ModulePass<"dfops-check-locks"> {
  let summary = "Check that guards are held and that nothing is locked twice";
  let description = [{
    A fault that is certain in some calling context is an error. One that is
    only possible, and a handle that cannot be followed, are warnings.
  }];
}

def CheckLockOrderPass : DfOps_ModulePass<"dfops-check-lock-order"> {
  let summary = "Warn of lock-order cycles between code that may run at once";
}

def CheckLostUpdatesPass : DfOps_ModulePass<"dfops-check-lost-updates"> {
  let summary = "Warn of a write that may race with the read that it depends on";
}

def CheckWaitsPass : DfOps_ModulePass<"dfops-check-waits"> {
  let summary = "Warn of a wait that holds a lock which its other side needs";
}

def CheckSupplyPass : DfOps_ModulePass<"dfops-check-supply"> {
  let summary = "Warn of a take that nothing feeds, or a read of nothing assigned";
}

def CheckRacesPass : DfOps_ModulePass<"dfops-check-races"> {
  let summary = "Warn of a check that is stale when it is acted on, and of guards that differ";
}

def CheckLifetimesPass : DfOps_ModulePass<"dfops-check-lifetimes"> {
  let summary = "Warn of a use that may precede the first assignment, or follow a destroy or a close";
}

def CheckProgressPass : DfOps_ModulePass<"dfops-check-progress"> {
  let summary = "Warn of waits on queues, barriers and promises that cannot all end";
}

def IsolateCallsPass : DfOps_ModulePass<"dfops-isolate-calls"> {
  let summary = "Make public functions safe to call from several threads at once";
  let description = [{
    One that reads and then writes unguarded state, and never waits, runs under
    a mutex, which the others that use this state share. Where that cannot be
    done it warns, as it does of lock-order cycles between calls. The module
    must pass the checks.
  }];
  let options = [
    ListOption<"entryPoints", "entry-points", "std::string",
        "The functions that the host calls; by default, all public ones">,
    ListOption<"concurrent", "concurrent", "std::string",
        "Functions to leave as they are, like those with `dfops.concurrent`">
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::dfops::DfOpsDialect"];
}

class DfOps_PlacementPass<string name> : DfOps_ModulePass<name> {
  let options = [DfOps_DefaultDevice];
  let dependentDialects = ["::mlir::cf::ControlFlowDialect",
      "::mlir::dfops::DfOpsDialect", "::mlir::scf::SCFDialect"];
}

def PlacePass : DfOps_PlacementPass<"dfops-place"> {
  let summary = "Spell out what runs on a GPU, and refuse what cannot";
  let description = [{
    The result is an ordinary program, which other passes may change and which
    may be stored. Handles of a GPU's resources get the device, and tensor ops
    that the default device takes get a `dfops.on`. A function gets a copy for
    each GPU that calls it, and calls in a `dfops.parallel` on a GPU are inlined.
    A program without GPUs is left alone.
  }];
}

def DissolvePlacementPass : DfOps_PlacementPass<"dfops-dissolve-placement"> {
  let summary = "Place a program for the lowering";
  let description = [{
    As `--dfops-place`, but the regions that name a device dissolve, and their
    ops get a mark in their location. Only the rest of the lowering may follow.
  }];
}

def DistributePass : DfOps_ModulePass<"dfops-distribute"> {
  let summary = "Make a call of each piece of code that may run on another host";
  let description = "Only the rest of the lowering may follow.";
}

def UpgradePlacementPass : DfOps_ModulePass<"dfops-upgrade-placement"> {
  let summary = "Turn the placement that version 0.1 stored into `dfops.on`";
  let description = [{
    Such a module has `dfops.num_gpus`, and devices in its locations. `dfops-run`,
    `--dfops-place` and `--dfops-lower-to-llvm` upgrade it by themselves.
  }];
  let dependentDialects = ["::mlir::dfops::DfOpsDialect"];
}

def CanonicalizePass : Pass<"dfops-canonicalize"> {
  let summary = "Canonicalize, without the rewrites that give wrong values";
  let description = "In `dfops-opt`, `--canonicalize` is this pass too.";
}

def CSEPass : Pass<"dfops-cse"> {
  let summary = "Merge equal ops, but none into or out of a placed region";
  let description = "In `dfops-opt`, `--cse` is this pass too.";
}

def LowerAffinePass : DfOps_ModulePass<"dfops-lower-affine"> {
  let summary = "Lower `affine` ops, asserting that their divisors are positive";
  let dependentDialects = ["::mlir::arith::ArithDialect",
      "::mlir::memref::MemRefDialect", "::mlir::vector::VectorDialect",
      "::mlir::cf::ControlFlowDialect", "::mlir::scf::SCFDialect"];
}

def ExpandFaultyOpsPass : DfOps_ModulePass<"dfops-expand-faulty-ops"> {
  let summary = "Rewrite the scalar ops and loops that upstream would lower wrongly";
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::math::MathDialect"];
}

class DfOps_OptimizationPass<string name> : DfOps_ModulePass<name> {
  let dependentDialects = ["::mlir::arith::ArithDialect",
      "::mlir::linalg::LinalgDialect", "::mlir::tensor::TensorDialect"];
}

def PromoteTemporariesPass : DfOps_OptimizationPass<"dfops-promote-temporaries"> {
  let summary = "Turn the temporaries that one task owns into SSA values";
  let description = [{
    The temporary must have a static shape and signless elements, and be only
    read, assigned, added to and subtracted from. Writes may be inside `scf`
    branches and loops and critical sections.
  }];
}

def ScalarizePass : DfOps_OptimizationPass<"dfops-scalarize"> {
  let summary = "Compute on scalars instead of rank-0 tensors";
  let description = "Covers element-wise ops, linalg ops, and what `scf` ops carry.";
}

def HoistHandlesPass : DfOps_ModulePass<"dfops-hoist-handles"> {
  let summary = "Move handles out of loops, and merge equal ones";
}

def OptimizeGuardedPass : DfOps_ModulePass<"dfops-optimize-guarded"> {
  let summary = "Simplify the accesses to variables that their guard protects";
  let description = [{
    If every use of a variable certainly holds its `guarded_by` mutex, its ops
    are marked `dfops.exclusive` and need no atomic instruction. Under one lock,
    a read of a known value and a store that is overwritten unseen are removed.
    One unknown handle rules all this out.
  }];
}

def FuseUpdatesPass : DfOps_OptimizationPass<"dfops-fuse-updates"> {
  let summary = "Do updates in place, without a tensor for their operand";
  let description = [{
    An `assign_add` or `assign_sub` of an element-wise result that has no other
    use is marked `dfops.fused`, and becomes one loop with it. A scatter of a
    tensor that repeats one number takes the number.
  }];
}

def PrintResourcesPass : DfOps_ModulePass<"dfops-print-resources"> {
  let summary = "Remark on which resource each op acts";
}

def PrintHeldLocksPass : DfOps_ModulePass<"dfops-print-held-locks"> {
  let summary = "Remark on the locks that are held at each op";
}

def PrintConcurrencyPass : DfOps_ModulePass<"dfops-print-concurrency"> {
  let summary = "Remark on the ops that may run at once with each op";
}

def PrintPlacementPass : DfOps_ModulePass<"dfops-print-placement"> {
  let summary = "Remark on the device of each resource";
}

def DrawPass : DfOps_ModulePass<"dfops-draw"> {
  let summary = "Draw the tasks, the resources and the lock order as Graphviz";
  let description = [{
    Boxes are tasks, and grey edges lead to the resources that they use. A bold
    edge leads from a mutex to one that is locked while it is held, and is red
    if it is part of a possible deadlock.
  }];
  let options = [Option<"file", "file", "std::string", [{"-"}],
                        "Where to write the graph; `-` is standard output">];
}

#endif // DFOPS_TRANSFORMS_PASSES_TD
