//===- ExpandUpstream.cpp - Upstream ops in terms of simpler ones ---------===//

#include "../Support/Foreign.h"
#include "../Support/PassDetail.h"
#include "Relayouts.h"

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_EXPANDUPSTREAMPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static void replace(Operation *op, ValueRange results) {
  op->replaceAllUsesWith(results);
  op->erase();
}

/// The cast goes when DfOps' types are erased.
static Value setSignedness(ImplicitLocOpBuilder &builder, Value value,
                           Type element) {
  auto shaped = dyn_cast<ShapedType>(value.getType());
  Type type = shaped ? shaped.clone(element) : element;
  return type == value.getType()
             ? value
             : UnrealizedConversionCastOp::create(builder, type, value)
                   .getResult(0);
}

static Type getSignless(Type type) {
  auto integer = dyn_cast<IntegerType>(getElementTypeOrSelf(type));
  return integer ? IntegerType::get(type.getContext(), integer.getWidth())
                 : getElementTypeOrSelf(type);
}

static void expand(ImplicitLocOpBuilder &builder, tensor::BitcastOp op) {
  TensorType from = op.getSource().getType(), to = op.getType();
  Value bits = setSignedness(builder, op.getSource(), getSignless(from));
  if (getSignless(from) != getSignless(to))
    bits = arith::BitcastOp::create(builder,
                                    from.cloneWith({}, getSignless(to)), bits);
  replace(op, builder.createOrFold<tensor::CastOp>(
                  to, setSignedness(builder, bits, to.getElementType())));
}

/// Upstream's passes would fold one of vectors into a broken constant.
static void expand(ImplicitLocOpBuilder &builder, tensor::FromElementsOp op) {
  RankedTensorType type = op.getType();
  if (!isa<VectorType>(type.getElementType()))
    return;
  Value tensor = tensor::EmptyOp::create(builder, type, ValueRange());
  SmallVector<int64_t> strides = computeStrides(type.getShape());
  for (auto [place, element] : llvm::enumerate(op.getElements()))
    tensor = tensor::InsertOp::create(
        builder, element, tensor,
        llvm::map_to_vector(
            delinearize(int64_t(place), strides), [&](int64_t at) -> Value {
              return arith::ConstantIndexOp::create(builder, at);
            }));
  replace(op, tensor);
}

/// Of all numbers, only an `index` still prints as unsigned once signs are
/// gone.
static void expand(ImplicitLocOpBuilder &builder, vector::PrintOp op) {
  Value source = op.getSource();
  if (!source || !getElementTypeOrSelf(source).isUnsignedInteger() ||
      getElementTypeOrSelf(source).getIntOrFloatBitWidth() > 64)
    return;
  auto vector = dyn_cast<VectorType>(source.getType());
  Type index = builder.getIndexType();
  op.getSourceMutable().assign(arith::IndexCastUIOp::create(
      builder, vector ? vector.clone(index) : index,
      setSignedness(builder, source, getSignless(source.getType()))));
}

/// Upstream's lowering needs the region to stay one block.
static void expand(ImplicitLocOpBuilder &builder, memref::AllocaScopeOp op) {
  Value stack = LLVM::StackSaveOp::create(
      builder, builder.getType<LLVM::LLVMPointerType>());
  SmallVector<Value> results = inlineBody(op.getBodyRegion(), op);
  LLVM::StackRestoreOp::create(builder, stack);
  replace(op, results);
}

/// LLVM has no atomic product.
static void expand(ImplicitLocOpBuilder &builder, memref::AtomicRMWOp op) {
  if (op.getKind() != arith::AtomicRMWKind::mulf &&
      op.getKind() != arith::AtomicRMWKind::muli)
    return;
  auto generic = memref::GenericAtomicRMWOp::create(builder, op.getMemref(),
                                                    op.getIndices());
  builder.setInsertionPointToEnd(&generic.getAtomicBody().front());
  memref::AtomicYieldOp::create(
      builder, arith::getReductionOp(op.getKind(), builder, op.getLoc(),
                                     generic.getCurrentValue(), op.getValue()));
  replace(op, generic.getResult());
}

static void expand(ImplicitLocOpBuilder &builder, linalg::SoftmaxOp op) {
  if (!op.hasPureTensorSemantics())
    return;
  if (FailureOr<SmallVector<Value>> results = op.decomposeOperation(builder);
      succeeded(results))
    replace(op, *results);
}

