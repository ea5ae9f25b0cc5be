//===- ConvertToLLVM.cpp - The last step of the lowering ------------------===//

#include "../Support/Foreign.h"
#include "../Support/RuntimeBuilder.h"
#include "../Support/UpstreamToLLVM.h"
#include "ModuleBuilder.h"

#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CONVERTTOLLVMPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

namespace {

struct State {
  explicit State(ModuleOp op) : module(op) {}

  ModuleBuilder module;
  /// What the calls and texts of a function share, which keeps its frame small,
  /// and the IR too.
  struct Prelude {
    /// Stack memory for the arrays and lent tensors of a call.
    Value scratch;
    Value textPool, ok, null;
  };
  DenseMap<Operation *, Prelude> preludes;
  /// The views of bare memory, which is no runtime tensor.
  DenseSet<Operation *> bareViews;
};

size_t getScratchBytes(rt::CallOp call) {
  size_t bytes =
      (call.getValues().size() + call.getOutputs().size()) * sizeof(DfOpsValue);
  for (Type type : call.getOperandTypes())
    if (auto memref = dyn_cast<MemRefType>(type))
      bytes += sizeof(DfOpsTensor) + memref.getRank() * sizeof(int64_t);
  return bytes;
}

void buildPrelude(func::FuncOp function, State &state) {
  SmallVector<Operation *> users;
  size_t bytes = 0;
  function.walk([&](Operation *op) {
    if (isa<rt::CallOp, rt::TextOp>(op))
      users.push_back(op);
    if (auto call = dyn_cast<rt::CallOp>(op))
      bytes = std::max(bytes, getScratchBytes(call));
    if (auto view = dyn_cast<rt::ViewOp>(op);
        view && !isa<rt::ObjectType>(view.getSource().getType()))
      state.bareViews.insert(view);
  });
  if (users.empty())
    return;
  RuntimeBuilder builder(&function.front().front());
  State::Prelude prelude{
      LLVM::AllocaOp::create(
          builder, builder.getPointerType(), builder.getI8Type(),
          createWord(builder, int64_t(bytes)), alignof(DfOpsValue)),
      state.module.getTextPool(builder),
      LLVM::ZeroOp::create(builder, builder.getI32Type()),
      LLVM::ZeroOp::create(builder, builder.getPointerType())};
  for (Operation *user : users)
    state.preludes[user] = prelude;
}

/// Converts one op of the runtime dialect to the values that `build` returns.
template <typename Op>
struct RtPattern : ConvertOpToLLVMPattern<Op> {
  RtPattern(const LLVMTypeConverter &converter, State &state)
      : ConvertOpToLLVMPattern<Op>(converter), state(state) {}

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const final {
    ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
    rewriter.replaceOp(op, build(builder, op, adaptor));
    return success();
  }

  virtual SmallVector<Value> build(ImplicitLocOpBuilder &builder, Op op,
                                   typename Op::Adaptor adaptor) const = 0;

  State &state;
};

struct CallPattern : RtPattern<rt::CallOp> {
  using RtPattern::RtPattern;

  SmallVector<Value> build(ImplicitLocOpBuilder &builder, rt::CallOp op,
                           OpAdaptor adaptor) const override {
    const State::Prelude &prelude = state.preludes.at(op);
    size_t used = 0;
    auto reserve = [&](size_t bytes) {
      return offsetBytes(builder, prelude.scratch,
                         std::exchange(used, used + bytes));
    };
    auto lendIfMemRef = [&](Value original, Value converted) {
      auto type = dyn_cast<MemRefType>(original.getType());
      return type ? lend(builder, type, MemRefDescriptor(converted),
                         reserve(sizeof(DfOpsTensor) +
                                 type.getRank() * sizeof(int64_t)))
                  : converted;
    };

    SmallVector<Value> arguments;
    for (auto [original, converted] :
         llvm::zip_equal(op.getArguments(), adaptor.getArguments())) {
      Value argument = lendIfMemRef(original, converted);
      bool isNarrow =
          argument.getType().isInteger() && !argument.getType().isInteger(64);
      arguments.push_back(
          isNarrow
              ? LLVM::SExtOp::create(builder, builder.getI64Type(), argument)
              : argument);
    }
    if (op.getTakesValues()) {
      Value array = arguments.emplace_back(
          reserve(op.getValues().size() * sizeof(DfOpsValue)));
      for (auto [i, original, converted] :
           llvm::enumerate(op.getValues(), adaptor.getValues()))
        storeValue(builder, array, i, lendIfMemRef(original, converted));
    }
    if (op.getTakesResults())
      arguments.push_back(reserve(op.getOutputs().size() * sizeof(DfOpsValue)));

    Value returned = state.module.call(
        builder, op.getCallee(),
        op.getReturned() ? op.getReturned().getType() : Type(), arguments);
    if (!returned)
      return {};
    SmallVector<Value> results = {returned};
    for (auto [i, output] : llvm::enumerate(op.getOutputs())) {
      Type type = getTypeConverter()->convertType(output.getType());
      Value value = loadValue(builder, arguments.back(), i, type);
      if (isa<LLVM::LLVMPointerType>(type)) {
        Value ok = LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::eq,
                                        returned, prelude.ok);
        value =
            LLVM::SelectOp::create(builder, ok, value,
                                   type == prelude.null.getType()
                                       ? prelude.null
                                       : LLVM::ZeroOp::create(builder, type));
      }
      results.push_back(value);
    }
    return results;
  }

