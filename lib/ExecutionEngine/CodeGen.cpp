//===- CodeGen.cpp - What the JIT and object files share ------------------===//
//
// MLIR's `makeOptimizingTransformer` does not honour `optnone`.
//
//===----------------------------------------------------------------------===//

#include "CodeGen.h"

#include "DfOps/Conversion/Passes.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LowerMatrixIntrinsics.h"

using namespace llvm;

/// LLVM calls these to round to bfloat16, and libgcc has them only since
/// GCC 13. A double is first rounded to odd, so that two roundings act as one.
static constexpr StringLiteral kBFloat16Helpers = R"(
define weak hidden bfloat @__truncsfbf2(float %x) nounwind {
  %bits = bitcast float %x to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %half = add i32 %odd, 32767
  %sum = add i32 %bits, %half
  %rounded = lshr i32 %sum, 16
  %quiet = or i32 %high, 64
  %isNaN = fcmp uno float %x, %x
  %wide = select i1 %isNaN, i32 %quiet, i32 %rounded
  %narrow = trunc i32 %wide to i16
  %result = bitcast i16 %narrow to bfloat
  ret bfloat %result
}

define weak hidden bfloat @__truncdfbf2(double %x) nounwind {
  %nearest = fptrunc double %x to float
  %back = fpext float %nearest to double
  %isInexact = fcmp one double %back, %x
  %backSize = call double @llvm.fabs.f64(double %back)
  %size = call double @llvm.fabs.f64(double %x)
  %isAway = fcmp ogt double %backSize, %size
  %bits = bitcast float %nearest to i32
  %away = zext i1 %isAway to i32
  %truncated = sub i32 %bits, %away
  %sticky = zext i1 %isInexact to i32
  %oddBits = or i32 %truncated, %sticky
  %odd = bitcast i32 %oddBits to float
  %result = call bfloat @__truncsfbf2(float %odd)
  ret bfloat %result
})";

static void addBFloat16Helpers(Module &module) {
  auto usesBFloat16 = [](Function &function) {
    return any_of(instructions(function), [](Instruction &instruction) {
      return instruction.getType()->getScalarType()->isBFloatTy();
    });
  };
  if (none_of(module, usesBFloat16))
    return;
  // The parser needs the names.
  module.getContext().setDiscardValueNames(false);
  SMDiagnostic error;
  std::unique_ptr<Module> helpers =
      parseAssemblyString(kBFloat16Helpers, error, module.getContext());
  helpers->setDataLayout(module.getDataLayout());
  helpers->setTargetTriple(module.getTargetTriple());
  Linker::linkModules(module, std::move(helpers));
}

/// LLVM folds a bitcast of vectors wrongly unless one length divides the other.
static void expandUnevenBitcasts(Function &function) {
  for (Instruction &bitcast : make_early_inc_range(instructions(function))) {
    auto *to = dyn_cast<FixedVectorType>(bitcast.getType());
    if (!to || !isa<BitCastInst>(bitcast))
      continue;
    auto *from = dyn_cast<FixedVectorType>(bitcast.getOperand(0)->getType());
    if (!from || from->getNumElements() % to->getNumElements() == 0 ||
        to->getNumElements() % from->getNumElements() == 0)
      continue;
    IRBuilder<> builder(&bitcast);
    unsigned width = to->getScalarSizeInBits();
    Value *bits = builder.CreateBitCast(
        bitcast.getOperand(0), builder.getIntNTy(width * to->getNumElements()));
    Value *result = PoisonValue::get(to);
    for (uint64_t i : seq(to->getNumElements())) {
      Value *part = builder.CreateTrunc(builder.CreateLShr(bits, i * width),
                                        builder.getIntNTy(width));
      result = builder.CreateInsertElement(
          result, builder.CreateBitCast(part, to->getElementType()), i);
    }
    bitcast.replaceAllUsesWith(result);
    bitcast.eraseFromParent();
  }
}

void mlir::dfops::initializeHostTarget() {
  static std::once_flag once;
  std::call_once(once, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
  });
}

Expected<std::unique_ptr<TargetMachine>>
mlir::dfops::createMachine(orc::JITTargetMachineBuilder &builder) {
  // Their conversions to bfloat16 flush subnormal numbers to zero.
  if (builder.getTargetTriple().isX86())
    builder.addFeatures({"-avx512bf16", "-avxneconvert"});
  return builder.setRelocationModel(Reloc::PIC_)
      .setCodeModel(CodeModel::Small)
      .createTargetMachine();
}

