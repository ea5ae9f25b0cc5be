//===- ProductLoops.cpp - Matrix products in registers --------------------===//
//
// A panel of `B` is packed where the caches hold it, and a tile of `C` stays in
// registers while it crosses the panel. Each element is summed by fused
// multiply-adds: in order, or, where the op allows regrouping, a panel at a
// time, which loses less. So the tile and the width of the vectors never change
// a result. A convolution is a product too, whose panel holds several taps of
// the filter.
//
//===----------------------------------------------------------------------===//

#include "Loops.h"
#include "Products.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::dfops;

static constexpr int64_t kPanelRows = 256;

namespace {

/// Some rounds of a loop.
struct Stretch {
  Value start, size;
};

class ProductBuilder : public LoopBuilder {
public:
  ProductBuilder(const Product &product, unsigned vectorBits)
      : LoopBuilder(product.op), product(product), vectorBits(vectorBits),
        c(op.getDpsInitOperand(0)), element(getElementTypeOrSelf(c->get())),
        lanes(vectorBits / element.getIntOrFloatBitWidth()) {
    sortLoops();
  }

  void build() {
    int64_t rows = product.countRows();
    if (ShapedType::isStatic(rows) || !product.walksB(product.j) ||
        !rowLoops.empty())
      return build(rows);
    // A batch of unknown size is often of one.
    branch(
        equal(sizes[*product.i], 1), [&] { build(1); }, [&] { build(rows); });
  }

private:
  void sortLoops() {
    SmallVector<int64_t> known = op.getStaticLoopRanges();
    SmallVector<unsigned> reductions;
    op.getReductionDims(reductions);
    reductions.pop_back();
    auto fits = [&](unsigned loop) {
      return known[loop] > 0 && known[loop] <= kPanelRows / panelRows;
    };
    if (fits(product.k)) {
      for (panelRows = known[product.k];
           !reductions.empty() && fits(reductions.back());
           panelRows *= known[taps.front()])
        taps.insert(taps.begin(), reductions.pop_back_val());
    } else {
      panelRows = kPanelRows;
    }
    for (unsigned loop : llvm::seq(op.getNumLoops()))
      if (loop != product.i && loop != product.j && picksOutput(op, loop))
        (product.movesB(loop) ? outerLoops : rowLoops).push_back(loop);
    outerLoops.append(reductions);
  }

  void build(int64_t rows) {
    tile = product.chooseTile(rows, vectorBits);
    row = VectorType::get(tile.columns, element);
    // A transposition writes whole squares.
    if (tile.packs)
      panel = allocateOnStack(
          MemRefType::get({panelRows + lanes, tile.columns}, element));
    forEach(outerLoops, [&] {
      forEachStretch(product.k, kPanelRows, [&](Stretch depth) {
        forEachStretch(product.j, tile.columns, [&](Stretch columns) {
          if (tile.packs)
            pack(depth, columns);
          multiplyPanel(depth, columns);
        });
      });
    });
  }

  Value add(Value lhs, Value rhs) {
    return createOrFold<arith::AddIOp>(lhs, rhs);
  }
  Value equal(Value lhs, int64_t rhs) {
    return createOrFold<arith::CmpIOp>(arith::CmpIPredicate::eq, lhs,
                                       index(rhs));
  }
  /// The stretch's round `offset`, or its last.
  Value clamp(Stretch stretch, Value offset) {
    Value last = createOrFold<arith::SubIOp>(stretch.size, index(1));
    return add(stretch.start, createOrFold<arith::MinSIOp>(offset, last));
  }

  void branch(Value condition, function_ref<void()> then,
              function_ref<void()> otherwise) {
    if (std::optional<int64_t> known = getConstantIntValue(condition))
      return *known ? then() : otherwise();
    auto choice = scf::IfOp::create(*this, condition, /*withElseRegion=*/true);
    InsertionGuard guard(*this);
    setInsertionPoint(choice.thenYield());
    then();
    setInsertionPoint(choice.elseYield());
    otherwise();
  }

  void repeat(Value count, int64_t step, function_ref<void(Value)> body) {
    loop(count, step, {}, [&](Value position, ValueRange) {
      body(position);
      return scf::ValueVector();
    });
  }

