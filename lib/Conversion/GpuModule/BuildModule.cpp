//===- BuildModule.cpp - Kernels move to a gpu.module ---------------------===//

#include "../Support/Foreign.h"
#include "../Support/GpuKernels.h"
#include "../Support/ModuleInfo.h"
#include "../Support/PassDetail.h"
#include "Library.h"
#include "NVVM.h"

#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_BUILDGPUMODULEPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// Of eight bytes each, after the first two, in the 4 KB that every driver
/// allows.
static constexpr size_t kMostParameters = 510;

static bool canFail(func::FuncOp body) {
  return llvm::any_of(body.getOps<func::ReturnOp>(), [](func::ReturnOp end) {
    return !matchPattern(end.getOperand(0), m_Zero());
  });
}

static bool cooperates(func::FuncOp body) {
  return llvm::any_of(body.getOps<func::CallOp>(), [](func::CallOp call) {
    return call.getCallee() == DFOPS_RUNTIME(dfopsDeviceSwap32).name ||
           call.getCallee() == DFOPS_RUNTIME(dfopsDeviceSwap64).name;
  });
}

static void warnOfLargeFrame(func::FuncOp body) {
  constexpr int64_t kMostFrameBytes = 4096;
  int64_t bytes = 0;
  for (auto buffer : body.getOps<memref::AllocaOp>())
    if (MemRefType type = buffer.getType(); type.hasStaticShape())
      bytes += type.getNumElements() *
               getLayoutBytes(type.getElementType()).value_or(1);
  if (bytes > kMostFrameBytes)
    emitWarning(body.getLoc())
        << "each thread of this kernel needs " << bytes
        << " bytes of stack for its tensors, which a GPU reserves for every "
           "thread that it can hold; keep them within "
        << kMostFrameBytes << ", or make them outside the kernel";
}

/// The kernel proper: it gives each thread its index and a task.
static void createEntry(func::FuncOp body, StringRef name,
                        gpu::GPUModuleOp target) {
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(body.getLoc(), target.getBody());
  Type pointer = builder.getType<LLVM::LLVMPointerType>(),
       word = builder.getI64Type();
  SmallVector<Type> types = {word, pointer};
  llvm::append_range(types, body.getArgumentTypes().drop_front(2));
  auto entry =
      gpu::GPUFuncOp::create(builder, name, builder.getFunctionType(types, {}));
  entry->setAttr(gpu::GPUDialect::getKernelFuncAttrName(),
                 builder.getUnitAttr());
  builder.setInsertionPointToStart(&entry.front());
  Value task = LLVM::AllocaOp::create(
      builder, pointer, word,
      arith::ConstantIntOp::create(builder, kDeviceTaskWords, 64));
  Value block = gpu::BlockIdOp::create(builder, gpu::Dimension::x);
  Value first = arith::MulIOp::create(
      builder, block, gpu::BlockDimOp::create(builder, gpu::Dimension::x));
  Value index = arith::AddIOp::create(
      builder, first, gpu::ThreadIdOp::create(builder, gpu::Dimension::x));
  Value number = arith::IndexCastOp::create(builder, word, index);
  Value isWanted = arith::CmpIOp::create(builder, arith::CmpIPredicate::slt,
                                         number, entry.getArgument(0));

  Block *run = entry.addBlock(), *exit = entry.addBlock();
  cf::CondBranchOp::create(builder, isWanted, run, exit);
  builder.setInsertionPointToStart(run);
  SmallVector<Value> arguments = {
      task, body.getArgumentTypes()[1].isIndex() ? index : number};
  llvm::append_range(arguments, entry.getArguments().drop_front(2));
  func::CallOp::create(builder, "begin", TypeRange(),
                       ValueRange{task, entry.getArgument(1)});
  Value status = func::CallOp::create(builder, body, arguments).getResult(0);
  func::CallOp::create(builder, "end", TypeRange(), ValueRange{task, status});
  cf::BranchOp::create(builder, exit);
  builder.setInsertionPointToStart(exit);
  gpu::ReturnOp::create(builder);
}

namespace {
/// Collects the device code in a module of its own.
class Collector {
public:
  explicit Collector(ModuleOp host) : host(host), hostSymbols(host) {
    std::string text = getDeviceLibrary();
    for (int64_t key :
         cast<DenseI64ArrayAttr>(host->removeAttr(kStorageKeysAttr))
             .asArrayRef())
      text += getStorageKernel(
          key,
          kernels.emplace_back("storage" + std::to_string(key), key).first);
    device =
        parseSourceString<ModuleOp>(text, host.getContext(), "<device library>")
            .release();
    host.push_back(device);
  }

  LogicalResult collect() {
    SymbolTable symbols(device);
    SmallVector<rt::BodyOp> launched;
    host.walk([&](rt::CallOp call) {
      if (rt::BodyOp body = getLaunchedBody(call))
        launched.push_back(body);
    });
    for (rt::BodyOp body : launched) {
      auto function = hostSymbols.lookup<func::FuncOp>(body.getFunction());
      if (function->getAttrOfType<StringAttr>(kKernelAttr).size() >
          kMostParameters)
        return emitError(
            function.getLoc(),
            "a GPU kernel cannot use so many tensors and values from outside");
      warnOfLargeFrame(function);
      function->moveBefore(device.getBody(), device.getBody()->end());
      // PTX allows no dot in a name.
      function.setName(
          kernels.emplace_back("body" + std::to_string(kernels.size()), 0)
              .first);
      if (function
              .walk(
                  [&](Operation *op) { return WalkResult(adapt(op, symbols)); })
              .wasInterrupted())
        return failure();
      body.replaceAllUsesWith(
          RuntimeBuilder(body).constant(std::ssize(kernels) - 1));
      body.erase();
    }
    // The rest are launched only from code that cannot run.
    for (auto function :
         llvm::make_early_inc_range(host.getOps<func::FuncOp>()))
      if (isKernel(function))
        function.erase();
    return success();
  }