  /// Fills in a `DfOpsTensor`, with its dimensions after it.
  static Value lend(ImplicitLocOpBuilder &builder, MemRefType type,
                    MemRefDescriptor memref, Value header) {
    Location loc = builder.getLoc();
    auto set = [&](size_t offset, Value value) {
      LLVM::StoreOp::create(builder, value,
                            offsetBytes(builder, header, offset));
    };
    Value dims = offsetBytes(builder, header, sizeof(DfOpsTensor));
    set(offsetof(DfOpsTensor, storage), memref.allocatedPtr(builder, loc));
    set(offsetof(DfOpsTensor, data), memref.alignedPtr(builder, loc));
    set(offsetof(DfOpsTensor, dims), dims);
    set(offsetof(DfOpsTensor, rank), createWord(builder, type.getRank()));
    set(offsetof(DfOpsTensor, elementSize),
        createWord(builder, *getLayoutBytes(type.getElementType())));
    for (auto [axis, size] : llvm::enumerate(type.getShape()))
      storeValue(builder, dims, axis,
                 ShapedType::isDynamic(size) ? memref.size(builder, loc, axis)
                                             : createWord(builder, size));
    return header;
  }
};

/// A memref's "allocated" pointer is the counted object that keeps it alive.
struct ViewPattern : RtPattern<rt::ViewOp> {
  using RtPattern::RtPattern;

  SmallVector<Value> build(ImplicitLocOpBuilder &builder, rt::ViewOp op,
                           OpAdaptor adaptor) const override {
    Location loc = op.getLoc();
    auto type = cast<MemRefType>(op.getType());
    Value source = adaptor.getSource();
    auto get = [&](size_t offset) -> Value {
      return LLVM::LoadOp::create(builder, source.getType(),
                                  offsetBytes(builder, source, offset));
    };
    bool isTensor = !state.bareViews.contains(op);
    auto memref = MemRefDescriptor::poison(
        builder, loc, getTypeConverter()->convertType(type));
    memref.setAllocatedPtr(
        builder, loc,
        isTensor ? get(offsetof(DfOpsTensor, storage))
                 : LLVM::ZeroOp::create(builder, source.getType()));
    memref.setAlignedPtr(builder, loc,
                         isTensor ? get(offsetof(DfOpsTensor, data)) : source);
    memref.setConstantOffset(builder, loc, 0);
    Value dims =
        type.hasStaticShape() ? nullptr : get(offsetof(DfOpsTensor, dims));
    Value stride = createWord(builder, 1);
    for (int64_t axis = type.getRank() - 1; axis >= 0; --axis) {
      Value size = type.isDynamicDim(axis)
                       ? loadValue(builder, dims, axis, builder.getI64Type())
                       : createWord(builder, type.getDimSize(axis));
      memref.setSize(builder, loc, axis, size);
      memref.setStride(builder, loc, axis, stride);
      if (axis > 0)
        stride = LLVM::MulOp::create(builder, stride, size);
    }
    return {memref};
  }
};

template <typename Op>
struct CountPattern : RtPattern<Op> {
  using RtPattern<Op>::RtPattern;

