//===- Share.cpp - Large kernels on all cores -----------------------------===//
//
// One loop of the op is cut into slices, and the op moves into a function of a
// slice. The cuts depend on the sizes alone, so the number of cores never
// changes a result.
//
//===----------------------------------------------------------------------===//

#include "Loops.h"
#include "Outline.h"
#include "Products.h"

#include "mlir/Analysis/SliceAnalysis.h"
#include "mlir/Interfaces/TilingInterface.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_SHAREKERNELSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// Whole tiles of a product, and enough of them to repay its packing.
static constexpr int64_t kProductGranule = 96;
/// Whole cache lines of an innermost loop.
static constexpr int64_t kContiguousGranule = 64;
/// Multiply-adds in the time that another kernel takes for an element.
static constexpr int64_t kProductsPerUnit = 8;

namespace {

struct Cut {
  unsigned loop;
  int64_t granule;
  /// For a reduction to one number: the op that merges the slices' results.
  Operation *combiner = nullptr;
};

std::optional<Cut> chooseCut(linalg::GenericOp op,
                             const std::optional<Product> &product) {
  Operation *combiner = findCombiner(op);
  std::optional<Cut> cut;
  // A dynamic size may well be 1, as a batch often is: prefer a known one.
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges())) {
    bool isInnermost = loop + 1 == op.getNumLoops();
    // A convolution packs its filter for each row anyway.
    bool isTiled = product && (op.getNumReductionLoops() == 1 ||
                               loop == product->i || loop == product->j);
    int64_t granule = isTiled       ? kProductGranule
                      : isInnermost ? kContiguousGranule
                                    : 1;
    if (!combiner &&
        llvm::any_of(
            op.getDpsInitsMutable(), [&, loop = loop](OpOperand &output) {
              return !op.getMatchingIndexingMap(&output).isFunctionOfDim(loop);
            }))
      continue;
    if (size >= 2 * granule && (!cut || !isInnermost))
      return Cut{unsigned(loop), granule, combiner};
    if (!cut && ShapedType::isDynamic(size))
      cut = {unsigned(loop), granule, combiner};
  }
  return cut;
}

/// Whether the op cannot fail, and all that it uses can be lent.
bool canShare(linalg::GenericOp op, ArrayRef<Value> used) {
  auto canLend = [](Value value) {
    auto buffer = dyn_cast<MemRefType>(value.getType());
    return buffer ? buffer.getLayout().isIdentity()
                  : value.getType().isIntOrIndexOrFloat();
  };
  // The slice of a window over nothing would have a negative size.
  return readsWindowsAtMost(op) &&
         !llvm::is_contained(op.getStaticLoopRanges(), 0) &&
         llvm::all_of(used, canLend) &&
         llvm::all_of(*op.getBlock(), [](Operation &inner) {
           return isMemoryEffectFree(&inner) || isa<memref::LoadOp>(inner);
         });
}

class Sharer {
public:
  Sharer(linalg::GenericOp op, Cut cut, SmallVector<Value> used)
      : op(op), cut(cut), outside(op), used(std::move(used)) {}

  void run(StringRef name, int64_t roundsPerUnit) {
    if (cut.combiner)
      partials = used.emplace_back(outside.allocateOnStack(MemRefType::get(
          DFOPS_MAX_SLICES, cut.combiner->getResult(0).getType())));
    SmallVector<Value> captures = outline(name);
    Value work = outside.createOrFold<arith::DivUIOp>(
        outside.countRounds(llvm::to_vector(llvm::seq(op.getNumLoops()))),
        outside.index(roundsPerUnit));
    rt::CallOp share = outside.call(
        DFOPS_RUNTIME(dfopsShareWork),
        {rt::BodyOp::create(outside, outside.getPointerType(), name),
         outside.sizes[cut.loop], outside.constant(cut.granule), work,
         outside.constant(std::ssize(captures))},
        captures);
    if (cut.combiner)
      mergePartials(arith::IndexCastOp::create(outside, outside.getIndexType(),
                                               share.getReturned()));
    op.erase();
  }

private:
  void mergePartials(Value numSlices) {
    Value output = op.getOutputs().front();
    Value initial = memref::LoadOp::create(outside, output);
    scf::ValueVector total = outside.loop(
        numSlices, 1, initial,
        [&](Value slice, ValueRange sum) -> scf::ValueVector {
          Value partial = memref::LoadOp::create(outside, partials, slice);
          return {outside.combine(cut.combiner, {sum.front(), partial})};
        });
    memref::StoreOp::create(outside, total.front(), output);
  }

  /// Makes a function of a slice's number, start and size, and of the captures
  /// that it returns.
  SmallVector<Value> outline(StringRef name) {
    RuntimeBuilder builder(op->getParentOfType<func::FuncOp>());
    builder.setLoc(op.getLoc());
    auto [function, captures, inside] =
        OutlinedKernel(builder, name, /*numIndices=*/3, used,
                       OutlinedKernel::Buffers::AsObjects);
    Block *body = &function.front();
    if (cut.combiner) {
      memref::StoreOp::create(
          builder,
          arith::ConstantOp::create(builder,
                                    *arith::getNeutralElement(cut.combiner)),
          inside.lookup(partials), body->getArgument(0));
      auto partial = memref::SubViewOp::inferRankReducedResultType(
          {}, cast<MemRefType>(partials.getType()),
          ArrayRef<int64_t>{ShapedType::kDynamic}, {1}, {1});
      OpFoldResult slice = body->getArgument(0), one = builder.getIndexAttr(1);
      inside.map(op.getOutputs().front(),
                 memref::SubViewOp::create(
                     builder, partial, inside.lookup(partials), slice, one, one)
                     .getResult());
    }

    auto whole = cast<TilingInterface>(builder.clone(*op, inside));
    SmallVector<OpFoldResult> offsets, sizes;
    for (Range range : whole.getIterationDomain(builder)) {
      offsets.push_back(range.offset);
      sizes.push_back(range.size);
    }
    offsets[cut.loop] = body->getArgument(1);
    sizes[cut.loop] = body->getArgument(2);
    (void)whole.getTiledImplementation(builder, offsets, sizes);
    whole.erase();
    return captures;
  }

  linalg::GenericOp op;
  Cut cut;
  LoopBuilder outside;
  SmallVector<Value> used;
  Value partials;
};

struct ShareKernelsPass : dfops::impl::ShareKernelsPassBase<ShareKernelsPass> {
  void runOnOperation() override {
    for (auto [number, kernel] :
         llvm::enumerate(getOutermostKernels(getOperation()))) {
      auto op = dyn_cast<linalg::GenericOp>(*kernel);
      if (!op)
        continue;
      std::optional<Product> product = Product::match(op);
      int64_t roundsPerUnit = product ? kProductsPerUnit : 1;
      if (!op.hasDynamicShape() &&
          llvm::product_of(op.getStaticLoopRanges()) / roundsPerUnit <
              DFOPS_LEAST_SHARED_WORK)
        continue;
      SetVector<Value> used = getUsedValues(op);
      if (std::optional<Cut> cut = chooseCut(op, product);
          cut && canShare(op, used.getArrayRef()))
        Sharer(op, *cut, llvm::to_vector(used))
            .run("slice." + std::to_string(number), roundsPerUnit);
    }
  }
};

} // namespace
