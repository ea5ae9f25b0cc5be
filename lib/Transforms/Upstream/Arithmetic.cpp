//===- Arithmetic.cpp - Scalar ops that upstream lowers wrongly -----------===//

#include "Expansions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;
using FloatTest = arith::CmpFPredicate;
using IntegerTest = arith::CmpIPredicate;

namespace {

class Expander : ImplicitLocOpBuilder {
public:
  explicit Expander(Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op), op(op) {}

  void run() {
    TypeSwitch<Operation *>(op)
        .Case<arith::AddUIExtendedOp, arith::TruncFOp, index::CeilDivSOp,
              index::FloorDivSOp, math::Atan2Op, math::ClampFOp, math::FPowIOp,
              math::IPowIOp, math::IsInfOp, math::IsNormalOp, math::RsqrtOp>(
            [&](auto typed) { expand(typed); })
        .Case<arith::SIToFPOp, arith::UIToFPOp>(
            [&](Operation *) { expandIntegerToFloat(); });
  }

private:
  template <typename Op, typename... Arguments>
  Value make(Arguments... arguments) {
    return Op::create(*this, arguments...);
  }
  /// The element type in the op's shape, which is a vector's or none.
  Type shaped(Type type) const {
    auto vector = dyn_cast<VectorType>(op->getResult(0).getType());
    return vector ? vector.clone(getElementTypeOrSelf(type)) : type;
  }
  static unsigned getWidth(Type type) {
    return getElementTypeOrSelf(type).getIntOrFloatBitWidth();
  }
  static bool isIndex(Type type) {
    return getElementTypeOrSelf(type).isIndex();
  }
  Value splat(TypedAttr number) {
    auto vector = dyn_cast<VectorType>(shaped(number.getType()));
    return make<arith::ConstantOp>(
        vector ? TypedAttr(DenseElementsAttr::get(vector, number)) : number);
  }
  Value constant(Type type, const APInt &value) {
    return splat(getIntegerAttr(getElementTypeOrSelf(type), value));
  }
  Value constant(Type type, const APFloat &value) {
    return splat(getFloatAttr(getElementTypeOrSelf(type), value));
  }
  Value convert(Value number, Type type) {
    type = shaped(type);
    if (number.getType() == type)
      return number;
    return getWidth(number.getType()) < getWidth(type)
               ? make<arith::ExtFOp>(type, number)
               : make<arith::TruncFOp>(type, number);
  }
  static const llvm::fltSemantics &getFormat(Value number) {
    return cast<FloatType>(getElementTypeOrSelf(number)).getFloatSemantics();
  }
  void replace(ValueRange results) {
    op->replaceAllUsesWith(results);
    op->erase();
  }

  /// Upstream's lowering crashes on `index`.
  void expand(arith::AddUIExtendedOp add) {
    if (!isIndex(add.getSum().getType()))
      return;
    Value sum = make<arith::AddIOp>(add.getLhs(), add.getRhs());
    replace({sum, make<arith::CmpIOp>(IntegerTest::ult, sum, add.getLhs())});
  }

  /// Upstream negates the dividend, which overflows for the least one.
  void expand(index::CeilDivSOp divide) {
    replace(make<arith::CeilDivSIOp>(divide.getLhs(), divide.getRhs()));
  }

  /// Upstream also divides a neighbour of the dividend, which may trap.
  void expand(index::FloorDivSOp divide) {
    replace(make<arith::FloorDivSIOp>(divide.getLhs(), divide.getRhs()));
  }

  /// Upstream has no lowering for `index`.
  void expand(math::IPowIOp power) {
    auto toInteger = [&](Value value) {
      return make<arith::IndexCastOp>(shaped(getI64Type()), value);
    };
    if (!isIndex(power.getType()))
      return;
    Value base = toInteger(power.getLhs()),
          exponent = toInteger(power.getRhs());
    replace(make<arith::IndexCastOp>(power.getType(),
                                     make<math::IPowIOp>(base, exponent)));
  }

  /// LLVM goes to bf16 through f32, and so rounds twice. An integer that is
  /// first rounded to odd loses nothing on the way.
  void expandIntegerToFloat() {
    constexpr unsigned kDigitsOfF32 = 24;
    Value input = op->getOperand(0);
    Type type = input.getType();
    unsigned width = getWidth(type);
    if (!getElementTypeOrSelf(op->getResult(0)).isBF16() ||
        width <= kDigitsOfF32)
      return;
    Value size = isa<arith::SIToFPOp>(op) ? make<math::AbsIOp>(input) : input;
    Value lost = make<arith::ShRUIOp>(
        constant(type, APInt::getLowBitsSet(width, width - kDigitsOfF32)),
        make<math::CountLeadingZerosOp>(
            make<arith::OrIOp>(size, constant(type, APInt(width, 1)))));
    Value sticky = make<arith::AddIOp>(make<arith::AndIOp>(input, lost), lost);
    op->setOperand(
        0,
        make<arith::XOrIOp>(
            make<arith::OrIOp>(make<arith::OrIOp>(input, sticky), lost), lost));
  }

