//===- Tensors.cpp - Guards of indices, sizes and shapes ------------------===//

#include "Guard.h"

#include "../Support/RuntimeBuilder.h"

#include "mlir/Interfaces/RuntimeVerifiableOpInterface.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

static constexpr StringLiteral kOverflow = "a size overflows";
static constexpr size_t kMostFacts = 32;

static bool hasDynamicShape(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped && !shaped.hasStaticShape();
}

/// Of two sizes, as far as that shows.
static bool isAtMost(Value lhs, Value rhs) {
  std::optional<int64_t> left = getConstantIntValue(lhs),
                         right = getConstantIntValue(rhs);
  if (left && right)
    return uint64_t(*left) <= uint64_t(*right);
  auto first = lhs.getDefiningOp<tensor::DimOp>(),
       second = rhs.getDefiningOp<tensor::DimOp>();
  return lhs == rhs ||
         (first && second && first.getSource() == second.getSource() &&
          isEqualConstantIntOrValue(first.getIndex(), second.getIndex()));
}

namespace {

class TensorGuard : public Guard {
public:
  using Guard::Guard;

  void build() {
    TypeSwitch<Operation *>(op)
        .Case([&](tensor::ExtractOp extract) {
          guardIndices(extract.getTensor(), extract.getIndices());
        })
        .Case([&](tensor::InsertOp insert) {
          guardIndices(insert.getDest(), insert.getIndices());
        })
        .Case([&](tensor::ExtractSliceOp slice) {
          guardSlice(slice.getSource(), slice);
        })
        .Case([&](tensor::InsertSliceOp slice) { guardInsertSlice(slice); })
        .Case([&](tensor::ParallelInsertSliceOp slice) {
          // Its region holds nothing else.
          setInsertionPoint(op->getParentOp());
          guardInsertSlice(slice);
        })
        .Case([&](tensor::ExpandShapeOp expand) { guardExpand(expand); })
        .Case([&](tensor::ConcatOp concat) { guardConcat(concat); })
        .Case([&](tensor::PadOp pad) { guardPad(pad); })
        .Case<tensor::EmptyOp, tensor::GenerateOp>(
            [&](Operation *) { guardSizes(op->getOperands()); })
        .Case(
            [&](tensor::SplatOp splat) { guardSizes(splat.getDynamicSizes()); })
        .Case([&](tensor::DimOp dim) {
          if (auto type = dyn_cast<RankedTensorType>(dim.getSource().getType()))
            require(Predicate::ult, dim.getIndex(), index(type.getRank()),
                    "the tensor has no such axis");
        })
        .Case([&](tensor::CastOp cast) {
          // The runtime checks its own objects.
          if (isDense(cast.getSource().getType()) && isDense(cast.getType()))
            useUpstreamChecks(
                "the tensor does not have the shape that it is cast to");
        })
        .Case<memref::LoadOp, memref::StoreOp, memref::AtomicRMWOp,
              memref::GenericAtomicRMWOp>([&](auto access) {
          guardIndices(access.getMemref(), access.getIndices());
        })
        .Case([&](memref::SubViewOp slice) {
          guardSlice(slice.getSource(), slice);
        })
        .Case([&](memref::DimOp dim) {
          require(Predicate::ult, dim.getIndex(),
                  createOrFold<memref::RankOp>(dim.getSource()),
                  "the memref has no such axis");
        })
        .Case([&](memref::CastOp) {
          useUpstreamChecks(
              "the memref does not have the type that it is cast to");
        })
        .Case([&](memref::CopyOp) {
          useUpstreamChecks("the operands' shapes disagree");
        })
        .Case([&](linalg::LinalgOp structured) { guardLinalg(structured); });
  }

private:
  Value dim(Value tensor, int64_t axis) {
    return linalg::createOrFoldDimOp(*this, getLoc(), tensor, axis);
  }

  /// Of two numbers that are not negative.
  Value addSizes(Value lhs, Value rhs) {
    Value sum = createOrFold<arith::AddIOp>(lhs, rhs);
    require(Predicate::sge, sum, index(0), kOverflow);
    return sum;
  }

  /// The product, and whether it did not overflow.
  std::pair<Value, Value> multiply(Value lhs, Value rhs) {
    Value product = createOrFold<arith::MulIOp>(lhs, rhs);
    if (product == lhs || product == rhs)
      return {product, integer(-1, getI1Type())};
    SmallVector<Value, 2> halves;
    createOrFold<arith::MulSIExtendedOp>(halves, lhs, rhs);
    return {product, compare(Predicate::eq, halves.back(),
                             createOrFold<arith::ShRSIOp>(product, index(63)))};
  }

  void useUpstreamChecks(StringRef problem) {
    if (auto verifiable = dyn_cast<RuntimeVerifiableOpInterface>(op))
      verifiable.generateRuntimeVerification(
          *this, getLoc(),
          [&](Operation *, StringRef) { return describe(problem); });
  }

  void guardSizes(ValueRange sizes) {
    for (Value size : sizes)
      if (!size.getDefiningOp<tensor::DimOp>())
        require(Predicate::sge, size, index(0), "a size is negative");
  }

