//===- HostCode.cpp - Generating code for this machine, on all cores ------===//

#include "DfOps/ExecutionEngine/Jit.h"

#include "CodeGen.h"
#include "Parts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Threading.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

#include <map>
#include <pthread.h>

using namespace llvm;
using namespace mlir::dfops;

/// LLVM recurses on nested loops, as MLIR does.
static constexpr size_t kStackBytes = size_t(64) << 20;

/// LLVM's thread pool ends the process if it cannot start a thread.
static void runOnAllCores(size_t count, function_ref<void(size_t)> body) {
  std::atomic<size_t> next = 0;
  std::vector<std::exception_ptr> failures(count);
  auto work = [&] {
    for (size_t i; (i = next++) < count;) {
      try {
        body(i);
      } catch (...) {
        failures[i] = std::current_exception();
      }
    }
  };
  auto main = [](void *argument) -> void * {
    (*static_cast<decltype(work) *>(argument))();
    return nullptr;
  };
  size_t wanted =
      std::min<size_t>(count, hardware_concurrency().compute_thread_count());
  std::vector<pthread_t> helpers(wanted - 1);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  size_t started = 0;
  while (started < helpers.size() &&
         pthread_create(&helpers[started], &attributes, main, &work) == 0)
    ++started;
  helpers.resize(started);
  pthread_attr_destroy(&attributes);
  work();
  for (pthread_t thread : helpers)
    pthread_join(thread, nullptr);
  for (const std::exception_ptr &failure : failures)
    if (failure)
      std::rethrow_exception(failure);
}

/// A JIT runs the constructors of an object file only with a runtime of its
/// own.
static void defineConstructor(Module &module) {
  std::multimap<unsigned, Function *> byPriority;
  for (auto entry : orc::getConstructors(module))
    if (entry.Func)
      byPriority.emplace(entry.Priority, entry.Func);
  for (StringRef name : {"llvm.global_ctors", "llvm.global_dtors"})
    if (GlobalVariable *list = module.getNamedGlobal(name))
      list->eraseFromParent();
  if (byPriority.empty())
    return;
  IRBuilder<> builder(module.getContext());
  auto *all =
      Function::Create(FunctionType::get(builder.getVoidTy(), false),
                       GlobalValue::ExternalLinkage, kConstructorName, module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", all));
  for (Function *constructor : make_second_range(byPriority))
    builder.CreateCall(constructor);
  builder.CreateRetVoid();
}

static Error generate(Module &module, bool isCold, std::string &object) {
  Expected<orc::JITTargetMachineBuilder> host =
      orc::JITTargetMachineBuilder::detectHost();
  if (!host)
    return host.takeError();
  if (isCold)
    host->setCodeGenOptLevel(CodeGenOptLevel::None);
  Expected<std::unique_ptr<TargetMachine>> machine = createMachine(*host);
  if (!machine)
    return machine.takeError();
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  Error error = compile(module, **machine, stream);
  object = bytes.str();
  return error;
}

mlir::FailureOr<HostCode> mlir::dfops::generateHostCode(ModuleOp lowered) {
  initializeHostTarget();
  auto context = std::make_unique<LLVMContext>();
  std::unique_ptr<Module> module = translate(lowered, *context);
  if (!module)
    return failure();
  defineConstructor(*module);
  Parts parts(*module);
  HostCode code(parts.size());
  std::vector<std::string> problems(parts.size());
  auto generatePart = [&](size_t part) -> Error {
    if (parts.size() == 1)
      return generate(*module, /*isCold=*/false, code.front());
    if (part == 0) {
      module.reset();
      context.reset();
    }
    LLVMContext own;
    Expected<std::unique_ptr<Module>> loaded = parts.load(part, own);
    return loaded ? generate(**loaded, parts.isCold(part), code[part])
                  : loaded.takeError();
  };
  runOnAllCores(parts.size(), [&](size_t part) {
    problems[part] = toString(generatePart(part));
  });
  for (const std::string &problem : problems)
    if (!problem.empty())
      return emitError(lowered.getLoc()) << "cannot generate code: " << problem;
  return code;
}

std::string mlir::dfops::describeHostCpu() {
  std::vector<std::string> words;
  for (const auto &feature : sys::getHostCPUFeatures())
    if (feature.getValue())
      words.emplace_back(feature.getKey());
  llvm::sort(words);
  return (sys::getHostCPUName() + " " + join(words, " ")).str();
}
