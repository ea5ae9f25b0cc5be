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

static llvm::Error loadLibrary(orc::LLJIT &engine, const char *path) {
  llvm::Expected<orc::JITDylib &> library =
      engine.loadPlatformDynamicLibrary(path);
  if (library)
    engine.getMainJITDylib().addToLinkOrder(*library);
  return library.takeError();
}

/// By its address, since a host may have loaded it without publishing its
/// symbols.
static llvm::Error loadRuntime(orc::LLJIT &engine) {
  Dl_info library;
  dladdr(reinterpret_cast<void *>(&dfopsSessionCreate), &library);
  return loadLibrary(engine, library.dli_fname);
}

/// The first function or global that the code uses and nothing defines.
static std::string findMissingSymbol(orc::LLJIT &engine, llvm::Module &code) {
  orc::JITDylibSearchOrder order = engine.getMainJITDylib().withLinkOrderDo(
      [](const orc::JITDylibSearchOrder &all) { return all; });
  for (llvm::GlobalObject &symbol : code.global_objects())
    if (symbol.isDeclaration() && !symbol.use_empty() &&
        !symbol.hasExternalWeakLinkage() &&
        !symbol.getName().starts_with("llvm.") &&
        llvm::errorToBool(
            engine.getExecutionSession()
                .lookup(order, engine.mangleAndIntern(symbol.getName()))
                .takeError()))
      return symbol.getName().str();
  return "";
}

static void reportMissingSymbol(ModuleOp lowered, StringRef name) {
  auto uses = SymbolTable::getSymbolUses(
      StringAttr::get(lowered.getContext(), name), lowered);
  bool hasUse = uses && !uses->empty();
  emitError(hasUse ? uses->begin()->getUser()->getLoc() : lowered.getLoc())
      << "cannot find '" << name << "' in this process; name its library with "
      << "--shared-libs";
}

static llvm::Expected<std::unique_ptr<orc::LLJIT>>
compile(std::unique_ptr<llvm::Module> module,
        std::unique_ptr<llvm::LLVMContext> context,
        ArrayRef<std::string> sharedLibraries, std::string &missing) {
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
  std::vector<std::string> libraries = sharedLibraries;
  if (hasVectorMaths(**machine))
    libraries.emplace_back("libmvec.so.1");
  for (const std::string &path : libraries)
    if (llvm::Error error = loadLibrary(**engine, path.c_str()))
      return error;
  if (llvm::Error error = loadRuntime(**engine))
    return error;
  owner.withModuleDo(
      [&](llvm::Module &code) { missing = findMissingSymbol(**engine, code); });
  if (llvm::Error error = (*engine)->addIRModule(std::move(owner)))
    return error;
  return engine;
}

Jit::Jit(std::unique_ptr<orc::LLJIT> engine, const DfOpsModule *module)
    : engine(std::move(engine)), module(module) {}
Jit::~Jit() = default;

std::unique_ptr<Jit> Jit::create(ModuleOp lowered,
                                 ArrayRef<std::string> sharedLibraries) {
  auto context = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> module = translate(lowered, *context);
  if (!module)
    return nullptr;
  bool hasConstructors = module->getNamedGlobal("llvm.global_ctors");
  std::string missing;
  auto engine =
      compile(std::move(module), std::move(context), sharedLibraries, missing);
  if (engine && !missing.empty()) {
    reportMissingSymbol(lowered, missing);
    return nullptr;
  }
  if (engine && hasConstructors)
    if (llvm::Error error = (*engine)->initialize((*engine)->getMainJITDylib()))
      engine = std::move(error);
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
