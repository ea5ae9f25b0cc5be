//===- Jit.cpp - Compiling a program for this process ---------------------===//
//
// Plain LLJIT: `mlir::ExecutionEngine` adds wrappers that double compile time.
//
//===----------------------------------------------------------------------===//

#include "DfOps/ExecutionEngine/Jit.h"

#include "Optimize.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace mlir::dfops;
namespace orc = llvm::orc;

/// Rounds to bfloat16 for LLVM, which calls a helper that libgcc has only since
/// version 13. The result travels in the low bits of a floating-point register.
template <typename Float>
static float truncateToBFloat16(Float value) {
  APFloat number(value);
  bool losesInfo = false;
  number.convert(APFloat::BFloat(), APFloat::rmNearestTiesToEven, &losesInfo);
  return llvm::bit_cast<float>(
      uint32_t(number.bitcastToAPInt().getZExtValue()));
}

static llvm::Error defineHelpers(orc::LLJIT &engine) {
  if (hasVectorMaths(engine.getTargetTriple())) {
    llvm::Expected<orc::JITDylib &> maths =
        engine.loadPlatformDynamicLibrary("libmvec.so.1");
    if (!maths)
      return maths.takeError();
    engine.getMainJITDylib().addToLinkOrder(*maths);
  }
  return engine.getMainJITDylib().define(orc::absoluteSymbols({
      {engine.mangleAndIntern("__truncsfbf2"),
       orc::ExecutorSymbolDef::fromPtr(&truncateToBFloat16<float>)},
      {engine.mangleAndIntern("__truncdfbf2"),
       orc::ExecutorSymbolDef::fromPtr(&truncateToBFloat16<double>)},
  }));
}

static llvm::Expected<std::unique_ptr<orc::LLJIT>>
compile(std::unique_ptr<llvm::Module> module,
        std::unique_ptr<llvm::LLVMContext> context) {
  orc::ThreadSafeModule owner(std::move(module), std::move(context));
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::Expected<orc::JITTargetMachineBuilder> host =
      orc::JITTargetMachineBuilder::detectHost();
  if (!host)
    return host.takeError();
  host->setRelocationModel(llvm::Reloc::PIC_)
      .setCodeModel(llvm::CodeModel::Small);
  auto machine = host->createTargetMachine();
  if (!machine)
    return machine.takeError();

  owner.withModuleDo([&](llvm::Module &code) { optimize(code, **machine); });

  // The runtime and libm are found among the symbols of the process.
  auto engine =
      orc::LLJITBuilder().setJITTargetMachineBuilder(std::move(*host)).create();
  if (!engine)
    return engine.takeError();
  if (llvm::Error error = llvm::joinErrors(
          defineHelpers(**engine), (*engine)->addIRModule(std::move(owner))))
    return error;
  return engine;
}

Jit::Jit(std::unique_ptr<orc::LLJIT> engine, const DfOpsModule *module)
    : engine(std::move(engine)), module(module) {}
Jit::~Jit() = default;

std::unique_ptr<Jit> Jit::create(ModuleOp lowered) {
  auto context = std::make_unique<llvm::LLVMContext>();
  context->setDiscardValueNames(true);
  std::unique_ptr<llvm::Module> module = translateModuleToLLVMIR(
      lowered, *context, "dfops", /*disableVerification=*/true);
  if (!module)
    return nullptr;
  auto engine = compile(std::move(module), std::move(context));
  llvm::Expected<orc::ExecutorAddr> address =
      engine ? (*engine)->lookup("dfops_module") : engine.takeError();
  if (!address) {
    emitError(lowered.getLoc())
        << "cannot generate code: " << llvm::toString(address.takeError());
    return nullptr;
  }
  return std::unique_ptr<Jit>(
      new Jit(std::move(*engine), address->toPtr<const DfOpsModule *>()));
}

const DfOpsFunction *Jit::lookup(StringRef name) const {
  for (const DfOpsFunction &function :
       ArrayRef(module->functions, module->numFunctions))
    if (name == function.name)
      return &function;
  return nullptr;
}
