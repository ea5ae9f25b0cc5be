//===- Foreign.cpp - Code and types that are not DfOps' own ---------------===//

#include "Foreign.h"

#include "PassDetail.h"

#include "DfOps/Conversion/Support/ABITypes.h"

#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/LLVMContext.h"

using namespace mlir;
using namespace mlir::dfops;

bool dfops::isOwnMemory(Type type) {
  auto memref = dyn_cast<BaseMemRefType>(type);
  return memref && memref.getMemorySpace();
}

static AttrTypeReplacer moveSpace(Attribute from, Attribute to) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([=](BaseMemRefType type) -> Type {
    if (type.getMemorySpace() != from)
      return type;
    if (auto ranked = dyn_cast<MemRefType>(type))
      return MemRefType(MemRefType::Builder(ranked).setMemorySpace(to));
    return UnrankedMemRefType::get(type.getElementType(), to);
  });
  return replacer;
}

static Attribute getOwnSpace(MLIRContext *context) {
  return StringAttr::get(context, kOwnSpace);
}

void dfops::addOwnSpace(Operation *root) {
  moveSpace({}, getOwnSpace(root->getContext()))
      .recursivelyReplaceElementsIn(root, /*replaceAttrs=*/true,
                                    /*replaceLocs=*/false,
                                    /*replaceTypes=*/true);
}

void dfops::removeOwnSpace(Operation *root) {
  moveSpace(getOwnSpace(root->getContext()), {})
      .recursivelyReplaceElementsIn(root, /*replaceAttrs=*/true,
                                    /*replaceLocs=*/false,
                                    /*replaceTypes=*/true);
}

bool dfops::isDownstreamOp(Operation *op) {
  if (isa_and_nonnull<DfOpsDialect>(op->getDialect()) || op->getNumRegions())
    return false;
  return isa<HandleOpInterface, RuntimeCallOpInterface>(op) ||
         does(op, Access::Releases) ||
         (does(op, Access::Acquires) &&
          isa<MutexType>(op->getOperand(0).getType()));
}

bool dfops::involvesDfOps(Type type) {
  auto find = [](Type part) {
    return WalkResult(failure(isa<DfOpsDialect>(part.getDialect()) ||
                              isHandleType(part) || isLinearType(part)));
  };
  return type.walk(find).wasInterrupted();
}

bool dfops::canFailAt(Operation *op) {
  while ((op = op->getParentOp()) && !isa<func::FuncOp>(op))
    if (!isElementOp(op) &&
        !isa<DfOpsDialect, rt::RtDialect, scf::SCFDialect>(op->getDialect()))
      return false;
  return op;
}

bool dfops::bringsOwnLowering(Dialect *dialect) {
  // DfOps chooses the patterns of these itself, or uses them for its kernels.
  static constexpr StringLiteral kChosen[] = {
      "arith", "cf",     "complex", "func", "gpu", "index",
      "math",  "memref", "nvvm",    "ptr",  "ub",  "vector"};
  return dialect && !llvm::is_contained(kChosen, dialect->getNamespace()) &&
         !dialect->hasPromisedInterface(
             dialect->getTypeID(),
             ConvertToLLVMPatternInterface::getInterfaceID()) &&
         isa<ConvertToLLVMPatternInterface>(dialect);
}

void dfops::populateForeignToLLVM(MLIRContext *context,
                                  ConversionTarget &target,
                                  LLVMTypeConverter &converter,
                                  RewritePatternSet &patterns) {
  for (Dialect *dialect : context->getLoadedDialects()) {
    if (dialect->getNamespace() == "complex") {
      populateComplexToLLVMConversionPatterns(converter, patterns);
    } else if (dialect->getNamespace() == "ptr") {
      populatePtrToLLVM(converter, patterns);
    } else if (bringsOwnLowering(dialect)) {
      auto *lowering = cast<ConvertToLLVMPatternInterface>(dialect);
      lowering->loadDependentDialects(context);
      lowering->populateConvertToLLVMConversionPatterns(target, converter,
                                                        patterns);
    }
  }
}

std::optional<int64_t> dfops::getLayoutBytes(Type type) {
  if (isa<TensorType>(type))
    return std::nullopt;
  if (isValueType(type))
    return dfopsElementSize(getDType(type));
  MLIRContext *context = type.getContext();
  context->loadDialect<LLVM::LLVMDialect>();
  LLVMTypeConverter converter(context);
  ConversionTarget target(*context);
  RewritePatternSet patterns(context);
  if (!isa<IntegerType, FloatType, ComplexType>(type))
    populateForeignToLLVM(context, target, converter, patterns);
  Type converted =
      converter.convertType(moveSpace(getOwnSpace(context), {}).replace(type));
  if (!converted || !LLVM::isCompatibleType(converted))
    return std::nullopt;
  llvm::LLVMContext scratch;
  llvm::Type *translated =
      LLVM::TypeToLLVMIRTranslator(scratch).translateType(converted);
  if (!translated->isSized() || translated->isScalableTy())
    return std::nullopt;
  // What 64-bit Linux makes of the types on which LLVM's default differs.
  return llvm::DataLayout("e-i64:64-i128:128-f80:128")
      .getTypeAllocSize(translated)
      .getFixedValue();
}

bool dfops::fitsSlot(Type type) {
  if (isa<TensorType>(type))
    return !hasRankZero(type) || fitsSlot(getElementTypeOrSelf(type));
  if (type.isIntOrFloat())
    return type.getIntOrFloatBitWidth() <= 64;
  return isa<IndexType, LLVM::LLVMPointerType, FunctionType>(type) ||
         involvesDfOps(type);
}