std::unique_ptr<Module> mlir::dfops::translate(ModuleOp lowered,
                                               LLVMContext &context) {
  context.setDiscardValueNames(true);
  return translateModuleToLLVMIR(lowered, context, "dfops",
                                 /*disableVerification=*/true);
}

// LLVM picks a variant by its width alone, and the 256-bit ones need AVX2.
bool mlir::dfops::hasVectorMaths(const TargetMachine &machine) {
  const Triple &triple = machine.getTargetTriple();
  return triple.getArch() == Triple::x86_64 && triple.isGNUEnvironment() &&
         machine.getMCSubtargetInfo()->checkFeatures("+avx2");
}

/// Spares the vectoriser its tests for overlap, which an update in place would
/// fail.
static void markRoundsIndependent(Function &function,
                                  FunctionAnalysisManager &analyses) {
  bool areAll = function.hasFnAttribute(mlir::dfops::kIndependentRounds);
  if (function.isDeclaration() || function.hasOptNone() ||
      !(areAll ||
        function.hasFnAttribute(mlir::dfops::kIndependentInnerRounds)))
    return;
  LLVMContext &context = function.getContext();
  MDNode *group = MDNode::getDistinct(context, {});
  for (Instruction &instruction : instructions(function))
    if (isa<LoadInst, StoreInst>(instruction))
      instruction.setMetadata(LLVMContext::MD_access_group, group);
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  for (Loop *loop :
       analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    if (!areAll && !loop->isInnermost())
      continue;
    SmallVector<MDNode *> properties = {MDNode::get(
        context,
        {MDString::get(context, "llvm.loop.parallel_accesses"), group})};
    // LLVM would unroll a loop over channels, and gather across the next one.
    if (unsigned rounds = evolution.getSmallConstantTripCount(loop);
        loop->isInnermost() && 8 <= rounds && rounds <= 128)
      properties.push_back(MDNode::get(
          context, MDString::get(context, "llvm.loop.unroll.disable")));
    loop->setLoopID(makePostTransformationMetadata(context, loop->getLoopID(),
                                                   {}, properties));
  }
}

static void optimize(Module &module, TargetMachine &machine) {
  module.setDataLayout(machine.createDataLayout());
  module.setTargetTriple(machine.getTargetTriple());

  PassInstrumentationCallbacks callbacks;
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = true;
  PassBuilder builder(&machine, tuning, std::nullopt, &callbacks);
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  // With glibc's vector maths, a loop that calls `exp` or `log` is vectorised
  // too.
  TargetLibraryInfoImpl library(machine.getTargetTriple(),
                                mlir::dfops::hasVectorMaths(machine)
                                    ? VectorLibrary::LIBMVEC
                                    : VectorLibrary::NoLibrary);
  functions.registerPass([&] { return TargetLibraryAnalysis(library); });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);

  // The fast instruction selector cannot handle memref descriptors, which fold.
  FunctionPassManager tidy;
  tidy.addPass(EarlyCSEPass());
  tidy.addPass(DCEPass());
  bool hasMatrices = any_of(module, [](Function &function) {
    return function.getName().starts_with("llvm.matrix.");
  });
  for (Function &function : module) {
    function.setDoesNotThrow();
    expandUnevenBitcasts(function);
    if (hasMatrices && !function.isDeclaration()) {
      LowerMatrixIntrinsicsPass(/*Minimal=*/true).run(function, functions);
      functions.clear(function, function.getName());
    }
    markRoundsIndependent(function, functions);
    if (function.hasOptNone() && !function.isDeclaration()) {
      tidy.run(function, functions);
      functions.clear(function, function.getName());
    }
  }

  OptNoneInstrumentation skipOptNone(/*DebugLogging=*/false);
  skipOptNone.registerCallbacks(callbacks);
  if (machine.getOptLevel() != CodeGenOptLevel::None)
    builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3)
        .run(module, modules);
  addBFloat16Helpers(module);
}

Error mlir::dfops::compile(Module &module, TargetMachine &machine,
                           raw_pwrite_stream &stream) {
  optimize(module, machine);
  legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, stream, nullptr,
                                  CodeGenFileType::ObjectFile))
    return createStringError("LLVM cannot write object files for this machine");
  passes.run(module);
  return Error::success();
}