/// The memref that a tensor was made from is its buffer, as upstream folds it.
static void expand(ImplicitLocOpBuilder &builder,
                   bufferization::ToBufferOp op) {
  auto source = op.getTensor().getDefiningOp<bufferization::ToTensorOp>();
  if (source && !op.getReadOnly() &&
      memref::CastOp::areCastCompatible(source.getBuffer().getType(),
                                        op.getType()))
    replace(op, builder.createOrFold<memref::CastOp>(op.getType(),
                                                     source.getBuffer()));
}

/// Upstream's pass for this refuses every other op of its dialect.
static void expand(ImplicitLocOpBuilder &builder, bufferization::CloneOp op) {
  auto type = dyn_cast<MemRefType>(op.getType());
  if (!type || !memref::CastOp::areCastCompatible(
                   MemRefType(MemRefType::Builder(type).setLayout({})), type))
    return;
  Value copy = memref::AllocOp::create(
      builder, memref::getMixedSizes(builder, op.getLoc(), op.getInput()),
      type.getElementType(), type.getMemorySpace());
  memref::CopyOp::create(builder, op.getInput(), copy);
  replace(op, builder.createOrFold<memref::CastOp>(type, copy));
}

// DfOps decides where a tensor is, and when it is freed.
static void expand(ImplicitLocOpBuilder &, bufferization::AllocTensorOp op) {
  op.removeMemorySpaceAttr();
}
static void expand(ImplicitLocOpBuilder &, bufferization::DeallocTensorOp op) {
  op.erase();
}

static void expandOp(Operation *op) {
  if (auto select = dyn_cast<SelectOp>(op))
    select.hoistPreludes();
  if (op->hasTrait<ExitsByYield>())
    return makeRegionsSingleBlocks(op);
  if (Value result = expandRelayout(op))
    return replace(op, result);
  TypeSwitch<Operation *>(op)
      .Case<tensor::BitcastOp, tensor::FromElementsOp, vector::PrintOp,
            memref::AllocaScopeOp, memref::AtomicRMWOp, linalg::SoftmaxOp,
            bufferization::ToBufferOp, bufferization::CloneOp,
            bufferization::AllocTensorOp, bufferization::DeallocTensorOp>(
          [](auto typed) {
            ImplicitLocOpBuilder builder(typed.getLoc(), typed);
            expand(builder, typed);
          });
}

static bool needsPatterns(Operation *op) {
  auto isTiny = [](Type type) {
    return isa<Float4E2M1FNType, Float8E8M0FNUType>(getElementTypeOrSelf(type));
  };
  return isa<arith::ScalingExtFOp, arith::ScalingTruncFOp,
             linalg::WinogradFilterTransformOp,
             linalg::WinogradInputTransformOp,
             linalg::WinogradOutputTransformOp>(op) ||
         (isa<arith::ExtFOp, arith::TruncFOp>(op) &&
          (isTiny(op->getOperand(0).getType()) ||
           isTiny(op->getResult(0).getType())));
}

/// Upstream's rounding to four bits drops the sign of a zero.
static void keepSign(arith::TruncFOp op) {
  if (!isa<Float4E2M1FNType>(getElementTypeOrSelf(op)))
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op->getNextNode());
  auto getIntegers = [&](unsigned width) -> Type {
    Type integer = builder.getIntegerType(width);
    auto shaped = dyn_cast<ShapedType>(op.getType());
    return shaped ? shaped.clone(integer) : integer;
  };
  auto number = [&](unsigned width, int64_t value) {
    return createScalarOrSplatConstant(builder, op.getLoc(), getIntegers(width),
                                       value);
  };
  unsigned width = getElementTypeOrSelf(op.getIn()).getIntOrFloatBitWidth();
  Value top = arith::ShRUIOp::create(
      builder,
      arith::BitcastOp::create(builder, getIntegers(width), op.getIn()),
      number(width, width - 4));
  Value sign = arith::AndIOp::create(
      builder, arith::TruncIOp::create(builder, getIntegers(4), top),
      number(4, -8));
  auto bits = arith::BitcastOp::create(builder, getIntegers(4), op);
  Value result = arith::BitcastOp::create(
      builder, op.getType(), arith::OrIOp::create(builder, bits, sign));
  op.getResult().replaceAllUsesExcept(result, bits);
}