  SmallVector<Value> build(ImplicitLocOpBuilder &builder, Op op,
                           typename Op::Adaptor adaptor) const override {
    Value object = adaptor.getValue();
    if (isa<MemRefType>(op.getValue().getType()))
      object = MemRefDescriptor(object).allocatedPtr(builder, op.getLoc());
    RuntimeFunction function = std::is_same_v<Op, rt::RetainOp>
                                   ? DFOPS_RUNTIME(dfopsRetain)
                                   : DFOPS_RUNTIME(dfopsRelease);
    this->state.module.call(builder, function.name, nullptr, object);
    return {};
  }
};

struct TextPattern : RtPattern<rt::TextOp> {
  using RtPattern::RtPattern;
  SmallVector<Value> build(ImplicitLocOpBuilder &builder, rt::TextOp op,
                           OpAdaptor) const override {
    return {offsetBytes(builder, state.preludes.at(op).textPool,
                        state.module.addText(op.getText()))};
  }
};

struct BodyPattern : RtPattern<rt::BodyOp> {
  using RtPattern::RtPattern;
  SmallVector<Value> build(ImplicitLocOpBuilder &builder, rt::BodyOp op,
                           OpAdaptor) const override {
    return {state.module.getBody(builder, op.getFunctionAttr().getAttr())};
  }
};

struct DescriptorPattern : RtPattern<rt::DescriptorOp> {
  using RtPattern::RtPattern;
  SmallVector<Value> build(ImplicitLocOpBuilder &builder, rt::DescriptorOp,
                           OpAdaptor) const override {
    return {state.module.getDescriptor(builder)};
  }
};

struct AllocationPattern : RtPattern<rt::AllocationOp> {
  using RtPattern::RtPattern;
  SmallVector<Value> build(ImplicitLocOpBuilder &builder, rt::AllocationOp op,
                           OpAdaptor adaptor) const override {
    Value address = MemRefDescriptor(adaptor.getBuffer())
                        .allocatedPtr(builder, op.getLoc());
    if (address.getType() != op.getType())
      address = LLVM::AddrSpaceCastOp::create(builder, op.getType(), address);
    return {address};
  }
};

struct StoreBitsPattern : RtPattern<rt::StoreBitsOp> {
  using RtPattern::RtPattern;
  SmallVector<Value> build(ImplicitLocOpBuilder &builder, rt::StoreBitsOp op,
                           OpAdaptor adaptor) const override {
    Value address =
        MemRefDescriptor(adaptor.getBytes()).alignedPtr(builder, op.getLoc());
    LLVM::MemsetOp::create(
        builder, address,
        LLVM::ConstantOp::create(builder, builder.getI8Type(), 0),
        createWord(builder, op.getBytes().getType().getNumElements()),
        /*isVolatile=*/false);
    LLVM::StoreOp::create(builder, adaptor.getValue(), address,
                          /*alignment=*/1);
    return {};
  }
};

struct LoadBitsPattern : RtPattern<rt::LoadBitsOp> {
  using RtPattern::RtPattern;
  SmallVector<Value> build(ImplicitLocOpBuilder &builder, rt::LoadBitsOp op,
                           OpAdaptor adaptor) const override {
    return {LLVM::LoadOp::create(
        builder, getTypeConverter()->convertType(op.getType()),
        MemRefDescriptor(adaptor.getBytes()).alignedPtr(builder, op.getLoc()),
        /*alignment=*/1)};
  }
};

/// LLVM has no intrinsic for these. Upstream would write the last two with
/// `exp` and `log`, and lose all digits near zero.
LogicalResult callLibm(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa<math::AcoshOp, math::AsinhOp, math::AtanhOp, math::CbrtOp,
            math::ErfOp, math::ErfcOp, math::ExpM1Op, math::Log1pOp>(op))
      ops.push_back(op);
  });
  RewritePatternSet patterns(module.getContext());
  populateMathToLibmConversionPatterns(patterns);
  ConversionTarget target(*module.getContext());
  for (Operation *op : ops)
    target.addIllegalOp(op->getName());
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  return applyPartialConversion(ops, target, std::move(patterns));
}

/// Ends what set the program's own memory and functions apart.
void closeOpenModule(ModuleOp module) {
  // A counted buffer is aligned for no more than a word.
  auto relax = [](auto access) {
    MemRefType type = access.getMemRefType();
    if (!isOwnMemory(type) && !isValueType(type.getElementType()))
      access.setAlignment(1);
  };
  module.walk([&](memref::LoadOp load) { relax(load); });
  module.walk([&](memref::StoreOp store) { relax(store); });
  removeOwnSpace(module);
  // First, so that a pattern which needs `malloc` finds the program's.
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>()))
    if (function.isExternal())
      function->moveBefore(&module.front());
}

