//===- Compiler.cpp - Compiling programs from C ---------------------------===//

#include "dfops-c/Dialect.h"

#include "DelayFork.h"
#include "Flags.h"

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "DfOps/Driver/Compile.h"
#include "DfOps/Driver/DiagnosticPrinter.h"
#include "DfOps/Driver/Load.h"
#include "DfOps/InitAll.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::dfops;

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(DfOps, dfops, DfOpsDialect)

/// By step, and by the position of an argument or a result.
using PortNames = llvm::StringMap<std::map<int64_t, std::string>>;

struct DfOpsProgram {
  std::unique_ptr<Jit> jit;
  std::string diagnostics, modelFolder;
  PortNames feedNames, fetchNames;
};

static void recordPortNames(func::FuncOp step, DfOpsProgram &program) {
  for (unsigned i = 0; i < step.getNumArguments(); ++i)
    if (auto name = step.getArgAttrOfType<StringAttr>(i, kFeedAttr))
      program.feedNames[step.getName()][i] = name.str();
  for (unsigned i = 0; i < step.getNumResults(); ++i)
    if (auto name = step.getResultAttrOfType<StringAttr>(i, kFetchAttr))
      program.fetchNames[step.getName()][i] = name.str();
}

static const char *findPortName(const PortNames &names, const char *step,
                                int64_t position) {
  auto ports = step ? names.find(step) : names.end();
  if (ports == names.end())
    return nullptr;
  auto found = ports->second.find(position);
  return found == ports->second.end() ? nullptr : found->second.c_str();
}

namespace {
/// Emits diagnostics and returns null on failure.
using Loader = function_ref<OwningOpRef<ModuleOp>(
    const GraphImportOptions &, llvm::SourceMgr &, MLIRContext *)>;

DfOpsError *refuse(const Twine &message) {
  return dfopsErrorCreate(DFOPS_INVALID_ARGUMENT, "", message.str().c_str());
}

DfOpsError *compileIn(MLIRContext &context, bool isShared, Loader load,
                      ArrayRef<const char *> given, DfOpsProgram *&result) {
  Flags flags;
  flags.compile.usesCache = !isShared;
  for (StringRef flag : given)
    if (!flags.parse(flag))
      return refuse("'" + flag + "' is not a flag of the compiler");
  DialectRegistry registry;
  registerDialects(registry);
  context.appendDialectRegistry(registry);

  auto program = std::make_unique<DfOpsProgram>();
  llvm::raw_string_ostream stream(program->diagnostics);
  llvm::SourceMgr sources;
  DiagnosticPrinter printer(sources, &context, stream);
  if (OwningOpRef<ModuleOp> module = load(flags.import, sources, &context)) {
    for (auto function : module->getOps<func::FuncOp>())
      recordPortNames(function, *program);
    program->modelFolder = getModelFolder(*module);
    program->jit = compileProgram(*module, flags.compile);
  }
  if (!program->jit)
    return refuse(StringRef(program->diagnostics).rtrim());
  result = program.release();
  return nullptr;
}

/// In a context of its own, unless `shared` is one.
DfOpsError *compile(MLIRContext *shared, Loader load, int64_t numFlags,
                    const char *const *flags, DfOpsProgram **program) {
  if (!program || numFlags < 0 || (numFlags > 0 && !flags))
    return refuse("the flags or the place for the program are missing");
  DfOpsError *error = nullptr;
  runOnLargeStack([&] {
    DelayFork whileCompiling;
    try {
      MLIRContext own(MLIRContext::Threading::DISABLED);
      own.printOpOnDiagnostic(false);
      error = compileIn(shared ? *shared : own, shared, load,
                        {flags, size_t(numFlags)}, *program);
    } catch (const std::bad_alloc &) {
      error = dfopsErrorCreate(DFOPS_RESOURCE_EXHAUSTED, "", "out of memory");
    }
  });
  return error;
}

DfOpsError *compile(function_ref<llvm::Expected<Source>()> read,
                    int64_t numFlags, const char *const *flags,
                    DfOpsProgram **program) {
  auto load = [&](const GraphImportOptions &options, llvm::SourceMgr &sources,
                  MLIRContext *context) {
    llvm::Expected<Source> source = read();
    if (source)
      return parseProgram(std::move(*source), options, sources, context);
    emitError(UnknownLoc::get(context), llvm::toString(source.takeError()));
    return OwningOpRef<ModuleOp>();
  };
  return compile(nullptr, load, numFlags, flags, program);
}
} // namespace

void dfopsRegisterAll(MlirDialectRegistry registry) {
  registerAll(*unwrap(registry));
}

DfOpsError *dfopsCompileFile(const char *path, int64_t numFlags,
                             const char *const *flags, DfOpsProgram **program) {
  if (!path)
    return refuse("the path is null");
  auto read = [&] {
    AllowFork whilePipeIsEmpty;
    return readSource(path);
  };
  return compile(read, numFlags, flags, program);
}

DfOpsError *dfopsCompileSource(const char *name, DfOpsString source,
                               int64_t numFlags, const char *const *flags,
                               DfOpsProgram **program) {
  if (!name || source.size < 0 || (source.size > 0 && !source.data))
    return refuse("the source or its name is missing");
  auto read = [&]() -> llvm::Expected<Source> {
    // The parser needs a null character at the end.
    Source copy = llvm::MemoryBuffer::getMemBufferCopy(
        {source.data, size_t(source.size)}, name);
    if (!copy)
      throw std::bad_alloc();
    return prepareSource(std::move(copy));
  };
  return compile(read, numFlags, flags, program);
}

DfOpsError *dfopsCompileModule(MlirModule module, int64_t numFlags,
                               const char *const *flags,
                               DfOpsProgram **program) {
  if (mlirModuleIsNull(module))
    return refuse("the module is null");
  auto copy = [&](const GraphImportOptions &, llvm::SourceMgr &,
                  MLIRContext *) {
    return OwningOpRef<ModuleOp>(
        succeeded(verify(unwrap(module))) ? unwrap(module).clone() : nullptr);
  };
  return compile(unwrap(module).getContext(), copy, numFlags, flags, program);
}

void dfopsProgramDestroy(DfOpsProgram *program) {
  DelayFork whileUnloading;
  delete program;
}

const DfOpsModule *dfopsProgramModule(const DfOpsProgram *program) {
  return program ? &program->jit->getModule() : nullptr;
}

const char *dfopsProgramWarnings(const DfOpsProgram *program) {
  return program ? program->diagnostics.c_str() : "";
}

const char *dfopsProgramFeedName(const DfOpsProgram *program, const char *step,
                                 int64_t argument) {
  return program ? findPortName(program->feedNames, step, argument) : nullptr;
}

const char *dfopsProgramFetchName(const DfOpsProgram *program, const char *step,
                                  int64_t result) {
  return program ? findPortName(program->fetchNames, step, result) : nullptr;
}

const char *dfopsProgramModelFolder(const DfOpsProgram *program) {
  return program && !program->modelFolder.empty() ? program->modelFolder.c_str()
                                                  : nullptr;
}
