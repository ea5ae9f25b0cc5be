//===- Canonicalize.cpp - Upstream's patterns and folders, less the faulty ===//
//
// `test/Values` finds these faults, and `faults.mlir` there shows each one.
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"

#include "DfOps/Transforms/Passes.h"
#include "DfOps/Transforms/Upstream/Sound.h"

#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace mlir {
#define GEN_PASS_DEF_CANONICALIZER
#include "mlir/Transforms/Passes.h.inc"
} // namespace mlir

namespace mlir::dfops {
#define GEN_PASS_DEF_CANONICALIZEPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static constexpr StringLiteral kFaultyPatterns[] = {
    // Passes on the else value when the condition forwards a result twice
    // (llvm-project#219456).
    "WhileMoveIfDown",
    // Drop a round trip through a narrower type.
    "IndexCastOfIndexCast",
    "IndexCastUIOfIndexCastUI",
    // Round once where the program rounds twice, and forget the rounding mode.
    "TruncFSIToFPToSIToFP",
    "TruncFUIToFPToUIToFP",
    // Builds an `arith.extsi` to `index`, which is invalid.
    "MulSIExtendedRHSOne",
    // Takes a carried tensor to keep the shape that it starts with.
    "ForOpTensorCastFolder",
};

bool dfops::isMiscountedLoop(Operation *op) {
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  if (!loop)
    return false;
  auto begins = loop.getLoopLowerBounds(), ends = loop.getLoopUpperBounds(),
       steps = loop.getLoopSteps();
  if (!begins || !ends || !steps)
    return false;
  auto counted = dyn_cast<scf::ForOp>(op);
  if (counted && counted.getUnsignedCmp()) {
    auto step = getConstantAPIntValue(counted.getStep());
    return step && step->first.isNegative();
  }
  return llvm::any_of(llvm::zip_equal(*begins, *ends), [](auto bounds) {
    auto begin = getConstantAPIntValue(std::get<0>(bounds)),
         end = getConstantAPIntValue(std::get<1>(bounds));
    bool overflows = false;
    if (begin && end)
      (void)end->first.ssub_ov(begin->first, overflows);
    return overflows;
  });
}

static bool hasFaultyFolder(Operation *op) {
  // It makes a constant of strings from vectors.
  if (isa<tensor::FromElementsOp>(op))
    return isa<VectorType>(getElementTypeOrSelf(op->getResult(0)));
  // These give NaN for two zeros, and the wrong sign for the least dividend.
  return isa<math::Atan2Op, index::CeilDivSOp>(op) || isMiscountedLoop(op);
}

static bool isFaulty(const std::unique_ptr<RewritePattern> &pattern) {
  return llvm::is_contained(kFaultyPatterns,
                            pattern->getDebugName().rsplit("::").second);
}

namespace {

/// In place of the driver's own folding, which cannot leave an op out.
struct FoldSoundly : RewritePattern {
  explicit FoldSoundly(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1000, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (op->hasTrait<OpTrait::ConstantLike>() || hasFaultyFolder(op))
      return failure();
    SmallVector<Value> results;
    if (failed(rewriter.tryFold(op, results)))
      return failure();
    results.empty() ? rewriter.modifyOpInPlace(op, [] {})
                    : rewriter.replaceOp(op, results);
    return success();
  }
};

/// A pattern of loops, kept from those whose rounds it would miscount.
struct OnCountedLoops : RewritePattern {
  explicit OnCountedLoops(std::unique_ptr<RewritePattern> pattern)
      : RewritePattern(pattern->getRootKind()->getStringRef(),
                       pattern->getBenefit(), pattern->getContext()),
        pattern(std::move(pattern)) {
    setDebugName(this->pattern->getDebugName());
    addDebugLabels(this->pattern->getDebugLabels());
  }

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    return isMiscountedLoop(op) ? failure()
                                : pattern->matchAndRewrite(op, rewriter);
  }

  std::unique_ptr<RewritePattern> pattern;
};

} // namespace

static FrozenRewritePatternSet
freezeSoundPatterns(RewritePatternSet patterns,
                    ArrayRef<std::string> disabled = {},
                    ArrayRef<std::string> enabled = {}) {
  llvm::erase_if(patterns.getNativePatterns(), isFaulty);
  for (std::unique_ptr<RewritePattern> &pattern : patterns.getNativePatterns())
    if (std::optional<OperationName> root = pattern->getRootKind();
        root && root->hasInterface<LoopLikeOpInterface>())
      pattern = std::make_unique<OnCountedLoops>(std::move(pattern));
  patterns.addWithLabel<FoldSoundly>(
      SmallVector<StringRef>(enabled.begin(), enabled.end()),
      patterns.getContext());
  return {std::move(patterns), disabled, enabled};
}

LogicalResult dfops::applySoundPatterns(Operation *root,
                                        RewritePatternSet patterns,
                                        GreedyRewriteConfig config) {
  return applyPatternsGreedily(root, freezeSoundPatterns(std::move(patterns)),
                               config.enableFolding(false));
}

static RewritePatternSet getCanonicalizationPatterns(MLIRContext *context) {
  RewritePatternSet patterns(context);
  for (Dialect *dialect : context->getLoadedDialects())
    dialect->getCanonicalizationPatterns(patterns);
  for (RegisteredOperationName op : context->getRegisteredOperations())
    op.getCanonicalizationPatterns(patterns, context);
  return patterns;
}

namespace {

/// With the name and the options of upstream's pass.
struct Canonicalizer : StandIn<mlir::impl::CanonicalizerBase<Canonicalizer>,
                               createCanonicalizerPass> {
  LogicalResult initialize(MLIRContext *context) override {
    patterns = freezeSoundPatterns(getCanonicalizationPatterns(context),
                                   disabledPatterns, enabledPatterns);
    return success();
  }

  void runOnOperation() override {
    auto config = GreedyRewriteConfig()
                      .setUseTopDownTraversal(topDownProcessingEnabled)
                      .setRegionSimplificationLevel(regionSimplifyLevel)
                      .setMaxIterations(maxIterations)
                      .setMaxNumRewrites(maxNumRewrites)
                      .enableFolding(false);
    if (failed(applyPatternsGreedily(getOperation(), patterns, config)) &&
        testConvergence)
      signalPassFailure();
  }

  FrozenRewritePatternSet patterns;
};

struct CanonicalizePass : dfops::impl::CanonicalizePassBase<CanonicalizePass> {
  CanonicalizePass() { manager.addPass(createCanonicalizerStandIn()); }

  void runOnOperation() override {
    if (failed(runPipeline(manager, getOperation())))
      signalPassFailure();
  }

  /// Kept, since it gathers its patterns only once.
  OpPassManager manager;
};

} // namespace

std::unique_ptr<Pass> dfops::createCanonicalizerStandIn() {
  return std::make_unique<Canonicalizer>();
}