/// Only to those ops, since the driver would also drop others that may fail.
static void applyPatternsTo(ArrayRef<Operation *> ops) {
  for (Operation *op : ops)
    if (auto truncate = dyn_cast<arith::TruncFOp>(op))
      keepSign(truncate);
  RewritePatternSet patterns(ops.front()->getContext());
  arith::populateExpandScalingExtTruncPatterns(patterns);
  arith::populateExpandF4E2M1Patterns(patterns);
  arith::populateExpandF8E8M0Patterns(patterns);
  linalg::populateDecomposeWinogradOpsPatterns(patterns);
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().enableFolding(false).setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
}

static LogicalResult expandComplex(ModuleOp module) {
  // The verifier of a named op wants its body as it was built.
  IRRewriter rewriter(module);
  module.walk([&](linalg::LinalgOp op) {
    rewriter.setInsertionPoint(op);
    if (llvm::any_of(op.getBlock()->getArgumentTypes(),
                     llvm::IsaPred<ComplexType>))
      (void)linalg::generalizeNamedOp(rewriter, op);
  });
  RewritePatternSet patterns(module.getContext());
  populateComplexToStandardConversionPatterns(patterns);
  ConversionTarget target(*module.getContext());
  target.addLegalDialect<arith::ArithDialect, math::MathDialect>();
  for (StringRef name : {"complex.create", "complex.im", "complex.re"})
    target.addLegalOp(OperationName(name, module.getContext()));
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(module, target, std::move(patterns), config);
}

static void addTosaPasses(OpPassManager &manager) {
  OpPassManager &functions = manager.nest<func::FuncOp>();
  functions.addPass(tosa::createTosaOptionalDecompositionsPass());
  functions.addPass(tosa::createTosaInferShapesPass());
  functions.addPass(tosa::createTosaMakeBroadcastablePass());
  functions.addPass(createTosaToSCFPass());
  functions.addPass(tosa::createTosaToLinalgNamed());
  functions.addPass(tosa::createTosaToLinalg());
  functions.addPass(createTosaToTensorPass());
  functions.addPass(createTosaToArithPass({/*includeApplyRescale=*/true}));
}

static bool isOpen(ModuleOp module) {
  auto find = [&](Operation *op) {
    bool isCore = op == module || isCoreOp(op);
    auto noteCarried = [&](Type type) { isCore &= !isCarriedType(type); };
    if (auto function = dyn_cast<func::FuncOp>(op)) {
      isCore = !function.isExternal();
      function.getFunctionType().walkImmediateSubElements([](Attribute) {},
                                                          noteCarried);
    } else if (isa<HandleOpInterface, InstanceOpInterface>(op)) {
      for (Type type : op->getResultTypes())
        type.walk(noteCarried);
    }
    return WalkResult(success(isCore));
  };
  return module.walk(find).wasInterrupted();
}

namespace {

struct ExpandUpstreamPass
    : dfops::impl::ExpandUpstreamPassBase<ExpandUpstreamPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SetVector<OperationName> names;
    module.walk([&](Operation *op) { names.insert(op->getName()); });
    auto has = [&](StringRef prefix) {
      return llvm::any_of(names, [&](OperationName name) {
        return name.getStringRef().starts_with(prefix);
      });
    };
    OpPassManager upstream(ModuleOp::getOperationName());
    if (has("tosa."))
      addTosaPasses(upstream);
    if (has("memref.realloc"))
      upstream.addPass(memref::createExpandReallocPass());
    if (has("bufferization.dealloc"))
      upstream.addPass(bufferization::createLowerDeallocationsPass());
    if (failed(runPipeline(upstream, module)))
      return signalPassFailure();

    SmallVector<Operation *> ops, forPatterns;
    module.walk([&](Operation *op) {
      (needsPatterns(op) ? forPatterns : ops).push_back(op);
    });
    for (Operation *op : ops)
      expandOp(op);
    if (!forPatterns.empty())
      applyPatternsTo(forPatterns);
    // The shapes of `tosa` are constants that nothing uses any more.
    if (has("tosa."))
      module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
        if (op->getName().getDialectNamespace() == "tosa" &&
            isOpTriviallyDead(op))
          op->erase();
      });

    OpPassManager affine(ModuleOp::getOperationName());
    affine.addPass(dfops::createLowerAffinePass());
    if (failed(runPipeline(affine, module)))
      return signalPassFailure();
    if (!isOpen(module))
      return;
    module->setAttr(kOpenAttr, UnitAttr::get(&getContext()));
    if (getContext().getLoadedDialect("complex") &&
        failed(expandComplex(module)))
      signalPassFailure();
  }
};

} // namespace
