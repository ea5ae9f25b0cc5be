//===- Relayouts.cpp - Ops that move a tensor's elements ------------------===//
//
// Upstream lowers a pack only if its tiles are static, and a gather or scatter
// not at all. These go element by element, and so get the guards of an index.
//
//===----------------------------------------------------------------------===//

#include "Relayouts.h"

#include "../Support/PassDetail.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace {

class Expander : ImplicitLocOpBuilder {
public:
  explicit Expander(Operation *op) : ImplicitLocOpBuilder(op->getLoc(), op) {}

  Value expand(linalg::PackOp op) {
    SmallVector<Value> tiles = toValues(op.getMixedTiles());
    size_t rank = op.getSourceRank();
    return generate(op.getDest(), [&](ValueRange packed) -> Value {
      SmallVector<Value> at(packed.take_front(rank));
      if (!op.getOuterDimsPerm().empty())
        applyPermutationToVector(
            at, invertPermutationVector(op.getOuterDimsPerm()));
      Value isInside = arith::ConstantIntOp::create(*this, 1, 1);
      for (auto [axis, tile, inner] : llvm::zip_equal(
               op.getInnerDimsPos(), tiles, packed.drop_front(rank))) {
        at[axis] = arith::AddIOp::create(
            *this, arith::MulIOp::create(*this, at[axis], tile), inner);
        isInside = arith::AndIOp::create(
            *this, isInside,
            arith::CmpIOp::create(*this, arith::CmpIPredicate::ult, at[axis],
                                  dim(op.getSource(), axis)));
      }
      if (!op.getPaddingValue())
        return tensor::ExtractOp::create(*this, op.getSource(), at);
      auto yield = [&](Value value) { scf::YieldOp::create(*this, value); };
      return scf::IfOp::create(
                 *this, isInside,
                 [&](OpBuilder &, Location) {
                   yield(tensor::ExtractOp::create(*this, op.getSource(), at));
                 },
                 [&](OpBuilder &, Location) { yield(op.getPaddingValue()); })
          .getResult(0);
    });
  }

  Value expand(linalg::UnPackOp op) {
    SmallVector<Value> tiles = toValues(op.getMixedTiles());
    return generate(op.getDest(), [&](ValueRange plain) -> Value {
      SmallVector<Value> at(plain), inner;
      for (auto [axis, tile] : llvm::zip_equal(op.getInnerDimsPos(), tiles)) {
        inner.push_back(arith::RemUIOp::create(*this, at[axis], tile));
        at[axis] = arith::DivUIOp::create(*this, at[axis], tile);
      }
      if (!op.getOuterDimsPerm().empty())
        applyPermutationToVector(at, op.getOuterDimsPerm());
      at.append(inner);
      return tensor::ExtractOp::create(*this, op.getSource(), at);
    });
  }

  Value expand(tensor::GatherOp op) {
    RankedTensorType type = op.getType();
    int64_t numLeading = op.getIndicesType().getRank() - 1;
    bool keepsAxes =
        type.getRank() == numLeading + op.getSourceType().getRank();
    SmallVector<OpFoldResult> sizes =
        tensor::getMixedSizes(*this, getLoc(), op.getIndices());
    sizes.pop_back();
    for (auto [axis, size] : llvm::enumerate(
             tensor::getMixedSizes(*this, getLoc(), op.getSource())))
      if (!llvm::is_contained(op.getGatherDims(), int64_t(axis)))
        sizes.push_back(size);
      else if (keepsAxes)
        sizes.push_back(getIndexAttr(1));
    return generate(
        tensor::EmptyOp::create(*this, sizes, type.getElementType()),
        [&](ValueRange at) -> Value {
          return tensor::ExtractOp::create(
              *this, op.getSource(),
              locate(at, op.getIndices(), op.getGatherDims(), op.getSource()));
        });
  }

  Value expand(tensor::ScatterOp op) {
    SmallVector<Value> sizes =
        toValues(tensor::getMixedSizes(*this, getLoc(), op.getSource()));
    auto all = [&](int64_t number) {
      return SmallVector<Value>(sizes.size(),
                                arith::ConstantIndexOp::create(*this, number));
    };
    auto insert = [&](OpBuilder &, Location, ValueRange at, ValueRange dest) {
      Value element = tensor::ExtractOp::create(*this, op.getSource(), at);
      return scf::ValueVector{tensor::InsertOp::create(
          *this, element, dest.front(),
          locate(at, op.getIndices(), op.getScatterDims(), op.getDest()))};
    };
    return scf::buildLoopNest(*this, getLoc(), all(0), sizes, all(1),
                              Value(op.getDest()), insert)
        .results.front();
  }

private:
  SmallVector<Value> toValues(ArrayRef<OpFoldResult> numbers) {
    return getValueOrCreateConstantIndexOp(*this, getLoc(), numbers);
  }
  Value dim(Value tensor, int64_t axis) {
    return createOrFold<tensor::DimOp>(tensor, axis);
  }

  /// A tensor like `dest`, of what `compute` gives for each position.
  Value generate(Value dest, function_ref<Value(ValueRange)> compute) {
    int64_t rank = cast<ShapedType>(dest.getType()).getRank();
    auto body = [&](OpBuilder &, Location, ValueRange) {
      SmallVector<Value> position;
      for (int64_t axis : llvm::seq(rank))
        position.push_back(linalg::IndexOp::create(*this, axis));
      linalg::YieldOp::create(*this, compute(position));
    };
    return linalg::GenericOp::create(*this, dest.getType(), ValueRange(), dest,
                                     getMultiDimIdentityMap(rank),
                                     SmallVector<utils::IteratorType>(
                                         rank, utils::IteratorType::parallel),
                                     body)
        .getResult(0);
  }

  /// Where in `whole` the element lies that is at `position` among the slices.
  SmallVector<Value> locate(ValueRange position, Value indices,
                            ArrayRef<int64_t> axes, Value whole) {
    size_t numLeading = cast<ShapedType>(indices.getType()).getRank() - 1,
           rank = cast<ShapedType>(whole.getType()).getRank();
    SmallVector<Value> at(position.drop_front(numLeading));
    bool keepsAxes = at.size() == rank;
    for (auto [number, axis] : llvm::enumerate(axes)) {
      SmallVector<Value> place(position.take_front(numLeading));
      place.push_back(arith::ConstantIndexOp::create(*this, number));
      Value coordinate = getValueOrCreateCastToIndexLike(
          *this, getLoc(), getIndexType(),
          tensor::ExtractOp::create(*this, indices, place));
      if (keepsAxes)
        at[axis] = coordinate;
      else
        at.insert(at.begin() + axis, coordinate);
    }
    return at;
  }
};

} // namespace

Value dfops::expandRelayout(Operation *op) {
  return TypeSwitch<Operation *, Value>(op)
      .Case<linalg::PackOp, linalg::UnPackOp, tensor::GatherOp,
            tensor::ScatterOp>(
          [](auto typed) { return Expander(typed).expand(typed); })
      .Default(Value());
}