  void forEach(ArrayRef<unsigned> loops, function_ref<void()> body) {
    nest(loops, {}, [&](ValueRange) {
      body();
      return scf::ValueVector();
    });
  }

  void forEachStretch(std::optional<unsigned> loop, int64_t length,
                      function_ref<void(Stretch)> body) {
    Value size = loop ? sizes[*loop] : index(1);
    std::optional<int64_t> known = getConstantIntValue(size);
    if (known > 0 && *known <= length)
      return body({index(0), size});
    repeat(size, length, [&](Value start) {
      body({start, known && *known % length == 0
                       ? index(length)
                       : arith::MinSIOp::create(
                             *this, arith::SubIOp::create(*this, size, start),
                             index(length))});
    });
  }

  /// The first `count` lanes.
  Value createMask(int64_t size, Value count) {
    Value numbers = arith::ConstantOp::create(
        *this, getI32VectorAttr(llvm::to_vector(llvm::seq<int32_t>(size))));
    Value limit = vector::BroadcastOp::create(
        *this, numbers.getType(),
        arith::IndexCastOp::create(*this, getI32Type(), count));
    return arith::CmpIOp::create(*this, arith::CmpIPredicate::slt, numbers,
                                 limit);
  }

  /// Gives `body` no mask for a full tile, since masks are slow before AVX-512.
  void withMask(Stretch columns, function_ref<void(Value mask)> body) {
    branch(
        equal(columns.size, tile.columns), [&] { body(nullptr); },
        [&] { body(createMask(tile.columns, columns.size)); });
  }

  Value loadVector(VectorType type, OpOperand *operand, Value mask) {
    if (!mask)
      return vector::LoadOp::create(*this, type, operand->get(),
                                    getIndices(operand));
    return vector::MaskedLoadOp::create(
        *this, type, operand->get(), getIndices(operand), mask,
        arith::ConstantOp::create(*this, getZeroAttr(type)));
  }

  /// The panel's row for this round of `k`, at the current taps.
  Value getPanelRow(Value k) {
    Value tap = index(0);
    for (unsigned loop : taps)
      tap = add(createOrFold<arith::MulIOp>(tap, sizes[loop]), positions[loop]);
    return add(createOrFold<arith::MulIOp>(tap, sizes[product.k]), k);
  }

  /// What it puts in the columns past the edge is never stored.
  void pack(Stretch depth, Stretch columns) {
    auto forEachRow = [&](function_ref<void(Value panelRow)> body) {
      repeat(depth.size, 1, [&](Value k) {
        positions[product.k] = add(depth.start, k);
        body(getPanelRow(k));
      });
    };
    forEach(taps, [&] {
      if (product.walksB(product.k))
        return packTransposed(depth, columns);
      if (product.walksB(product.j))
        return withMask(columns, [&](Value mask) {
          positions[product.j] = columns.start;
          forEachRow([&](Value k) {
            vector::StoreOp::create(*this, loadVector(row, product.b, mask),
                                    panel, ValueRange{k, index(0)});
          });
        });
      forEachRow([&](Value k) {
        repeat(index(tile.columns), 1, [&](Value j) {
          positions[product.j] = clamp(columns, j);
          memref::StoreOp::create(*this, load(product.b), panel,
                                  ValueRange{k, j});
        });
      });
    });
  }

  void packTransposed(Stretch depth, Stretch columns) {
    repeat(index(tile.columns), lanes, [&](Value left) {
      repeat(depth.size, lanes, [&](Value top) {
        positions[product.k] = add(depth.start, top);
        Value mask =
            createMask(lanes, arith::SubIOp::create(*this, depth.size, top));
        SmallVector<Value> square;
        for (int64_t j : llvm::seq(lanes)) {
          positions[product.j] = clamp(columns, add(left, index(j)));
          square.push_back(
              loadVector(VectorType::get(lanes, element), product.b, mask));
        }
        for (auto [k, line] : llvm::enumerate(transpose(square)))
          vector::StoreOp::create(
              *this, line, panel,
              ValueRange{getPanelRow(add(top, index(int64_t(k)))), left});
      });
    });
  }

