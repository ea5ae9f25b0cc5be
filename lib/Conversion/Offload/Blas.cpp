//===- Blas.cpp - Products and convolutions, by cuBLAS --------------------===//
//
// An operand that is not a stack of matrices, or of transposed ones, is copied
// into one. For a convolution, that copy has a row for each window of the
// image.
//
//===----------------------------------------------------------------------===//

#include "Offloader.h"

#include "../Kernels/Products.h"

using namespace mlir;
using namespace mlir::dfops;

using LoopList = SmallVector<unsigned>;

static LoopList concatenate(const LoopList &first, const LoopList &second,
                            const LoopList &third) {
  return llvm::to_vector_of<unsigned>(
      llvm::concat<const unsigned>(first, second, third));
}

/// Whether the operand's memory holds an element for each round of these loops,
/// in their order.
static bool liesAs(linalg::LinalgOp op, OpOperand *operand, LoopList loops) {
  auto type = dyn_cast<MemRefType>(operand->get().getType());
  AffineMap map = op.getMatchingIndexingMap(operand);
  if (!type || !type.getLayout().isIdentity() || !map.isProjectedPermutation())
    return false;
  LoopList own =
      llvm::map_to_vector(llvm::seq(map.getNumResults()), [&](unsigned axis) {
        return map.getDimPosition(axis);
      });
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  for (LoopList *list : {&own, &loops})
    llvm::erase_if(*list, [&](unsigned loop) { return sizes[loop] == 1; });
  return own == loops;
}

Value Offloader::copyAsMatrices(LoopBuilder &host, OpOperand *operand,
                                ArrayRef<unsigned> loops) {
  Value copy = allocateBuffer(
      host,
      llvm::map_to_vector(loops,
                          [&](unsigned loop) { return host.sizes[loop]; }),
      getElementTypeOrSelf(operand->get()));
  SmallVector<AffineExpr> renamed(host.op.getNumLoops(),
                                  host.getAffineConstantExpr(0));
  for (auto [position, loop] : llvm::enumerate(loops))
    renamed[loop] = host.getAffineDimExpr(position);
  AffineMap maps[] = {
      host.op.getMatchingIndexingMap(operand).replaceDimsAndSymbols(
          renamed, {}, loops.size(), 0),
      host.getMultiDimIdentityMap(loops.size())};
  offload(linalg::GenericOp::create(
      host, operand->get(), copy, maps,
      SmallVector<utils::IteratorType>(loops.size(),
                                       utils::IteratorType::parallel),
      [&](OpBuilder &, Location, ValueRange elements) {
        linalg::YieldOp::create(host, elements.front());
      }));
  return copy;
}

bool Offloader::tryProduct(linalg::LinalgOp op) {
  std::optional<Product> product = Product::match(op);
  if (!product || !isPlainKernel(op))
    return false;
  OpOperand *c = op.getDpsInitOperand(0);
  AffineMap result = op.getMatchingIndexingMap(c);
  LoopList stack, rows, columns, depth;
  op.getReductionDims(depth);
  for (unsigned axis : llvm::seq(result.getNumResults())) {
    unsigned loop = result.getDimPosition(axis);
    bool movesA = op.getMatchingIndexingMap(product->a).isFunctionOfDim(loop);
    (!movesA ? columns : product->movesB(loop) ? stack : rows).push_back(loop);
  }
  if (!liesAs(op, c, concatenate(stack, rows, columns)))
    return false;

  LoopBuilder host(op);
  SmallVector<Value> sizes;
  for (const LoopList *loops : {&stack, &rows, &columns, &depth})
    sizes.push_back(host.countRounds(*loops));
  Value isPossible = host.call(DFOPS_RUNTIME(dfopsGpuCanMultiply),
                               host.constant(gpu), sizes, host.getI1Type())
                         .getOutputs()
                         .front();
  auto branch = scf::IfOp::create(host, isPossible, /*withElseRegion=*/true);
  host.setInsertionPoint(branch.elseYield());
  auto fallback = cast<linalg::LinalgOp>(host.clone(*op));
  launchKernels(fallback);
  fallback.erase();

  host.setInsertionPoint(branch.thenYield());
  SmallVector<Value> arguments = {host.constant(gpu)};
  auto pass = [&](OpOperand *operand, const LoopList &down,
                  const LoopList &across) {
    LoopList plain = concatenate(stack, down, across);
    bool isPlain = liesAs(op, operand, plain),
         isTransposed =
             !isPlain && liesAs(op, operand, concatenate(stack, across, down));
    arguments.push_back(isPlain || isTransposed
                            ? operand->get()
                            : copyAsMatrices(host, operand, plain));
    arguments.push_back(host.constant(isTransposed));
  };
  pass(product->a, rows, depth);
  pass(product->b, depth, columns);
  arguments.push_back(c->get());
  host.call(DFOPS_RUNTIME(dfopsGpuMultiply), arguments, sizes);
  return true;
}
