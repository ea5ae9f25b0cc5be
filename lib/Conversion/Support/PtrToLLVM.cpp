//===- PtrToLLVM.cpp - The ops of `ptr` that upstream leaves out ----------===//
//
// Upstream translates these straight to LLVM IR, which it cannot once another
// op's pointer has become an `!llvm.ptr`.
//
//===----------------------------------------------------------------------===//

#include "Foreign.h"

#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Conversion/PtrToLLVM/PtrToLLVM.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Ptr/IR/PtrOps.h"

using namespace mlir;

namespace {

template <typename Op>
unsigned getAlignment(Op op) {
  return op.getAlignment().value_or(0);
}

/// Both dialects have these orderings, with other numbers.
template <typename Op>
LLVM::AtomicOrdering getOrdering(Op op) {
  return *LLVM::symbolizeAtomicOrdering(
      ptr::stringifyAtomicOrdering(op.getOrdering()));
}

Operation *lower(ImplicitLocOpBuilder &b, ptr::LoadOp op, ValueRange in,
                 Type type) {
  return LLVM::LoadOp::create(b, type, in[0], getAlignment(op),
                              op.getVolatile_(), op.getNontemporal(),
                              op.getInvariant(), op.getInvariantGroup(),
                              getOrdering(op), op.getSyncscope().value_or(""));
}

Operation *lower(ImplicitLocOpBuilder &b, ptr::StoreOp op, ValueRange in,
                 Type) {
  return LLVM::StoreOp::create(
      b, in[0], in[1], getAlignment(op), op.getVolatile_(), op.getNontemporal(),
      op.getInvariantGroup(), getOrdering(op), op.getSyncscope().value_or(""));
}

Operation *lower(ImplicitLocOpBuilder &b, ptr::MaskedLoadOp op, ValueRange in,
                 Type type) {
  return LLVM::MaskedLoadOp::create(b, type, in[0], in[1], in[2],
                                    std::max(getAlignment(op), 1U));
}

Operation *lower(ImplicitLocOpBuilder &b, ptr::MaskedStoreOp op, ValueRange in,
                 Type) {
  return LLVM::MaskedStoreOp::create(b, in[0], in[1], in[2],
                                     std::max(getAlignment(op), 1U));
}

Operation *lower(ImplicitLocOpBuilder &b, ptr::GatherOp op, ValueRange in,
                 Type type) {
  return LLVM::masked_gather::create(b, type, in[0], in[1], in[2],
                                     std::max(getAlignment(op), 1U));
}

Operation *lower(ImplicitLocOpBuilder &b, ptr::ScatterOp op, ValueRange in,
                 Type) {
  return LLVM::masked_scatter::create(b, in[0], in[1], in[2],
                                      std::max(getAlignment(op), 1U));
}

Operation *lower(ImplicitLocOpBuilder &b, ptr::ConstantOp op, ValueRange,
                 Type type) {
  auto address = dyn_cast<ptr::AddressAttr>(op.getValue());
  return LLVM::IntToPtrOp::create(
      b, type,
      LLVM::ConstantOp::create(b, b.getI64Type(),
                               address ? address.getValue().zextOrTrunc(64)
                                       : APInt(64, 0))
          .getResult());
}

Operation *lower(ImplicitLocOpBuilder &b, ptr::PtrDiffOp, ValueRange in,
                 Type type) {
  Value lhs = LLVM::PtrToIntOp::create(b, type, in[0]);
  return LLVM::SubOp::create(b, lhs, LLVM::PtrToIntOp::create(b, type, in[1]));
}

template <typename Op>
struct Lowered : ConvertOpToLLVMPattern<Op> {
  using ConvertOpToLLVMPattern<Op>::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    SmallVector<Type, 1> types;
    if (failed(this->getTypeConverter()->convertTypes(op->getResultTypes(),
                                                      types)))
      return failure();
    ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
    rewriter.replaceOp(op, lower(builder, op, adaptor.getOperands(),
                                 types.empty() ? Type() : types.front()));
    return success();
  }
};

} // namespace

void dfops::populatePtrToLLVM(LLVMTypeConverter &converter,
                              RewritePatternSet &patterns) {
  converter.addTypeAttributeConversion(
      [](PtrLikeTypeInterface type, LLVM::AddressSpaceAttr space) -> Attribute {
        return IntegerAttr::get(IntegerType::get(type.getContext(), 32),
                                space.getAddressSpace());
      });
  ptr::populatePtrToLLVMConversionPatterns(converter, patterns);
  patterns.add<Lowered<ptr::LoadOp>, Lowered<ptr::StoreOp>,
               Lowered<ptr::MaskedLoadOp>, Lowered<ptr::MaskedStoreOp>,
               Lowered<ptr::GatherOp>, Lowered<ptr::ScatterOp>,
               Lowered<ptr::ConstantOp>, Lowered<ptr::PtrDiffOp>>(converter);
}