  /// Each perfect shuffle rotates an element's address by one bit.
  SmallVector<Value> transpose(SmallVector<Value> square) {
    int64_t half = lanes / 2;
    for (int64_t round = 1; round < lanes; round *= 2) {
      SmallVector<Value> next;
      for (int64_t line : llvm::seq(lanes)) {
        auto picks = llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
          return line % 2 * half + lane / 2 + lane % 2 * lanes;
        });
        next.push_back(vector::ShuffleOp::create(
            *this, square[line / 2], square[line / 2 + half], picks));
      }
      square = std::move(next);
    }
    return square;
  }

  void multiplyPanel(Stretch depth, Stretch columns) {
    positions[product.j] = columns.start;
    auto multiply = [&](function_ref<void(ArrayRef<Value> rows)> body) {
      forEach(rowLoops, [&] {
        // Rows past the edge repeat the last, and store the same sums again.
        forEachStretch(product.i, tile.rows, [&](Stretch rows) {
          body(llvm::map_to_vector(llvm::seq(tile.rows), [&](int64_t i) {
            return clamp(rows, index(i));
          }));
        });
      });
    };
    bool needsMaskEarly = !tile.packs || !findAccumulator(op);
    multiply([&](ArrayRef<Value> rows) {
      scf::ValueVector sums;
      if (!needsMaskEarly)
        sums = sum(rows, depth, nullptr);
      withMask(columns, [&](Value mask) {
        store(rows, needsMaskEarly ? sum(rows, depth, mask) : sums, mask);
      });
    });
  }

  void moveToRow(Value i) {
    if (product.i)
      positions[*product.i] = i;
  }

  SmallVector<Value> loadTile(ArrayRef<Value> rows, Value mask) {
    return llvm::map_to_vector(rows, [&](Value i) {
      moveToRow(i);
      return loadVector(row, c, mask);
    });
  }

  scf::ValueVector sum(ArrayRef<Value> rows, Stretch depth, Value mask) {
    auto addProducts = [&](Value k, ValueRange partial) {
      positions[product.k] = add(depth.start, k);
      Value line =
          tile.packs
              ? vector::LoadOp::create(*this, row, panel,
                                       ValueRange{getPanelRow(k), index(0)})
              : loadVector(row, product.b, mask);
      scf::ValueVector next;
      for (auto [i, old] : llvm::zip_equal(rows, partial)) {
        moveToRow(i);
        Value factor = vector::BroadcastOp::create(*this, row, load(product.a));
        next.push_back(vector::FMAOp::create(*this, factor, line, old));
      }
      return next;
    };
    Value zeros = arith::ConstantOp::create(
        *this, DenseElementsAttr::get(row, getFloatAttr(element, -0.0)));
    return nest(taps,
                findAccumulator(op) ? SmallVector<Value>(rows.size(), zeros)
                                    : loadTile(rows, mask),
                [&](ValueRange partial) {
                  return loop(depth.size, 1, partial, addProducts);
                });
  }

  void store(ArrayRef<Value> rows, scf::ValueVector sums, Value mask) {
    if (findAccumulator(op))
      for (auto [total, old] : llvm::zip_equal(sums, loadTile(rows, mask)))
        total = arith::AddFOp::create(*this, old, total);
    for (auto [i, total] : llvm::zip_equal(rows, sums)) {
      moveToRow(i);
      if (mask)
        vector::MaskedStoreOp::create(*this, c->get(), getIndices(c), mask,
                                      total);
      else
        vector::StoreOp::create(*this, total, c->get(), getIndices(c));
    }
  }

  const Product &product;
  unsigned vectorBits;
  OpOperand *c;
  Type element;
  int64_t lanes, panelRows = 1;
  /// Each round of the first has panels of its own, and those of the second
  /// share them. A panel holds all rounds of `taps`.
  SmallVector<unsigned> outerLoops, rowLoops, taps;
  Tile tile;
  VectorType row;
  Value panel;
};

} // namespace

void Product::lower(unsigned vectorBits) const {
  ProductBuilder(*this, vectorBits).build();
  op->erase();
}
