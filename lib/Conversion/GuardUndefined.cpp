//===- GuardUndefined.cpp - Assert what upstream ops leave undefined ------===//

#include "RuntimeBuilder.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/RuntimeVerifiableOpInterface.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_GUARDUNDEFINEDPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;
using Predicate = arith::CmpIPredicate;

static bool hasDynamicShape(Type type) {
  return !asTensorType(type).hasStaticShape();
}

namespace {

/// Builds the assertions for one op, leaving out those that fold.
class Guard : public ImplicitLocOpBuilder {
public:
  explicit Guard(Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op), op(op) {}

  void build() {
    TypeSwitch<Operation *>(op)
        .Case<arith::DivSIOp, arith::RemSIOp, arith::CeilDivSIOp,
              arith::FloorDivSIOp>(
            [&](auto) { guardDivision(/*isSigned=*/true); })
        .Case<arith::DivUIOp, arith::RemUIOp, arith::CeilDivUIOp>(
            [&](auto) { guardDivision(/*isSigned=*/false); })
        .Case([&](scf::ForOp loop) {
          require(loop.getUnsignedCmp() ? Predicate::ne : Predicate::sgt,
                  loop.getStep(), integer(0, loop.getStep().getType()),
                  "the step must be positive");
        })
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
        .Case([&](tensor::ExpandShapeOp expand) { guardExpand(expand); })
        .Case([&](tensor::ConcatOp concat) { guardConcat(concat); })
        .Case([&](tensor::PadOp pad) {
          for (Value amount : llvm::concat<Value>(pad.getLow(), pad.getHigh()))
            require(Predicate::sge, amount, index(0),
                    "padding cannot be negative");
        })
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
        .Case([&](linalg::LinalgOp structured) { guardLinalg(structured); });
  }

private:
  Value integer(int64_t value, Type type) {
    return arith::ConstantOp::create(*this, getIntegerAttr(type, value));
  }
  Value index(OpFoldResult value) {
    return getValueOrCreateConstantIndexOp(*this, getLoc(), value);
  }
  Value index(int64_t value) { return integer(value, getIndexType()); }
  Value dim(Value tensor, int64_t axis) {
    return createOrFold<tensor::DimOp>(tensor, axis);
  }
  Value compare(Predicate predicate, Value lhs, Value rhs) {
    return createOrFold<arith::CmpIOp>(predicate, lhs, rhs);
  }

  void require(Value condition, StringRef problem) {
    if (!matchPattern(condition, m_One()))
      cf::AssertOp::create(
          *this, condition,
          (op->getName().getStringRef() + ": " + problem).str());
  }
  void require(Predicate predicate, Value lhs, Value rhs, StringRef problem) {
    require(compare(predicate, lhs, rhs), problem);
  }

  void useUpstreamChecks(StringRef problem) {
    if (auto verifiable = dyn_cast<RuntimeVerifiableOpInterface>(op))
      verifiable.generateRuntimeVerification(
          *this, getLoc(), [&](Operation *, StringRef) {
            return (op->getName().getStringRef() + ": " + problem).str();
          });
  }

  void guardDivision(bool isSigned) {
    Value dividend = op->getOperand(0), divisor = op->getOperand(1);
    Type type = divisor.getType();
    require(Predicate::ne, divisor, integer(0, type), "division by zero");
    if (!isSigned)
      return;
    APInt least = APInt::getSignedMinValue(
        type.isIndex() ? 64 : type.getIntOrFloatBitWidth());
    require(createOrFold<arith::OrIOp>(
                compare(Predicate::ne, dividend,
                        integer(least.getSExtValue(), type)),
                compare(Predicate::ne, divisor, integer(-1, type))),
            "the quotient overflows");
  }

  void guardIndices(Value tensor, ValueRange indices) {
    for (auto [axis, position] : llvm::enumerate(indices))
      require(Predicate::ult, position, dim(tensor, int64_t(axis)),
              "an index is out of bounds");
  }

  void guardSlice(Value whole, OffsetSizeAndStrideOpInterface slice) {
    for (auto [axis, offset, size, stride] :
         llvm::enumerate(slice.getMixedOffsets(), slice.getMixedSizes(),
                         slice.getMixedStrides())) {
      Value first = index(offset), count = index(size),
            bound = dim(whole, int64_t(axis));
      Value last = createOrFold<arith::AddIOp>(
          first,
          createOrFold<arith::MulIOp>(
              createOrFold<arith::SubIOp>(count, index(1)), index(stride)));
      Value endsFit =
          createOrFold<arith::AndIOp>(compare(Predicate::ult, first, bound),
                                      compare(Predicate::ult, last, bound));
      require(Predicate::sge, count, index(0), "a size is negative");
      require(createOrFold<arith::OrIOp>(
                  compare(Predicate::eq, count, index(0)), endsFit),
              "the slice is out of bounds");
    }
  }

  void guardInsertSlice(tensor::InsertSliceOp slice) {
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
        require(Predicate::sge, index(sizes[part]), index(0),
                "a size is negative");
        product = createOrFold<arith::MulIOp>(product, index(sizes[part]));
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
          total = createOrFold<arith::AddIOp>(total, dim(input, int64_t(axis)));
        else
          require(Predicate::eq, dim(input, int64_t(axis)), total,
                  "the inputs' shapes disagree");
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

  Operation *op;
};

struct GuardUndefinedPass
    : dfops::impl::GuardUndefinedPassBase<GuardUndefinedPass> {
  void runOnOperation() override {
    getOperation().walk([](Operation *op) { Guard(op).build(); });
  }
};

} // namespace
