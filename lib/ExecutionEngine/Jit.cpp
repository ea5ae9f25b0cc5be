//===- Jit.cpp - Loading compiled code into this process ------------------===//
//
// Plain LLJIT: `mlir::ExecutionEngine` adds wrappers that double compile time.
//
//===----------------------------------------------------------------------===//

#include "DfOps/ExecutionEngine/Jit.h"

#include "CodeGen.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Object/ObjectFile.h"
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
static llvm::Expected<std::string> findMissingSymbol(orc::LLJIT &engine,
                                                     const HostCode &code) {
  using llvm::object::SymbolRef;
  llvm::StringSet<> defined = {"_GLOBAL_OFFSET_TABLE_"};
  SetVector<StringRef> used;
  for (const std::string &bytes : code) {
    auto object = llvm::object::ObjectFile::createObjectFile({bytes, ""});
    if (!object)
      return object.takeError();
    for (SymbolRef symbol : (*object)->symbols()) {
      uint32_t flags = llvm::cantFail(symbol.getFlags());
      StringRef name = llvm::cantFail(symbol.getName());
      if (!(flags & SymbolRef::SF_Undefined))
        defined.insert(name);
      else if (!(flags & SymbolRef::SF_Weak))
        used.insert(name);
    }
  }
  orc::JITDylibSearchOrder order = engine.getMainJITDylib().withLinkOrderDo(
      [](const orc::JITDylibSearchOrder &all) { return all; });
  for (StringRef name : used)
    if (!defined.contains(name) &&
        llvm::errorToBool(
            engine.getExecutionSession()
                .lookup(order, engine.getExecutionSession().intern(name))
                .takeError()))
      return name.str();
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
createEngine(ArrayRef<std::string> sharedLibraries) {
  initializeHostTarget();
  llvm::Expected<orc::JITTargetMachineBuilder> host =
      orc::JITTargetMachineBuilder::detectHost();
  if (!host)
    return host.takeError();
  auto machine = createMachine(*host);
  if (!machine)
    return machine.takeError();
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
  return engine;
}

static llvm::Expected<const DfOpsModule *> link(orc::LLJIT &engine,
                                                const HostCode &code) {
  for (const std::string &object : code)
    if (llvm::Error error = engine.addObjectFile(
            llvm::MemoryBuffer::getMemBufferCopy(object, "dfops")))
      return error;
  llvm::Expected<orc::ExecutorAddr> module = engine.lookup("dfops_module");
  if (!module)
    return module.takeError();
  if (auto constructor =
          llvm::expectedToOptional(engine.lookup(kConstructorName)))
    constructor->toPtr<void()>()();
  return module->toPtr<const DfOpsModule *>();
}

Jit::Jit(std::unique_ptr<orc::LLJIT> engine, const DfOpsModule *module)
    : engine(std::move(engine)), module(module) {}
Jit::~Jit() = default;

std::unique_ptr<Jit> Jit::create(ModuleOp lowered,
                                 ArrayRef<std::string> sharedLibraries) {
  FailureOr<HostCode> code = generateHostCode(lowered);
  return succeeded(code) ? load(*code, lowered, sharedLibraries) : nullptr;
}

std::unique_ptr<Jit> Jit::load(const HostCode &code, ModuleOp source,
                               ArrayRef<std::string> sharedLibraries) {
  auto engine = createEngine(sharedLibraries);
  llvm::Expected<std::string> missing =
      engine ? findMissingSymbol(**engine, code) : engine.takeError();
  if (missing && !missing->empty()) {
    reportMissingSymbol(source, *missing);
    return nullptr;
  }
  llvm::Expected<const DfOpsModule *> module =
      missing ? link(**engine, code) : missing.takeError();
  if (!module) {
    emitError(source.getLoc())
        << "cannot generate code: " << llvm::toString(module.takeError());
    return nullptr;
  }
  return std::unique_ptr<Jit>(new Jit(std::move(*engine), *module));
}