/// For functions and branches that stay.
void makeObjectsPointers(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](rt::ObjectType type) {
    return LLVM::LLVMPointerType::get(type.getContext());
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

LogicalResult refuseLeftOvers(ModuleOp module, const ConversionTarget &target,
                              bool allowsCasts) {
  SmallVector<UnrealizedConversionCastOp> casts;
  Operation *found = nullptr;
  module.walk([&](Operation *op) {
    if (auto cast = dyn_cast<UnrealizedConversionCastOp>(op))
      casts.push_back(cast);
    else if (!found && !isa_and_nonnull<LLVM::LLVMDialect>(op->getDialect()) &&
             !target.isLegal(op))
      found = op;
  });
  SmallVector<UnrealizedConversionCastOp> left;
  reconcileUnrealizedCasts(casts, &left);
  // Another op that is left explains a cast, so those come last.
  if (!found && !allowsCasts && !left.empty())
    found = left.front();
  if (!found)
    return success();
  return emitError(found->getLoc())
         << "cannot compile '" << found->getName() << "': the dialect '"
         << found->getName().getDialectNamespace()
         << "' has no lowering to LLVM for this form of it; rewrite it with "
            "simpler ops first";
}

/// The driver goes over its ops several times, so they should fit in a cache.
LogicalResult convertInBatches(ModuleOp module, const ConversionTarget &target,
                               const FrozenRewritePatternSet &patterns,
                               ConversionConfig config) {
  constexpr size_t kBatch = 64;
  auto ops = llvm::to_vector(llvm::make_pointer_range(module.getOps()));
  for (size_t i = 0; i < ops.size(); i += kBatch)
    if (failed(applyPartialConversion(ArrayRef(ops).slice(i).take_front(kBatch),
                                      target, patterns, config)))
      return failure();
  return success();
}

struct ConvertToLLVMPass
    : dfops::impl::ConvertToLLVMPassBase<ConvertToLLVMPass> {
  using Base::Base;

  void runOnOperation() override {
    MLIRContext *context = &getContext();
    ModuleOp module = getOperation();
    if (failed(callLibm(module)))
      return signalPassFailure();
    bool isOpen = bool(module->removeAttr(kOpenAttr));
    if (isOpen)
      closeOpenModule(module);
    State state(module);
    for (auto function : module.getOps<func::FuncOp>()) {
      if (function.isExternal())
        continue;
      function->setAttr("llvm.linkage", LLVM::LinkageAttr::get(
                                            context, LLVM::Linkage::Internal));
      buildPrelude(function, state);
    }

    LLVMTypeConverter converter(context);
    converter.addConversion(
        [&](rt::ObjectType) { return LLVM::LLVMPointerType::get(context); });
    SymbolTableCollection symbols;
    RewritePatternSet patterns(context);
    patterns.add<CallPattern, ViewPattern, CountPattern<rt::RetainOp>,
                 CountPattern<rt::ReleaseOp>, TextPattern, BodyPattern,
                 DescriptorPattern, AllocationPattern, StoreBitsPattern,
                 LoadBitsPattern>(converter, state);
    LLVMConversionTarget target(*context);
    target.addLegalOp<ModuleOp>();
    if (forHost) {
      makeObjectsPointers(module);
      target.addLegalDialect<func::FuncDialect, cf::ControlFlowDialect>();
      populateComputeToLLVMPatterns(converter, patterns, symbols);
    } else {
      populateUpstreamToLLVMPatterns(converter, patterns, symbols);
    }
    if (isOpen) {
      populateForeignToLLVM(context, target, converter, patterns);
      vector::populateVectorTransferLoweringPatterns(patterns);
    }
    ConversionConfig config;
    // Quicker, but not every pattern of other dialects allows it.
    config.allowPatternRollback = isOpen;
    config.foldingMode = DialectConversionFoldingMode::Never;
    if (failed(convertInBatches(module, target, std::move(patterns), config)) ||
        failed(refuseLeftOvers(module, target, /*allowsCasts=*/forHost)))
      return signalPassFailure();
    if (isOpen)
      module.walk(exchangeBits);
    for (auto function : module.getOps<LLVM::LLVMFuncOp>())
      if (function.isOptimizeNone())
        function.setNoInline(true);
    state.module.finish(forHost ? LLVM::Linkage::Internal
                                : LLVM::Linkage::External);
  }
};

} // namespace
