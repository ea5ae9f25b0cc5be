//===- Object.cpp - Object files ------------------------------------------===//

#include "DfOps/ExecutionEngine/Object.h"
#include "CodeGen.h"

#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace mlir;
using llvm::orc::JITTargetMachineBuilder;

static llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createMachineFor(StringRef cpu) {
  dfops::initializeHostTarget();
  if (cpu == "native") {
    llvm::Expected<JITTargetMachineBuilder> host =
        JITTargetMachineBuilder::detectHost();
    return host ? dfops::createMachine(*host) : host.takeError();
  }
  llvm::Triple triple(llvm::sys::getProcessTriple());
  JITTargetMachineBuilder builder(triple);
  auto generic = dfops::createMachine(builder);
  if (!generic || cpu == "generic")
    return generic;
  // LLVM would only warn of an unknown CPU, and abort on a 32-bit one.
  if (!(*generic)->getMCSubtargetInfo()->isCPUStringValid(cpu) ||
      (triple.isX86() &&
       llvm::X86::parseArchX86(cpu, /*Only64Bit=*/true) == llvm::X86::CK_None))
    return llvm::createStringError(
        "'" + cpu + "' is not a CPU of " + triple.getArchName() +
        "; use 'generic', 'native' or a name that 'llc -mcpu=help' lists");
  return dfops::createMachine(builder.setCPU(cpu.str()));
}

LogicalResult dfops::emitObject(ModuleOp lowered, StringRef prefix,
                                StringRef cpu,
                                llvm::raw_pwrite_stream &stream) {
  Location nowhere = UnknownLoc::get(lowered.getContext());
  auto machine = createMachineFor(cpu);
  if (!machine)
    return emitError(nowhere, llvm::toString(machine.takeError()));
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module = translate(lowered, context);
  if (!module)
    return failure();
  module->getNamedGlobal("dfops_module")->setName(prefix + "_module");
  if (llvm::Error error = compile(*module, **machine, stream))
    return emitError(nowhere, llvm::toString(std::move(error)));
  return success();
}

unsigned dfops::getVectorBits(StringRef cpu) {
  auto machine = llvm::expectedToOptional(createMachineFor(cpu));
  auto has = [&](StringRef feature) {
    return machine && (*machine)->getTargetTriple().isX86() &&
           (*machine)->getMCSubtargetInfo()->checkFeatures(feature);
  };
  return has("+avx512f") ? 512 : has("+avx") ? 256 : 128;
}
