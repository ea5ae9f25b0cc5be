//===- Products.cpp - Matrix products in registers ------------------------===//
//
// A panel of `B` is packed where the first-level cache holds it, and a tile of
// `C` stays in registers while it crosses the panel. Each element is summed
// by fused multiply-adds: in order, or, where the op allows regrouping, a panel
// at a time, which loses less. Any other loops go around that product, so a
// convolution is one too: of a row of the image and a tap of the filter.
//
//===----------------------------------------------------------------------===//

#include "Products.h"
#include "Loops.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::dfops;

// A tile fills twelve of AVX2's sixteen registers.
static constexpr int64_t kTileRows = 6, kTileBits = 512;
static constexpr int64_t kPanelRows = 256;
static constexpr int64_t kFewestColumns = 4, kFewestProducts = 16 << 10;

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
  auto buffer = dyn_cast<MemRefType>(type);
  AffineMap result = op.getMatchingIndexingMap(c);
  if (!isa<Float32Type, Float64Type>(type.getElementType()) ||
      type.getRank() < 2 || type.getRank() != op.getNumParallelLoops() ||
      (buffer && !buffer.isLastDimUnitStride()) || !readsWindowsAtMost(op))
    return std::nullopt;

  SmallVector<unsigned> reductions;
  op.getReductionDims(reductions);
  unsigned j = result.getDimPosition(type.getRank() - 1), k = reductions.back();
  auto follows = [&](OpOperand *operand, unsigned loop) {
    return op.getMatchingIndexingMap(operand).isFunctionOfDim(loop);
  };
  if (follows(a, j))
    std::swap(a, b);
  unsigned rowAxis = type.getRank() - 2;
  while (rowAxis > 0 && follows(b, result.getDimPosition(rowAxis)))
    --rowAxis;
  unsigned i = result.getDimPosition(rowAxis);
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  if (follows(a, j) || follows(b, i) || follows(c, k) ||
      (ShapedType::isStatic(sizes[j]) && sizes[j] < kFewestColumns) ||
      (reductions.size() > 1 && sizes[k] == 1) ||
      (!op.hasDynamicShape() && llvm::product_of(sizes) < kFewestProducts))
    return std::nullopt;
  return Product{op, a, b, i, j, k};
}

namespace {

class ProductBuilder : LoopBuilder {
public:
  explicit ProductBuilder(const Product &product)
      : LoopBuilder(product.op), product(product), c(op.getDpsInitOperand(0)),
        element(getElementTypeOrSelf(c->get())),
        row(VectorType::get(kTileBits / element.getIntOrFloatBitWidth(),
                            element)) {}

  void build() {
    panel = allocateOnStack(
        MemRefType::get({kPanelRows, row.getNumElements()}, element));
    auto batches =
        llvm::filter_to_vector(llvm::seq(op.getNumLoops()), [&](unsigned loop) {
          return loop != product.i && loop != product.j && loop != product.k;
        });
    nest(batches, {}, [&](ValueRange) {
      forEachStretch(product.k, kPanelRows, [&](Value top, Value depth) {
        forEachStretch(product.j, row.getNumElements(),
                       [&](Value left, Value width) {
                         pack(top, depth, left, width);
                         Value mask = createMask(width);
                         forEachStretch(product.i, kTileRows,
                                        [&](Value first, Value height) {
                                          multiplyTile(getRows(first, height),
                                                       left, mask, top, depth);
                                        });
                       });
      });
      return scf::ValueVector();
    });
  }

private:
  Value add(Value lhs, Value rhs) {
    return createOrFold<arith::AddIOp>(lhs, rhs);
  }

  void repeat(Value count, int64_t step, function_ref<void(Value)> body) {
    loop(count, step, {}, [&](Value position, ValueRange) {
      body(position);
      return scf::ValueVector();
    });
  }

