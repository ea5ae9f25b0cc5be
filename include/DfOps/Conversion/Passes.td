//===- Passes.td - The steps of the lowering ------------------------------===//

#ifndef DFOPS_CONVERSION_PASSES_TD
#define DFOPS_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

class DfOps_LoweringPass<string name, string op = "::mlir::ModuleOp"> : Pass<name, op> {
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::index::IndexDialect",
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::dfops::rt::RtDialect", "::mlir::func::FuncDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect",
    "::mlir::ub::UBDialect", "::mlir::bufferization::BufferizationDialect",
    "::mlir::vector::VectorDialect", "::mlir::math::MathDialect",
    "::mlir::dfops::DfOpsDialect"
  ];
}

def ConvertMLProgramPass : Pass<"dfops-convert-ml-program", "::mlir::ModuleOp"> {
  let summary = "Turn `ml_program` globals into thread-safe DfOps variables";
  let description = [{
    A mutable or external global becomes a variable of its name, guarded by the
    mutex `ml_program.lock`, and has its initial value from the first access. A
    function holds that mutex for the whole of a call, if it or what it calls
    uses such a global. One that may wait, lock or start tasks holds it only for
    each access. Other globals become constants, and `ml_program.func` becomes
    `func.func`.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::dfops::DfOpsDialect",
      "::mlir::func::FuncDialect", "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect"];
}

def LowerForHostPass : Pass<"dfops-lower", "::mlir::ModuleOp"> {
  let summary = "Check a program, and lower its DfOps ops and nothing else";
  let description = [{
    For a compiler that keeps its own pipeline. DfOps' ops, and the control flow
    around them, become `func`, `cf`, `llvm` and calls of the runtime. Every other
    op stays as it is, and every function keeps its name and its type.
  }];
}

def ExpandUpstreamPass : DfOps_LoweringPass<"dfops-expand-upstream"> {
  let summary = "Spell out the upstream ops that have no lowering of their own";
  let description = [{
    Those are `tosa`, complex arithmetic, softmax, packing, gathers, scatters and
    the like. A region of several blocks goes into an `scf.execute_region`.
  }];
}

def LowerForeignCallsPass : DfOps_LoweringPass<"dfops-lower-foreign-calls"> {
  let summary = "Make function values C pointers, and give buffers to C functions";
}

def SeparateMemoryPass : DfOps_LoweringPass<"dfops-separate-memory"> {
  let summary = "Keep the program's own memrefs apart from DfOps' counted ones";
  let description = [{
    They get a memory space, every passage between them and a tensor is a copy,
    and an error frees those that their function would have freed.
  }];
}

def PackValuesPass : DfOps_LoweringPass<"dfops-pack-values"> {
  let summary = "Turn what resources and tasks carry into bytes, if the runtime has no such type";
}

def LowerVectorsPass : DfOps_LoweringPass<"dfops-lower-vectors"> {
  let summary = "Reduce `vector` ops to those that LLVM has";
}

def GuardAllocationsPass : DfOps_LoweringPass<"dfops-guard-allocations"> {
  let summary = "Make it an error when the program's own memory or stack runs out";
}

def CheckLowerablePass : Pass<"dfops-check-lowerable", "::mlir::ModuleOp"> {
  let summary = "Refuse, at its source line, what the back end cannot compile";
}

def ForgetClaimsPass : Pass<"dfops-forget-claims", "::mlir::ModuleOp"> {
  let summary = "Drop every discardable attribute that cannot be derived again";
  let description = [{
    `dfops.exclusive` and `dfops.fused` stay where they are true, and so
    do those of functions without a body and of other dialects' ops.
  }];
  let options = [Option<"forHost", "for-host", "bool", "false",
                        "Trust the marks that `--dfops-lower` has made">];
}

def ElementwiseToLinalgPass : DfOps_LoweringPass<"dfops-elementwise-to-linalg"> {
  let summary = "Turn element-wise ops on tensors into linalg";
  let description = [{
    Unlike upstream's pass, it keeps a select with a scalar condition, whose
    operands may differ in shape.
  }];
}

def GuardUndefinedPass : DfOps_LoweringPass<"dfops-guard-undefined"> {
  let summary = "Define what upstream ops leave undefined";
  let description = [{
    Bad indices, shapes that disagree, integer division by zero and a loop step
    below one become `cf.assert`, and so `invalid_argument`. What would be
    poison, such as a shift by the width or more, gets a value.
  }];
}

def ConvertToRuntimePass : DfOps_LoweringPass<"dfops-convert-to-runtime"> {
  let summary = "Turn DfOps ops into inline fast paths and runtime calls";
  let description = [{
    Outlines task bodies, makes loops poll for cancellation, and records the
    resources and entry points in attributes of the module.
  }];
  let options = [Option<"observe", "observe", "bool", "false",
                        "Tell the runtime of every op, lock and poll">];
}

def InsertCleanupsPass : DfOps_LoweringPass<"dfops-insert-cleanups"> {
  let summary = "Release the linear values that an error leaves behind";
}

def EraseTypesPass : DfOps_LoweringPass<"dfops-erase-types"> {
  let summary = "Replace DfOps types with pointers, and drop signedness";
}

def IsolateElementsPass : DfOps_LoweringPass<"dfops-isolate-elements"> {
  let summary = "Copy the outside tensors that the body of an element-wise op may write";
}

def AddReturnsPass : DfOps_LoweringPass<"dfops-add-returns"> {
  let summary = "Give each function a `return`, and each `scf.execute_region` one yield";
  let description = "Upstream refuses to bufferize an endless one, or a region with more.";
}

def BufferizeConstantsPass : DfOps_LoweringPass<"dfops-bufferize-constants"> {
  let summary = "Turn tensor constants into globals";
  let description = "Upstream searches all globals for each, in quadratic time.";
}

def PlaceBuffersPass : DfOps_LoweringPass<"dfops-place-buffers"> {
  let summary = "Put each buffer on the stack or in a counted runtime tensor";
}

def WidenSumsPass : DfOps_LoweringPass<"dfops-widen-sums"> {
  let summary = "Keep more digits in the totals of long sums that allow `reassoc`";
}

def FuseKernelsPass : DfOps_LoweringPass<"dfops-fuse-kernels", /*any op*/ ""> {
  let summary = "Fuse element-wise linalg ops where that repeats no work";
}

def ObserveKernelsPass : DfOps_LoweringPass<"dfops-observe-kernels"> {
  let summary = "Tell the runtime when each linalg op begins and ends";
}

def OffloadKernelsPass : DfOps_LoweringPass<"dfops-offload-kernels"> {
  let summary = "Turn the linalg ops that are placed on a GPU into launches";
}

def InsertTransfersPass : DfOps_LoweringPass<"dfops-insert-transfers"> {
  let summary = "Bring tensors to the host, or to a GPU, before they are used there";
}

def BuildGpuModulePass : Pass<"dfops-build-gpu-module", "::mlir::ModuleOp"> {
  let summary = "Move the kernels to a `gpu.module`, and lower them to NVVM";
  let dependentDialects = ["::mlir::NVVM::NVVMDialect", "::mlir::arith::ArithDialect",
      "::mlir::cf::ControlFlowDialect", "::mlir::func::FuncDialect", "::mlir::gpu::GPUDialect",
      "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"];
}

def EmbedKernelsPass : Pass<"dfops-embed-kernels", "::mlir::ModuleOp"> {
  let summary = "Replace the `gpu.module` with PTX and cubins, or with host code";
  let options = [
    Option<"emulated", "emulated", "bool", "false", "Make host code">,
    Option<"cubins", "cubins", "bool", "false", "Add cubins, if there is a CUDA toolkit">,
    Option<"ptxFile", "ptx-file", "std::string", [{""}], "Also write the PTX there">
  ];
}

def SpareSnapshotsPass : DfOps_LoweringPass<"dfops-spare-snapshots"> {
  let summary = "Let an update overwrite the value that it read from its variable";
}

class DfOps_VectorPass<string name> : DfOps_LoweringPass<name> {
  let options = [Option<"vectorBits", "vector-bits", "unsigned", "256",
                        "The width of the CPU's vectors">];
}

def ShareKernelsPass : DfOps_VectorPass<"dfops-share-kernels"> {
  let summary = "Run large linalg ops on all cores";
}

def LowerReductionsPass : DfOps_VectorPass<"dfops-lower-reductions"> {
  let summary = "Tile matrix products, and accumulate other reductions in registers";
}

def OutlineKernelsPass : DfOps_LoweringPass<"dfops-outline-kernels"> {
  let summary = "Move large linalg ops, and those of cold code, into functions that equal ones share";
}

def LowerErrorsPass : DfOps_LoweringPass<"dfops-lower-errors"> {
  let summary = "Turn checks into branches, and make functions return a status";
}

def CountReferencesPass : DfOps_LoweringPass<"dfops-count-references"> {
  let summary = "Release each buffer and object after its last use";
  let description = [{
    Upstream's deallocation rejects loops of branches, and copies a buffer that a
    function returns but does not own. With reference counts neither is needed.
  }];
}

def ConvertToLLVMPass : DfOps_LoweringPass<"dfops-convert-to-llvm"> {
  let summary = "Finish the lowering, and emit the `dfops_module` descriptor";
  let options = [Option<"forHost", "for-host", "bool", "false",
                        "Leave `func` and `cf`, and export nothing">];
}

#endif // DFOPS_CONVERSION_PASSES_TD