  /// Whether `position` is below `bound` by the way that it is made, or by a
  /// branch around the op. A kernel without checks can be fused and shared.
  bool isKnownBelow(Value position, Value bound) {
    if (auto round = position.getDefiningOp<linalg::IndexOp>()) {
      auto kernel = round->getParentOfType<linalg::LinalgOp>();
      Value operand;
      unsigned axis = 0;
      if (succeeded(kernel.mapIterationSpaceDimToOperandDim(round.getDim(),
                                                            operand, axis)) &&
          isAtMost(dim(operand, axis), bound))
        return true;
    }
    if (auto rest = position.getDefiningOp<arith::RemUIOp>();
        rest && getConstantIntValue(rest.getRhs()) > 0 &&
        isAtMost(rest.getRhs(), bound))
      return true;
    auto branch = dyn_cast<scf::IfOp>(op->getParentOp());
    if (!branch || op->getBlock() != branch.thenBlock())
      return false;
    SetVector<Value> facts;
    facts.insert(branch.getCondition());
    for (size_t i = 0; i < std::min(facts.size(), kMostFacts); ++i) {
      if (auto both = facts[i].getDefiningOp<arith::AndIOp>())
        facts.insert_range(both.getOperands());
      if (auto test = facts[i].getDefiningOp<arith::CmpIOp>();
          test && test.getPredicate() == Predicate::ult &&
          test.getLhs() == position && isAtMost(test.getRhs(), bound))
        return true;
    }
    return false;
  }

  void guardIndices(Value tensor, ValueRange indices) {
    for (auto [axis, position] : llvm::enumerate(indices))
      if (Value bound = dim(tensor, int64_t(axis));
          !isKnownBelow(position, bound))
        require(Predicate::ult, position, bound, "an index is out of bounds");
  }

  void guardSlice(Value whole, OffsetSizeAndStrideOpInterface slice) {
    for (auto [axis, offset, size, stride] :
         llvm::enumerate(slice.getMixedOffsets(), slice.getMixedSizes(),
                         slice.getMixedStrides())) {
      Value first = index(offset), count = index(size),
            bound = dim(whole, int64_t(axis));
      auto [reach, isExact] =
          multiply(createOrFold<arith::SubIOp>(count, index(1)), index(stride));
      Value last = createOrFold<arith::AddIOp>(first, reach);
      Value endsFit = createOrFold<arith::AndIOp>(
          createOrFold<arith::AndIOp>(compare(Predicate::ult, first, bound),
                                      compare(Predicate::ult, last, bound)),
          isExact);
      guardSizes(count);
      require(createOrFold<arith::OrIOp>(
                  compare(Predicate::eq, count, index(0)), endsFit),
              "the slice is out of bounds");
    }
  }

  template <typename Insert>
  void guardInsertSlice(Insert slice) {
    guardSlice(slice.getDest(), slice);
    llvm::SmallBitVector dropped = slice.getDroppedDims();
    int64_t sourceAxis = 0;
    for (auto [axis, size] : llvm::enumerate(slice.getMixedSizes()))
      if (!dropped[axis])
        require(Predicate::eq, dim(slice.getSource(), sourceAxis++),
                index(size), "the source does not have the slice's shape");
  }

  void guardExpand(tensor::ExpandShapeOp expand) {
    SmallVector<OpFoldResult> sizes = expand.getMixedOutputShape();
    for (auto [axis, group] :
         llvm::enumerate(expand.getReassociationIndices())) {
      Value product = index(1);
      for (int64_t part : group) {
        Value size = index(sizes[part]), isExact;
        guardSizes(size);
        std::tie(product, isExact) = multiply(product, size);
        require(isExact, kOverflow);
      }
      require(Predicate::eq, product, dim(expand.getSrc(), int64_t(axis)),
              "the sizes do not multiply to the source's");
    }
  }

  void guardConcat(tensor::ConcatOp concat) {
    for (auto [axis, size] : llvm::enumerate(concat.getType().getShape())) {
      Value total = dim(concat.getInputs().front(), int64_t(axis));
      for (Value input : concat.getInputs().drop_front()) {
        if (axis == concat.getDim())
          total = addSizes(total, dim(input, int64_t(axis)));
        else
          require(Predicate::eq, dim(input, int64_t(axis)), total,
                  "the inputs' shapes disagree");
      }
      if (ShapedType::isStatic(size))
        require(Predicate::eq, total, index(size),
                "the result has another shape");
    }
  }

  void guardPad(tensor::PadOp pad) {
    for (auto [axis, low, high, size] :
         llvm::enumerate(pad.getMixedLowPad(), pad.getMixedHighPad(),
                         pad.getResultType().getShape())) {
      Value total = dim(pad.getSource(), int64_t(axis));
      for (Value amount : {index(low), index(high)}) {
        require(Predicate::sge, amount, index(0), "padding cannot be negative");
        total = addSizes(total, amount);
      }
      if (ShapedType::isStatic(size))
        require(Predicate::eq, total, index(size),
                "the result has another shape");
    }
  }

  void guardLinalg(linalg::LinalgOp structured) {
    if (llvm::none_of(op->getOperandTypes(), hasDynamicShape))
      return;
    constexpr StringLiteral kProblem = "the operands' shapes disagree";
    // Upstream's checks let any shapes pass if one of them is empty.
    SmallVector<Value> loopSizes(structured.getNumLoops());
    bool hasComputedIndex = false;
    for (OpOperand &operand : op->getOpOperands()) {
      for (auto [axis, expr] : llvm::enumerate(
               structured.getMatchingIndexingMap(&operand).getResults())) {
        auto loop = dyn_cast<AffineDimExpr>(expr);
        hasComputedIndex |= !loop;
        if (!loop)
          continue;
        Value size = dim(operand.get(), int64_t(axis));
        if (Value first = loopSizes[loop.getPosition()])
          require(Predicate::eq, size, first, kProblem);
        else
          loopSizes[loop.getPosition()] = size;
      }
    }
    if (hasComputedIndex)
      useUpstreamChecks(kProblem);
  }
};

} // namespace

void dfops::guardTensorOp(Operation *op) { TensorGuard(op).build(); }