  void forEachStretch(unsigned loop, int64_t length,
                      function_ref<void(Value start, Value size)> body) {
    repeat(sizes[loop], length, [&](Value start) {
      Value left = arith::SubIOp::create(*this, sizes[loop], start);
      body(start, arith::MinSIOp::create(*this, left, index(length)));
    });
  }

  Value createMask(Value width) {
    VectorType type = row.clone(getI32Type());
    Value lanes = arith::ConstantOp::create(
        *this, getI32VectorAttr(
                   llvm::to_vector(llvm::seq<int32_t>(row.getNumElements()))));
    Value limit = vector::BroadcastOp::create(
        *this, type, arith::IndexCastOp::create(*this, getI32Type(), width));
    return arith::CmpIOp::create(*this, arith::CmpIPredicate::slt, lanes,
                                 limit);
  }

  /// Columns past the edge repeat the last one. They are never stored.
  void pack(Value top, Value depth, Value left, Value width) {
    auto copy = [&](function_ref<Value(Value)> getColumn) {
      repeat(depth, 1, [&](Value k) {
        repeat(index(row.getNumElements()), 1, [&](Value j) {
          positions[product.k] = add(top, k);
          positions[product.j] = add(left, getColumn(j));
          memref::StoreOp::create(*this, load(product.b), panel,
                                  ValueRange{k, j});
        });
      });
    };
    Value last = arith::SubIOp::create(*this, width, index(1));
    Value isFull = arith::CmpIOp::create(*this, arith::CmpIPredicate::eq, width,
                                         index(row.getNumElements()));
    auto branch = scf::IfOp::create(*this, isFull, /*withElseRegion=*/true);
    InsertionGuard guard(*this);
    setInsertionPoint(branch.thenYield());
    copy([](Value j) { return j; });
    setInsertionPoint(branch.elseYield());
    copy([&](Value j) { return arith::MinSIOp::create(*this, j, last); });
  }

  /// Rows past the edge repeat the last one, and store the same sums again.
  SmallVector<Value> getRows(Value first, Value height) {
    Value last = arith::SubIOp::create(*this, height, index(1));
    return llvm::map_to_vector(llvm::seq(kTileRows), [&](int64_t i) {
      return add(first, arith::MinSIOp::create(*this, index(i), last));
    });
  }

  void multiplyTile(ArrayRef<Value> rows, Value left, Value mask, Value top,
                    Value depth) {
    positions[product.j] = left;
    Value zeros = arith::ConstantOp::create(*this, getZeroAttr(row));
    auto before = llvm::map_to_vector(rows, [&](Value i) -> Value {
      positions[product.i] = i;
      return vector::MaskedLoadOp::create(*this, row, c->get(), getIndices(c),
                                          mask, zeros);
    });
    bool regroups = findAccumulator(op);
    SmallVector<Value> initial(before);
    if (regroups)
      llvm::fill(initial, arith::NegFOp::create(*this, zeros).getResult());
    scf::ValueVector sums =
        loop(depth, 1, initial, [&](Value k, ValueRange partial) {
          positions[product.k] = add(top, k);
          Value packed = vector::LoadOp::create(*this, row, panel,
                                                ValueRange{k, index(0)});
          scf::ValueVector next;
          for (auto [i, sum] : llvm::zip_equal(rows, partial)) {
            positions[product.i] = i;
            Value factor =
                vector::BroadcastOp::create(*this, row, load(product.a));
            next.push_back(vector::FMAOp::create(*this, factor, packed, sum));
          }
          return next;
        });
    for (auto [i, old, sum] : llvm::zip_equal(rows, before, sums)) {
      positions[product.i] = i;
      if (regroups)
        sum = arith::AddFOp::create(*this, old, sum);
      vector::MaskedStoreOp::create(*this, c->get(), getIndices(c), mask, sum);
    }
  }

  const Product &product;
  OpOperand *c;
  Type element;
  VectorType row;
  Value panel;
};

} // namespace

void Product::lower() const {
  ProductBuilder(*this).build();
  op->erase();
}
