//===- Scalars.cpp - Guards of arithmetic and loops -----------------------===//
//
// What would trap or hang is an error. What would be poison gets a value
// instead, since a correct program may compute poison and not use it.
//
//===----------------------------------------------------------------------===//

#include "Guard.h"

#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

namespace {

class ScalarGuard : public Guard {
public:
  using Guard::Guard;

  void build() {
    // A broken promise of no overflow would be poison too.
    if (isa<arith::ArithDialect>(op->getDialect())) {
      if (auto flagged =
              dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
        op->setAttr(flagged.getIntegerOverflowAttrName(),
                    getAttr<arith::IntegerOverflowFlagsAttr>(
                        arith::IntegerOverflowFlags::none));
      TypeSwitch<Operation *>(op)
          .Case<arith::DivSIOp, arith::DivUIOp, arith::ShRSIOp, arith::ShRUIOp>(
              [](auto inexact) { inexact.setIsExact(false); });
    }
    TypeSwitch<Operation *>(op)
        .Case<arith::DivSIOp, arith::RemSIOp, arith::CeilDivSIOp,
              arith::FloorDivSIOp, index::DivSOp, index::RemSOp,
              index::CeilDivSOp, index::FloorDivSOp>(
            [&](Operation *) { guardDivision(/*isSigned=*/true); })
        .Case<arith::DivUIOp, arith::RemUIOp, arith::CeilDivUIOp, index::DivUOp,
              index::RemUOp, index::CeilDivUOp>(
            [&](Operation *) { guardDivision(/*isSigned=*/false); })
        .Case([&](math::IPowIOp power) { guardPower(power); })
        .Case([&](scf::ForOp loop) {
          guardStep(loop.getStep(), loop.getUnsignedCmp());
        })
        .Case<scf::ParallelOp, scf::ForallOp>([&](LoopLikeOpInterface loop) {
          SmallVector<OpFoldResult> steps = *loop.getLoopSteps();
          for (OpFoldResult step : steps)
            guardStep(index(step), /*isUnsigned=*/false);
        })
        .Case([&](ub::UnreachableOp) {
          require(integer(0, getI1Type()), "it was reached");
        })
        .Case<arith::ShLIOp, arith::ShRUIOp, index::ShlOp, index::ShrUOp>(
            [&](Operation *) { defineLogicalShift(); })
        .Case<arith::ShRSIOp, index::ShrSOp>([&](Operation *) {
          op->setOperand(1, createOrFold<arith::MinUIOp>(op->getOperand(1),
                                                         getLargestShift()));
        })
        .Case<arith::FPToSIOp, arith::FPToUIOp>(
            [&](Operation *) { saturate(isa<arith::FPToSIOp>(op)); })
        .Case([&](ub::PoisonOp poison) { replaceWithZero(poison); });
  }

private:
  void guardDivision(bool isSigned) {
    Value dividend = op->getOperand(0), divisor = op->getOperand(1);
    Type type = divisor.getType();
    require(Predicate::ne, divisor, integer(0, type), "division by zero");
    if (!isSigned)
      return;
    APInt least = APInt::getSignedMinValue(getIntegerWidth(type));
    require(createOrFold<arith::OrIOp>(
                compare(Predicate::ne, dividend, integer(least, type)),
                compare(Predicate::ne, divisor, integer(-1, type))),
            "the quotient overflows");
  }

  void guardPower(math::IPowIOp power) {
    Value zero = integer(0, power.getType());
    require(createOrFold<arith::OrIOp>(
                compare(Predicate::ne, power.getLhs(), zero),
                compare(Predicate::sge, power.getRhs(), zero)),
            "zero has no negative power");
  }

  void guardStep(Value step, bool isUnsigned) {
    require(isUnsigned ? Predicate::ne : Predicate::sgt, step,
            integer(0, step.getType()), "the step must be positive");
  }

  Value getLargestShift() {
    Type type = op->getResult(0).getType();
    return integer(getIntegerWidth(type) - 1, type);
  }

  /// Makes the op's result `value` wherever the condition holds.
  void overrideResult(Value condition, Value value) {
    if (matchPattern(condition, m_Zero()))
      return;
    InsertionGuard guard(*this);
    setInsertionPointAfter(op);
    Value result = op->getResult(0);
    auto select = arith::SelectOp::create(*this, condition, value, result);
    result.replaceAllUsesExcept(select, select);
  }

  void defineLogicalShift() {
    Value amount = op->getOperand(1);
    overrideResult(compare(Predicate::ugt, amount, getLargestShift()),
                   integer(0, amount.getType()));
  }

  void saturate(bool isSigned) {
    Value input = op->getOperand(0);
    Type type = op->getResult(0).getType();
    unsigned width = getIntegerWidth(type);
    auto exceeds = [&](arith::CmpFPredicate predicate, double bound) -> Value {
      return arith::CmpFOp::create(
          *this, predicate, input,
          splat(getFloatAttr(getElementTypeOrSelf(input), bound),
                input.getType()));
    };
    double limit = std::ldexp(1.0, int(width) - isSigned);
    overrideResult(exceeds(arith::CmpFPredicate::OGE, limit),
                   integer(isSigned ? APInt::getSignedMaxValue(width)
                                    : APInt::getMaxValue(width),
                           type));
    if (isSigned)
      overrideResult(exceeds(arith::CmpFPredicate::OLE, -limit),
                     integer(APInt::getSignedMinValue(width), type));
    overrideResult(exceeds(isSigned ? arith::CmpFPredicate::UNO
                                    : arith::CmpFPredicate::ULE,
                           0),
                   integer(0, type));
  }

  void replaceWithZero(ub::PoisonOp poison) {
    Type element = getElementTypeOrSelf(poison.getType());
    if (!element.isSignlessIntOrIndexOrFloat() ||
        isa<BaseMemRefType>(poison.getType()))
      return;
    Value zero = splat(getZeroAttr(element), poison.getType());
    if (auto tensor = dyn_cast<RankedTensorType>(poison.getType()))
      zero = tensor::SplatOp::create(*this, zero, tensor);
    poison.replaceAllUsesWith(zero);
    poison.erase();
  }
};

} // namespace

void dfops::guardScalarOp(Operation *op) { ScalarGuard(op).build(); }