  /// Upstream passes the rounding mode to LLVM as a mere assumption, and the
  /// result is rounded to nearest. This steps from there to its neighbour.
  void expand(arith::TruncFOp truncate) {
    using Mode = arith::RoundingMode;
    Mode mode = truncate.getRoundingmode().value_or(Mode::to_nearest_even);
    truncate.removeRoundingmodeAttr();
    if (mode == Mode::to_nearest_even)
      return;
    Value exact = truncate.getIn(), size = make<math::AbsFOp>(exact);
    Type narrow = truncate.getType(),
         bitsType = shaped(getIntegerType(getWidth(narrow)));
    auto getSize = [&](Value bits) {
      return make<math::AbsFOp>(
          convert(make<arith::BitcastOp>(narrow, bits), exact.getType()));
    };
    auto addIf = [&](Value bits, Value condition) {
      return make<arith::AddIOp>(bits,
                                 make<arith::ExtUIOp>(bitsType, condition));
    };
    Value nearest = make<arith::BitcastOp>(bitsType, convert(exact, narrow));
    Value isTooLarge =
        make<arith::CmpFOp>(FloatTest::OGT, getSize(nearest), size);
    Value bits = make<arith::SubIOp>(
        nearest, make<arith::ExtUIOp>(bitsType, isTooLarge));
    Value zero = constant(exact.getType(), APFloat::getZero(getFormat(exact)));
    Value lost = make<arith::SubFOp>(size, getSize(bits));
    Value isInexact = make<arith::CmpFOp>(FloatTest::OGT, lost, zero);
    if (mode == Mode::to_nearest_away) {
      Value gained = make<arith::SubFOp>(getSize(addIf(bits, isInexact)), size);
      Value isTie = make<arith::CmpFOp>(FloatTest::OEQ, lost, gained);
      bits = make<arith::SelectOp>(isTie, addIf(bits, isInexact), nearest);
    } else if (mode != Mode::toward_zero) {
      Value leadsAway = make<arith::CmpFOp>(
          mode == Mode::upward ? FloatTest::OGT : FloatTest::OLT, exact, zero);
      bits = addIf(bits, make<arith::AndIOp>(isInexact, leadsAway));
    }
    replace(make<arith::BitcastOp>(narrow, bits));
  }

  /// Upstream multiplies again and again, and the error grows with the
  /// exponent. A wide exponent is split into two that doubles hold exactly.
  void expand(math::FPowIOp power) {
    Type wide =
        getWidth(power.getType()) > 64 ? power.getType() : shaped(getF64Type());
    Value base = convert(power.getLhs(), wide), exponent = power.getRhs();
    auto raise = [&](Value part) {
      return make<math::PowFOp>(base, make<arith::SIToFPOp>(wide, part));
    };
    if (isIndex(exponent.getType()))
      exponent = make<arith::IndexCastOp>(shaped(getI64Type()), exponent);
    if (getWidth(exponent.getType()) != 64)
      return replace(convert(raise(exponent), power.getType()));
    Value low = make<arith::RemSIOp>(
        exponent, constant(getI64Type(), APInt::getOneBitSet(64, 32)));
    Value ofLow = raise(low);
    replace(convert(
        make<arith::MulFOp>(ofLow, raise(make<arith::SubIOp>(exponent, low))),
        power.getType()));
  }

  /// The folder, which upstream's own passes run, gives NaN for two zeros. A
  /// one of the same sign gives the same angle.
  void expand(math::Atan2Op angle) {
    Value y = angle.getLhs(), x = angle.getRhs();
    Value zero = constant(x.getType(), APFloat::getZero(getFormat(x)));
    Value one = constant(x.getType(), APFloat::getOne(getFormat(x)));
    Value yIsZero = make<arith::CmpFOp>(FloatTest::OEQ, y, zero);
    Value areZeros = make<arith::AndIOp>(
        yIsZero, make<arith::CmpFOp>(FloatTest::OEQ, x, zero));
    angle.getRhsMutable().assign(
        make<arith::SelectOp>(areZeros, make<math::CopySignOp>(one, x), x));
  }

  /// Upstream rounds the root to 16 bits before it divides.
  void expand(math::RsqrtOp root) {
    if (getWidth(root.getType()) == 16)
      replace(
          convert(make<math::RsqrtOp>(convert(root.getOperand(), getF32Type()),
                                      root.getFastmath()),
                  root.getType()));
  }

  // Upstream has no lowering of these three.

  void expand(math::ClampFOp clamp) {
    replace(make<arith::MaximumFOp>(
        make<arith::MinimumFOp>(clamp.getValue(), clamp.getMax()),
        clamp.getMin()));
  }

  Value compareSize(FloatTest test, const APFloat &bound) {
    Value size = make<math::AbsFOp>(op->getOperand(0));
    return make<arith::CmpFOp>(test, size, constant(size.getType(), bound));
  }

  void expand(math::IsInfOp test) {
    replace(compareSize(FloatTest::OEQ,
                        APFloat::getInf(getFormat(test.getOperand()))));
  }

  void expand(math::IsNormalOp test) {
    const llvm::fltSemantics &format = getFormat(test.getOperand());
    Value isFinite = compareSize(FloatTest::OLT, APFloat::getInf(format));
    replace(make<arith::AndIOp>(
        isFinite,
        compareSize(FloatTest::OGE, APFloat::getSmallestNormalized(format))));
  }

  Operation *op;
};

} // namespace

void dfops::expandArithmetic(Operation *op) { Expander(op).run(); }
