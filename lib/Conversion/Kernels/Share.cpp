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

/// Whole tiles of a product, and enough rows to repay its packing.
static constexpr int64_t kRowGranule = 48;
/// Whole cache lines of an innermost loop.
static constexpr int64_t kContiguousGranule = 64;
/// The most multiply-adds in the time that another kernel takes for an element.
/// With fewer rows than that, a product waits for the memory of `B`.
static constexpr int64_t kProductsPerUnit = 8;
static constexpr int64_t kEnoughSlices = 8, kMostRepeatedPackings = 16;

namespace {

struct Cut {
  unsigned loop;
  int64_t granule;
  /// For a reduction to one number: the op that merges the slices' results.
  Operation *combiner = nullptr;
};

/// A cut across the rows packs `B` again for each slice, so those come last.
std::optional<Cut> chooseCut(const Product &product, unsigned vectorBits) {
  SmallVector<int64_t> sizes = product.op.getStaticLoopRanges();
  std::optional<Cut> best;
  int64_t mostSlices = 1;
  for (bool ofRows : {false, true}) {
    for (auto [loop, size] : llvm::enumerate(sizes)) {
      if (!picksOutput(product.op, loop) ||
          ofRows == (loop == product.j || product.movesB(loop)) ||
          mostSlices >= kEnoughSlices)
        continue;
      int64_t granule =
          loop == product.j
              ? product.chooseTile(product.countRows(), vectorBits).columns
          : loop == product.i ? kRowGranule
                              : 1;
      if (ofRows && size > granule * kMostRepeatedPackings)
        granule *= size / (granule * kMostRepeatedPackings);
      // A dynamic size may well be 1, as a batch often is.
      int64_t halves = ShapedType::isDynamic(size) ? 3 : size / granule * 2;
      if (halves > 2 * mostSlices && (!best || halves > 3)) {
        best = {unsigned(loop), granule};
        mostSlices = halves / 2;
      }
    }
  }
  return best;
}

std::optional<Cut> chooseCut(linalg::GenericOp op) {
  Operation *combiner = findCombiner(op);
  std::optional<Cut> cut;
  // A dynamic size may well be 1, as a batch often is: prefer a known one.
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges())) {
    bool isInnermost = loop + 1 == op.getNumLoops();
    int64_t granule = isInnermost ? kContiguousGranule : 1;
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
         llvm::all_of(used, canLend) && onlyReads(*op.getBlock());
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
    if (auto function = op->getParentOfType<func::FuncOp>();
        function->hasAttr("passthrough"))
      describeKernel(function, nullptr);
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
    describeKernel(function, op);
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
  using Base::Base;

  void runOnOperation() override {
    for (auto [number, kernel] :
         llvm::enumerate(getOutermostKernels(getOperation()))) {
      auto op = dyn_cast<linalg::GenericOp>(*kernel);
      if (!op)
        continue;
      std::optional<Product> product = Product::match(op);
      int64_t rows = product ? product->countRows() : 1;
      int64_t roundsPerUnit =
          ShapedType::isDynamic(rows)
              ? kProductsPerUnit
              : std::clamp<int64_t>(rows, 1, kProductsPerUnit);
      if (!op.hasDynamicShape() &&
          llvm::product_of(op.getStaticLoopRanges()) / roundsPerUnit <
              DFOPS_LEAST_SHARED_WORK)
        continue;
      SetVector<Value> used = getUsedValues(op);
      if (std::optional<Cut> cut =
              product ? chooseCut(*product, vectorBits) : chooseCut(op);
          cut && canShare(op, used.getArrayRef()))
        Sharer(op, *cut, llvm::to_vector(used))
            .run("slice." + std::to_string(number), roundsPerUnit);
    }
  }
};

} // namespace