  ModuleOp getDeviceCode() const { return device; }

  /// Replaces the device code with a `gpu.module`, and describes its kernels.
  gpu::GPUModuleOp finish() {
    ImplicitLocOpBuilder builder(host.getLoc(), device);
    auto target = gpu::GPUModuleOp::create(builder, "dfops_kernels");
    target.getBody()->getOperations().splice(target.getBody()->end(),
                                             device.getBody()->getOperations());
    device.erase();
    SymbolTable symbols(target);
    SmallVector<Attribute> descriptions;
    for (auto &[bodyName, key] : kernels) {
      auto body = symbols.lookup<func::FuncOp>(bodyName);
      std::string name = "dfops_kernel" + std::to_string(descriptions.size());
      createEntry(body, name, target);
      descriptions.push_back(builder.getArrayAttr(
          {builder.getStringAttr(name), body->removeAttr(kKernelAttr),
           builder.getI64IntegerAttr(canFail(body)),
           builder.getI64IntegerAttr(cooperates(body)),
           builder.getI64IntegerAttr(key)}));
    }
    host->setAttr(kKernelsAttr, builder.getArrayAttr(descriptions));
    host->setAttr(kKernelTextsAttr, builder.getStringAttr(texts));
    return target;
  }

private:
  static LogicalResult refuse(Operation *op) {
    return emitError(
        op->getLoc(),
        "a GPU kernel cannot make this tensor; those that it makes must be "
        "small, of static shape, and not passed through a branch or loop");
  }

  /// Makes the op independent of the host's module and runtime.
  LogicalResult adapt(Operation *op, SymbolTable &symbols) {
    RuntimeBuilder builder(op);
    if (auto text = dyn_cast<rt::TextOp>(op)) {
      text.replaceAllUsesWith(
          LLVM::IntToPtrOp::create(builder, text.getType(),
                                   builder.constant(std::ssize(texts)))
              .getResult());
      texts.append(text.getText()).push_back('\0');
      op->erase();
    } else if (auto global = dyn_cast<memref::GetGlobalOp>(op)) {
      Operation *&copy = constants[global.getNameAttr()];
      if (!copy) {
        copy = hostSymbols.lookup(global.getName())->clone();
        SymbolTable::setSymbolName(copy, "constant");
        symbols.insert(copy);
      }
      global.setName(SymbolTable::getSymbolName(copy));
    } else if (auto call = dyn_cast<rt::CallOp>(op)) {
      return adaptCall(call, symbols.lookup<func::FuncOp>(call.getCallee()));
    } else if (isa<rt::RtDialect>(op->getDialect())) {
      return refuse(op);
    }
    return success();
  }

  static LogicalResult adaptCall(rt::CallOp call, func::FuncOp callee) {
    if (!callee)
      return refuse(call);
    RuntimeBuilder builder(call);
    auto arguments =
        llvm::map_to_vector(call.getArguments(), [&](Value argument) -> Value {
          bool isNarrow = argument.getType().isInteger() &&
                          !argument.getType().isInteger(64);
          return isNarrow ? arith::ExtSIOp::create(
                                builder, builder.getI64Type(), argument)
                          : argument;
        });
    for (Value saved : call.getOutputs()) {
      RuntimeBuilder entry(
          &call->getParentOfType<func::FuncOp>().front().front());
      arguments.push_back(LLVM::AllocaOp::create(
          entry, entry.getPointerType(), entry.getI64Type(),
          entry.constant(kDeviceTaskWords)));
      saved.replaceAllUsesWith(arguments.back());
    }
    auto replacement = func::CallOp::create(builder, callee, arguments);
    if (call.getReturned())
      call.getReturned().replaceAllUsesWith(replacement.getResult(0));
    call.erase();
    return success();
  }

  ModuleOp host, device;
  SymbolTable hostSymbols;
  /// The names of their bodies, and their storage keys.
  std::vector<std::pair<std::string, int64_t>> kernels;
  DenseMap<Attribute, Operation *> constants;
  std::string texts;
};

struct BuildGpuModulePass
    : dfops::impl::BuildGpuModulePassBase<BuildGpuModulePass> {
  void runOnOperation() override {
    if (!getOperation()->hasAttr(kStorageKeysAttr))
      return markAllAnalysesPreserved();
    Collector collector(getOperation());
    OpPassManager toBranches(ModuleOp::getOperationName());
    toBranches.addPass(createConvertMathToFuncs());
    toBranches.addPass(createSCFToControlFlowPass());
    if (failed(collector.collect()) ||
        failed(runPipeline(toBranches, collector.getDeviceCode())))
      return signalPassFailure();
    gpu::GPUModuleOp kernels = collector.finish();
    OpPassManager tidy(gpu::GPUModuleOp::getOperationName());
    tidy.addPass(createSymbolDCEPass());
    if (failed(runPipeline(tidy, kernels)) || failed(convertToNVVM(kernels)))
      signalPassFailure();
  }
};
} // namespace
