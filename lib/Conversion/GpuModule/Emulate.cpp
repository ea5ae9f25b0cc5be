//===- Emulate.cpp - Converted kernels as host code -----------------------===//

#include "NVVM.h"

#include "../Support/GpuKernels.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

using Callees = llvm::MapVector<StringRef, LLVM::LLVMFunctionType>;

/// What the op gives on a CPU thread; null if it has no result, and nothing if
/// it runs as it is. For a counter, each thread is a warp of its own.
static std::optional<Value> emulate(Operation *op, Callees &callees) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Type i32 = builder.getI32Type();
  auto constant = [&](int32_t value) -> Value {
    return LLVM::ConstantOp::create(builder, i32, value);
  };
  auto call = [&](StringRef name, Type result, ValueRange arguments = {}) {
    callees[name] = LLVM::LLVMFunctionType::get(
        result, llvm::to_vector(arguments.getTypes()));
    return LLVM::CallOp::create(builder, callees[name], name, arguments)
        .getResult();
  };
  auto loadId = [&](size_t offset) -> Value {
    Value ids = op->getParentOfType<LLVM::LLVMFuncOp>().getArgument(0);
    return LLVM::LoadOp::create(
        builder, i32,
        LLVM::GEPOp::create(builder, ids.getType(), builder.getI8Type(), ids,
                            ArrayRef<LLVM::GEPArg>{int32_t(offset)}));
  };
  return TypeSwitch<Operation *, std::optional<Value>>(op)
      .Case([&](NVVM::ThreadIdXOp) {
        // Only an entry has the numbers as its argument.
        if (op->getParentOfType<LLVM::LLVMFuncOp>().getName().ends_with(
                DFOPS_RUNTIME(dfopsDeviceSpreadWarps).name))
          return call(DFOPS_RUNTIME(dfopsEmulateThread).name, i32);
        return loadId(offsetof(DfOpsThreadIds, thread));
      })
      .Case([&](NVVM::BlockIdXOp) {
        return loadId(offsetof(DfOpsThreadIds, block));
      })
      .Case([&](NVVM::BlockDimXOp) {
        return loadId(offsetof(DfOpsThreadIds, blockSize));
      })
      .Case([&](NVVM::LaneMaskLtOp) { return constant(0); })
      // The only intrinsic that is called by name gives the active lanes.
      .Case<NVVM::MatchSyncOp, LLVM::CallIntrinsicOp>(
          [&](Operation *) { return constant(1); })
      .Case([&](NVVM::ShflOp shuffle) -> Value {
        if (shuffle.getKind() != NVVM::ShflKind::bfly)
          return shuffle.getVal();
        return call(DFOPS_RUNTIME(dfopsEmulateSwap).name, i32,
                    {shuffle.getVal(), shuffle.getOffset()});
      })
      .Case([](NVVM::SyncWarpOp) { return Value(); })
      .Case([&](NVVM::Barrier0Op) {
        return call(DFOPS_RUNTIME(dfopsEmulateBarrier).name,
                    builder.getType<LLVM::LLVMVoidType>());
      })
      .Case([&](LLVM::AddressOfOp address) -> std::optional<Value> {
        if (address.getType().getAddressSpace() == 0)
          return std::nullopt;
        return LLVM::AddrSpaceCastOp::create(
            builder, address.getType(),
            call(DFOPS_RUNTIME(dfopsEmulateShared).name,
                 builder.getType<LLVM::LLVMPointerType>()));
      })
      .Case([&](NVVM::NanosleepOp) {
        call("sched_yield", i32);
        return Value();
      })
      .Default(std::nullopt);
}

/// libdevice has the functions of libm, and less exact twins of some.
static std::string getHostName(StringRef name) {
  if (!name.consume_front(kLibdevicePrefix))
    return (kEmulatedPrefix + name).str();
  name.consume_front("fast_");
  return name.str();
}

void dfops::emulateKernels(gpu::GPUModuleOp kernels, ModuleOp host) {
  MLIRContext *context = host.getContext();
  DenseMap<Attribute, FlatSymbolRefAttr> renamed;
  DenseSet<StringAttr> declared;
  for (Operation &op : llvm::make_early_inc_range(*kernels.getBody())) {
    StringAttr old = SymbolTable::getSymbolName(&op);
    auto symbol = StringAttr::get(context, getHostName(old));
    renamed[old] = FlatSymbolRefAttr::get(symbol);
    if (!declared.insert(symbol).second) {
      op.erase();
      continue;
    }
    SymbolTable::setSymbolName(&op, symbol);
    auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
    if (!function ||
        !function->hasAttr(NVVM::NVVMDialect::getKernelFuncAttrName()))
      continue;
    function->setDiscardableAttrs(DictionaryAttr::get(context));
    function.setLinkage(LLVM::Linkage::Internal);
    function.removeArgAttrsAttr();
    function.front().insertArgument(0U, LLVM::LLVMPointerType::get(context),
                                    op.getLoc());
    function.setFunctionType(LLVM::LLVMFunctionType::get(
        LLVM::LLVMVoidType::get(context),
        llvm::to_vector(function.front().getArgumentTypes())));
  }
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](FlatSymbolRefAttr old) {
    return std::pair(renamed.lookup_or(old.getAttr(), old), WalkResult::skip());
  });
  Callees callees;
  kernels.getBody()->walk([&](Operation *op) {
    replacer.replaceElementsIn(op);
    op->removeAttr("syncscope");
    if (std::optional<Value> value = emulate(op, callees)) {
      if (*value)
        op->getResult(0).replaceAllUsesWith(*value);
      op->erase();
    }
  });
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(host.getLoc(), host.getBody());
  for (auto [name, type] : callees)
    if (!host.lookupSymbol(name))
      LLVM::LLVMFuncOp::create(builder, name, type);
  host.getBody()->getOperations().splice(host.getBody()->end(),
                                         kernels.getBody()->getOperations());
}
