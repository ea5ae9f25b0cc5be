//===- CheckLowerable.cpp - Refuse what the back end cannot compile -------===//

#include "../Support/Foreign.h"
#include "../Support/RuntimeBuilder.h"

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKLOWERABLEPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// The size of the largest constant, which the compiler spells out in memory.
static constexpr int64_t kMaxConstantBytes = int64_t(1) << 31;

static bool hasLowering(Operation *op) {
  StringRef name = op->getName().getDialectNamespace();
  return isa_and_nonnull<
             DfOpsDialect, func::FuncDialect, arith::ArithDialect,
             math::MathDialect, scf::SCFDialect, cf::ControlFlowDialect,
             tensor::TensorDialect, linalg::LinalgDialect, index::IndexDialect,
             ub::UBDialect, memref::MemRefDialect, vector::VectorDialect,
             LLVM::LLVMDialect, bufferization::BufferizationDialect>(
             op->getDialect()) ||
         (op->isRegistered() && (name == "complex" || name == "ptr")) ||
         isa<UnrealizedConversionCastOp,
             bufferization::BufferizableOpInterface>(op) ||
         isDownstreamOp(op) || bringsOwnLowering(op->getDialect());
}

static bool passesValuesOn(Operation *op) {
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return !isa<ShapedType>(select.getCondition().getType());
  return isa<DfOpsDialect, func::FuncDialect, scf::SCFDialect,
             cf::ControlFlowDialect>(op->getDialect()) ||
         isDownstreamOp(op);
}

static bool acceptsUnranked(Operation *op, Type type) {
  if (isa<DfOpsDialect>(op->getDialect()))
    return isValueType(type);
  return passesValuesOn(op) ||
         isa<tensor::CastOp, tensor::RankOp, tensor::DimOp, tensor::ReshapeOp,
             bufferization::ToBufferOp, bufferization::ToTensorOp>(op);
}

/// LLVM stores these as integers.
static bool isEmulatedFloat(Type type) {
  auto number = dyn_cast<FloatType>(getElementTypeOrSelf(type));
  return number && (number.getWidth() < 16 || number.isTF32());
}

static bool canBePoison(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  return tensor ? tensor.getElementType().isSignlessIntOrIndexOrFloat() &&
                      tensor.hasStaticShape()
                : !involvesDfOps(type);
}

/// Whether the cast changes no more than the signs of a tensor's integers.
static bool keepsBits(UnrealizedConversionCastOp cast) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](IntegerType type) {
    return IntegerType::get(type.getContext(), type.getWidth());
  });
  return llvm::equal(cast.getOperandTypes(), cast.getResultTypes(),
                     [&](Type from, Type to) {
                       return replacer.replace(from) == replacer.replace(to);
                     });
}

namespace {

class Checker {
public:
  explicit Checker(ModuleOp module) : symbols(module) {}

