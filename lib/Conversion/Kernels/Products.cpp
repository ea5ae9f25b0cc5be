//===- Products.cpp - Finding matrix products, and their tiles ------------===//

#include "Products.h"
#include "Loops.h"

using namespace mlir;
using namespace mlir::dfops;

static constexpr int64_t kFewestColumns = 4, kFewestProducts = 16 << 10;

static bool follows(linalg::LinalgOp op, OpOperand *operand, unsigned loop) {
  return op.getMatchingIndexingMap(operand).isFunctionOfDim(loop);
}

static bool hasUnitStride(Value value) {
  auto buffer = dyn_cast<MemRefType>(value.getType());
  return !buffer || buffer.isLastDimUnitStride();
}

std::optional<Product> Product::match(linalg::LinalgOp op) {
  if (op.getNumDpsInputs() != 2 || op.getNumDpsInits() != 1 ||
      op.getNumReductionLoops() == 0 ||
      op.getBlock()->getOperations().size() != 3 ||
      !linalg::detail::isContractionBody(
          *op.getBlock(), [](Operation *first, Operation *second) {
            return isa<arith::MulFOp>(first) && isa<arith::AddFOp>(second);
          }))
    return std::nullopt;
  OpOperand *a = op.getDpsInputOperand(0), *b = op.getDpsInputOperand(1),
            *c = op.getDpsInitOperand(0);
  auto type = cast<ShapedType>(c->get().getType());
  AffineMap result = op.getMatchingIndexingMap(c);
  if (!isa<Float32Type, Float64Type>(type.getElementType()) ||
      type.getRank() == 0 || type.getRank() != op.getNumParallelLoops() ||
      !hasUnitStride(c->get()) || !readsWindowsAtMost(op))
    return std::nullopt;

  SmallVector<unsigned> reductions;
  op.getReductionDims(reductions);
  unsigned j = result.getDimPosition(type.getRank() - 1), k = reductions.back();
  if (follows(op, a, j))
    std::swap(a, b);
  Product product{op, a, b, std::nullopt, j, k};
  for (int64_t axis : llvm::seq(type.getRank() - 1))
    if (!product.movesB(result.getDimPosition(axis)))
      product.i = result.getDimPosition(axis);
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  // One row times a transposed matrix is dot products, which need no tiles.
  if (follows(op, a, j) || follows(op, c, k) ||
      (product.countRows() == 1 && !product.walksB(j)) ||
      (ShapedType::isStatic(sizes[j]) && sizes[j] < kFewestColumns) ||
      (reductions.size() > 1 && sizes[k] == 1) ||
      (!op.hasDynamicShape() && llvm::product_of(sizes) < kFewestProducts))
    return std::nullopt;
  return product;
}

bool Product::movesB(unsigned loop) const { return follows(op, b, loop); }

bool Product::walksB(unsigned loop) const {
  ArrayRef<AffineExpr> subscripts = op.getMatchingIndexingMap(b).getResults();
  return !subscripts.empty() && hasUnitStride(b->get()) &&
         subscripts.back() == getAffineDimExpr(loop, op.getContext()) &&
         llvm::none_of(subscripts.drop_back(), [&](AffineExpr subscript) {
           return subscript.isFunctionOfDim(loop);
         });
}

int64_t Product::countRows() const {
  int64_t rows = 1;
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (loop != j && picksOutput(op, loop) && !movesB(loop) &&
        (ShapedType::isDynamic(size) || llvm::MulOverflow(rows, size, rows)))
      return ShapedType::kDynamic;
  return rows;
}

Tile Product::chooseTile(int64_t rows, unsigned vectorBits) const {
  // Three quarters of the registers hold sums. AVX-512 has twice as many.
  int64_t mostSums = vectorBits >= 512 ? 24 : 12;
  constexpr int64_t kFewRows = 6, kMostRows = 8, kMostVectors = 8;
  int64_t lanes =
      vectorBits / getElementTypeOrSelf(b->get()).getIntOrFloatBitWidth();
  bool packs = ShapedType::isDynamic(rows) || rows > kFewRows || !walksB(j);
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  int64_t height = !i                                ? 1
                   : ShapedType::isStatic(sizes[*i]) ? sizes[*i]
                   : packs                           ? kMostRows
                                                     : rows;
  height = std::clamp<int64_t>(height, 1, kMostRows);
  int64_t vectors = std::min(mostSums / (packs ? kFewRows : height),
                             height == 1 ? kMostVectors : mostSums / kFewRows);
  if (ShapedType::isStatic(sizes[j]))
    vectors = std::min(vectors, llvm::divideCeilSigned(sizes[j], lanes));
  height = std::min(height, mostSums / vectors);
  // The last tile repeats rows, so a slightly lower one may do less in all.
  if (int64_t size = i ? sizes[*i] : 1; size > height)
    for (int64_t lower = height - 1; 3 * lower * vectors >= 2 * mostSums;
         --lower)
      if (llvm::alignTo(size, lower) < llvm::alignTo(size, height) * 15 / 16)
        height = lower;
  return {height, vectors * lanes, packs};
}
