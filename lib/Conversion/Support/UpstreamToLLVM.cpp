//===- UpstreamToLLVM.cpp - What the host and the kernels both lower ------===//

#include "UpstreamToLLVM.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"

using namespace mlir;

void dfops::populateComputeToLLVMPatterns(const LLVMTypeConverter &converter,
                                          RewritePatternSet &patterns,
                                          SymbolTableCollection &symbols) {
  // Not all of `--arith-expand`, whose `maximumf` takes -0 and +0 to be equal.
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  index::populateIndexToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  populateMathToLLVMConversionPatterns(converter, patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns, &symbols);
}

void dfops::populateUpstreamToLLVMPatterns(const LLVMTypeConverter &converter,
                                           RewritePatternSet &patterns,
                                           SymbolTableCollection &symbols) {
  populateComputeToLLVMPatterns(converter, patterns, symbols);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  populateFuncToLLVMConversionPatterns(converter, patterns, &symbols);
}

void dfops::exchangeBits(LLVM::AtomicCmpXchgOp op) {
  auto type = dyn_cast<FloatType>(op.getVal().getType());
  if (!type)
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Type bits = builder.getIntegerType(type.getWidth());
  for (OpOperand *operand : {&op.getCmpMutable(), &op.getValMutable()})
    operand->set(LLVM::BitcastOp::create(builder, bits, operand->get()));
  op.getRes().setType(LLVM::LLVMStructType::getLiteral(
      op.getContext(), {bits, builder.getI1Type()}));
  for (Operation *user : op->getUsers()) {
    Value old = user->getResult(0);
    if (old.getType() != type)
      continue;
    old.setType(bits);
    builder.setInsertionPointAfter(user);
    auto number = LLVM::BitcastOp::create(builder, type, old);
    old.replaceAllUsesExcept(number, number);
  }
}