  LogicalResult check(Operation *op) {
    auto refuse = [&] {
      return emitError(op->getLoc())
             << "cannot compile '" << op->getName() << "'";
    };
    if (!hasLowering(op))
      return refuse() << ": DfOps has no lowering for the dialect '"
                      << op->getName().getDialectNamespace()
                      << "'; lower it to upstream's first, or give it a "
                         "ConvertToLLVMPatternInterface";
    if (isa<LLVM::LLVMDialect>(op->getDialect()))
      return success();
    if (!op->getParentOfType<func::FuncOp>() && !isa<SymbolOpInterface>(op))
      return refuse() << " outside a 'func.func'";
    SmallVector<Type> types(op->getResultTypes());
    llvm::append_range(types, op->getOperandTypes());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::append_range(types, block.getArgumentTypes());
    for (Type type : types)
      if (failed(checkType(op, type)))
        return failure();

    if (auto call = dyn_cast<func::CallOp>(op);
        call && symbols.lookup<func::FuncOp>(call.getCallee()).isExternal() &&
        involvesDfOps(call.getCalleeType()))
      return emitError(op->getLoc())
             << "cannot give DfOps' types to " << call.getCalleeAttr()
             << ", which has no body";
    if (isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) &&
        !isa<arith::ConstantOp, arith::SelectOp, arith::BitcastOp>(op) &&
        llvm::any_of(types, isEmulatedFloat))
      return refuse() << " on so small a float; run "
                         "'--convert-arith-to-apfloat' and "
                         "'--convert-math-to-apfloat' first";
    if (isa<ub::PoisonOp>(op) && !canBePoison(types.front()))
      return emitError(op->getLoc())
             << "cannot compile poison of type " << types.front()
             << "; only numbers and tensors of static shape can be poison";
    if (auto cast = dyn_cast<UnrealizedConversionCastOp>(op);
        cast && llvm::any_of(types, llvm::IsaPred<TensorType>) &&
        !keepsBits(cast))
      return refuse()
             << " between these types; finish the conversion that left it";
    if (isa<RuntimeCallOpInterface>(op) && !llvm::all_of(types, fitsSlot))
      return refuse() << ": its call can take and give only numbers, tensors, "
                         "pointers, handles and linear values";
    return success();
  }

private:
  bool isSupported(Type type) {
    if (isValueType(type) || isa<StringType>(type))
      return true;
    if (auto known = supported.find(type); known != supported.end())
      return known->second;
    bool result = true;
    if (auto tensor = dyn_cast<TensorType>(type)) {
      auto ranked = dyn_cast<RankedTensorType>(type);
      result = !(ranked && ranked.getEncoding()) &&
               BaseMemRefType::isValidElementType(tensor.getElementType()) &&
               isSupported(tensor.getElementType());
    } else if (isa<FunctionType>(type) ||
               isa<DfOpsDialect>(type.getDialect())) {
      type.walkImmediateSubElements([](Attribute) {},
                                    [&](Type part) {
                                      // A list of `none` is one of anything.
                                      result &= isSupported(part) ||
                                                (isa<NoneType>(part) &&
                                                 !isa<FunctionType>(type));
                                    });
    } else if (!isHandleType(type) && !isLinearType(type)) {
      auto memref = dyn_cast<MemRefType>(type);
      result = (!memref ||
                (memref.isStrided() && isSupported(memref.getElementType()))) &&
               getLayoutBytes(type).value_or(0) > 0;
    }
    return supported[type] = result;
  }

  LogicalResult checkType(Operation *op, Type type) {
    auto refuse = [&] { return emitError(op->getLoc()); };
    if (!isSupported(type))
      return refuse() << "cannot compile values of type " << type
                      << ", which has no layout in LLVM; convert it first";
    if ((isHandleType(type) || isLinearType(type)) && !passesValuesOn(op))
      return refuse() << "cannot compile '" << op->getName() << "' on a "
                      << getKindName(type)
                      << "; lower it to DfOps' ops first, or give it "
                         "DfOps_CallsRuntime";
    if (isa<UnrankedTensorType>(type) && !acceptsUnranked(op, type))
      return refuse() << "cannot compile '" << op->getName()
                      << "' on a tensor of unknown rank; 'tensor.cast' or "
                         "'tensor.reshape' it first";
    auto shaped = dyn_cast<ShapedType>(type);
    if (!shaped || !shaped.hasRank() || isa<VectorType>(type))
      return success();
    auto [stride, isNew] = strides.try_emplace(shaped.getElementType());
    if (isNew)
      stride->second = *getLayoutBytes(shaped.getElementType());
    int64_t bytes = std::max<int64_t>(stride->second, 1);
    for (int64_t dim : shaped.getShape())
      if (dim > 0 && llvm::MulOverflow(bytes, dim, bytes))
        return refuse() << "the size of " << type << " overflows";
    if (isa<arith::ConstantOp, memref::GetGlobalOp>(op) &&
        bytes > kMaxConstantBytes)
      return refuse() << "a constant of type " << type
                      << " exceeds the limit of 2 GiB";
    return success();
  }

  SymbolTable symbols;
  DenseMap<Type, bool> supported;
  DenseMap<Type, int64_t> strides;
};

struct CheckLowerablePass
    : dfops::impl::CheckLowerablePassBase<CheckLowerablePass> {
  void runOnOperation() override {
    Checker checker(getOperation());
    // What a refused op makes would only be refused again by its users.
    for (Operation &top : *getOperation().getBody())
      if (top.walk<WalkOrder::PreOrder>(
                 [&](Operation *op) { return WalkResult(checker.check(op)); })
              .wasInterrupted())
        signalPassFailure();

    markAllAnalysesPreserved();
  }
};

} // namespace
