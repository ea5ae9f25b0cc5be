//===- Jit.cpp - Compiling a program for this process ---------------------===//
//
// Plain LLJIT: `mlir::ExecutionEngine` adds wrappers that double compile time.
//
//===----------------------------------------------------------------------===//

#include "DfOps/ExecutionEngine/Jit.h"

#include "CodeGen.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <dlfcn.h>

using namespace mlir;
using namespace mlir::dfops;
namespace orc = llvm::orc;

static llvm::Error loadVectorMaths(orc::LLJIT &engine) {
  llvm::Expected<orc::JITDylib &> maths =
      engine.loadPlatformDynamicLibrary("libmvec.so.1");
  if (maths)
    engine.getMainJITDylib().addToLinkOrder(*maths);
  return maths.takeError();
}

/// By its address, since a host may have loaded it without publishing its
/// symbols.
static llvm::Error loadRuntime(orc::LLJIT &engine) {
  Dl_info library;
  dladdr(reinterpret_cast<void *>(&dfopsSessionCreate), &library);
  llvm::Expected<orc::JITDylib &> runtime =
      engine.loadPlatformDynamicLibrary(library.dli_fname);
  if (runtime)
    engine.getMainJITDylib().addToLinkOrder(*runtime);
  return runtime.takeError();
}

static llvm::Expected<std::unique_ptr<orc::LLJIT>>
compile(std::unique_ptr<llvm::Module> module,
        std::unique_ptr<llvm::LLVMContext> context) {
  orc::ThreadSafeModule owner(std::move(module), std::move(context));
  initializeHostTarget();
  llvm::Expected<orc::JITTargetMachineBuilder> host =
      orc::JITTargetMachineBuilder::detectHost();
  if (!host)
    return host.takeError();
  auto machine = createMachine(*host);
  if (!machine)
    return machine.takeError();

  owner.withModuleDo([&](llvm::Module &code) { optimize(code, **machine); });

  // libm is found among the symbols of the process.
  auto engine =
      orc::LLJITBuilder().setJITTargetMachineBuilder(std::move(*host)).create();
  if (!engine)
    return engine.takeError();
  if (hasVectorMaths(**machine))
    if (llvm::Error error = loadVectorMaths(**engine))
      return error;
  if (llvm::Error error = llvm::joinErrors(
          loadRuntime(**engine), (*engine)->addIRModule(std::move(owner))))
    return error;
  return engine;
}

Jit::Jit(std::unique_ptr<orc::LLJIT> engine, const DfOpsModule *module)
    : engine(std::move(engine)), module(module) {}
Jit::~Jit() = default;

std::unique_ptr<Jit> Jit::create(ModuleOp lowered) {
  auto context = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> module = translate(lowered, *context);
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
