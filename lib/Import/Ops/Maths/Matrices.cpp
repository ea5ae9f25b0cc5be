//===- Matrices.cpp - Factors, inverses and determinants ------------------===//
//
// Each is an elimination, on stacks `[count, rows, columns]` of doubles. Every
// step is one kernel over the whole stack.
//
//===----------------------------------------------------------------------===//

#include "../../Builders/Kernels.h"
#include "../NodeBuilder.h"
#include "Maths.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

namespace {

/// The node's first input is a stack of square matrices.
class Matrices {
public:
  explicit Matrices(NodeBuilder &b)
      : b(b), element(getElementType(b.input(0))), f64(b.getF64Type()),
        batch(getBatch(b.input(0))), size(getSizeFromEnd(b.input(0), 1)) {
    b.require(b.equal(size, getSizeFromEnd(b.input(0), 2)),
              "the matrix is not square");
  }

  void convertCholesky();
  void convertTriangularSolve();
  void convertSolve();
  void convertDeterminant();

private:
  using Entry = function_ref<Scalar(Value matrix, Value row, Value column)>;

  static Value requireMatrices(NodeBuilder &b, Value input) {
    b.require(b.less(b.index(1), b.getLength(b.getShape(input))),
              "the input needs at least two dimensions");
    return hasRank(input) && getRank(input) < 2 ? b.withRank(input, 2) : input;
  }
  Value getBatch(Value input) {
    Value shape = b.getShape(requireMatrices(b, input));
    return b.sliceVector(shape, b.index(0),
                         b.sub(b.getLength(shape), b.index(2)));
  }
  Value getSizeFromEnd(Value input, int64_t place) {
    Value shape = b.getShape(requireMatrices(b, input));
    return b.extract(shape, b.sub(b.getLength(shape), b.index(place)));
  }
  Value withBatch(ValueRange dims) {
    return b.concatVectors({batch, b.makeVector(dims, b.getIndexType())});
  }

  Value toStack(Value input, Value columns) {
    return castElements(
        b, b.reshape(input, {b.getShapeSize(batch), size, columns}), f64);
  }
  Value getRightSide(bool broadcasts);
  Value generate(ArrayRef<Value> dims, Type type, Entry entry) {
    return b.generate(dims, type, {}, [&](ValueRange at) {
      return entry(at[0], at[1], at[2]).to(type).value;
    });
  }
  Value update(Value stack, Entry entry) {
    return b.convert(generate(b.getDims(stack), f64, entry), stack.getType());
  }
  void finish(Value columns, Entry entry) {
    b.setResult(b.reshapeTo(
        generate({b.getShapeSize(batch), size, columns}, element, entry),
        withBatch({size, columns})));
  }
  Scalar read(Value tensor, ValueRange at) {
    return {&b, b.extract(tensor, at)};
  }
  Scalar holds(Value condition) { return {&b, condition}; }
  Scalar number(double value) { return {&b, b.number(value, f64)}; }

  Value eliminate(Value stack);

  NodeBuilder &b;
  Type element, f64;
  /// The shape of the stack, without that of a matrix.
  Value batch, size;
};

} // namespace

Value Matrices::getRightSide(bool broadcasts) {
  Value right = requireMatrices(b, b.input(1)),
        columns = getSizeFromEnd(right, 1), own = getBatch(right);
  b.require(b.equal(getSizeFromEnd(right, 2), size),
            "the two sides differ in their rows");
  if (!broadcasts) {
    b.requireSameShape(batch, own, "the stacks' shapes disagree");
    return toStack(right, columns);
  }
  batch = b.getBroadcastShape({batch, own});
  b.inputs[0] = b.broadcastTo(b.input(0), withBatch({size, size}));
  return toStack(b.broadcastTo(right, withBatch({size, columns})), columns);
}

/// As in TensorFlow, a matrix that is not positive definite gives NaNs.
void Matrices::convertCholesky() {
  auto step = [&](Value k, ValueRange state) -> Values {
    return {update(state[0], [&](Value m, Value i, Value j) {
      Scalar own = read(state[0], {m, i, j}), pivot = read(state[0], {m, k, k});
      Scalar rest =
          own - read(state[0], {m, i, k}) * read(state[0], {m, j, k}) / pivot;
      return where(holds(b.less(k, j)),
                   where(pivot > number(0), rest, number(NAN)), own);
    })};
  };
  Value stack = b.loop(size, toStack(b.input(0), size), step)[0],
        last = b.sub(size, b.index(1));
  finish(size, [&](Value m, Value i, Value j) {
    Scalar factor =
        read(stack, {m, i, j}) / read(stack, {m, j, j}).apply<math::SqrtOp>();
    return where(
        holds(b.less(i, j)), number(0),
        where(read(stack, {m, last, last}) > number(0), factor, number(NAN)));
  });
}

void Matrices::convertTriangularSolve() {
  bool isAdjoint = b.getBool("adjoint"),
       goesDown = b.getBool("lower") != isAdjoint;
  Value right = getRightSide(/*broadcasts=*/true),
        left = toStack(b.input(0), size);
  auto coefficient = [&](Value m, Value i, Value j) {
    return isAdjoint ? read(left, {m, j, i}) : read(left, {m, i, j});
  };
  auto step = [&](Value round, ValueRange state) -> Values {
    Value k = goesDown ? round : b.sub(b.sub(size, b.index(1)), round);
    return {update(state[0], [&](Value m, Value i, Value j) {
      Scalar own = read(state[0], {m, i, j}),
             solved = read(state[0], {m, k, j}) / coefficient(m, k, k);
      return where(holds(goesDown ? b.less(k, i) : b.less(i, k)),
                   own - coefficient(m, i, k) * solved,
                   where(holds(b.equal(i, k)), solved, own));
    })};
  };
  Value solution = b.loop(size, right, step)[0];
  finish(b.getDims(right)[2],
         [&](Value m, Value i, Value j) { return read(solution, {m, i, j}); });
}

/// Gauss and Jordan's method, which makes the leading square diagonal. A row
/// that gives way to the pivot changes its sign, so the determinant stays.
Value Matrices::eliminate(Value stack) {
  auto step = [&](Value k, ValueRange state) -> Values {
    auto findPivot = [&](ValueRange m) {
      auto getSize = [&](Value i) {
        return read(state[0], {m[0], i, k}).apply<math::AbsFOp>();
      };
      auto compare = [&](ValueRange i, ValueRange best) -> Values {
        return {
            b.select((getSize(i[0]) > getSize(best[0])).value, i[0], best[0])};
      };
      return loopOverBox(b, k, size, k, compare)[0];
    };
    Value pivots =
        b.generate(b.getDims(stack)[0], b.getIndexType(), state[0], findPivot);
    return {update(state[0], [&](Value m, Value i, Value j) {
      Value best = b.extract(pivots, m), givesWay = b.equal(i, best),
            row = b.select(givesWay, k, i);
      Scalar pivot = read(state[0], {m, best, k}),
             top = read(state[0], {m, best, j});
      Scalar factor = where(equal(pivot, number(0)), number(0),
                            read(state[0], {m, row, k}) / pivot);
      Scalar rest = where(holds(b.equal(j, k)), number(0),
                          read(state[0], {m, row, j}) - factor * top);
      return where(holds(b.equal(i, k)), top,
                   where(holds(givesWay), -rest, rest));
    })};
  };
  return b.loop(size, stack, step)[0];
}

/// With no right side, it inverts.
void Matrices::convertSolve() {
  bool isAdjoint = b.getBool("adjoint");
  Value left = toStack(b.input(0), size),
        right =
            b.inputs.size() == 2 ? getRightSide(/*broadcasts=*/false) : nullptr,
        columns = right ? b.getDims(right)[2] : size;
  auto setSideBySide = [&](Value m, Value i, Value j) {
    auto ofLeft = [&] {
      return b.extract(left, {m, isAdjoint ? j : i, isAdjoint ? i : j});
    };
    auto ofRight = [&] {
      return right ? b.extract(right, {m, i, b.sub(j, size)})
                   : b.castScalar(b.equal(i, b.sub(j, size)), f64);
    };
    return Scalar{&b, choose(b, b.less(j, size), ofLeft, ofRight)};
  };
  Value stack = eliminate(generate(
      {b.getShapeSize(batch), size, b.add(size, columns)}, f64, setSideBySide));
  finish(columns, [&](Value m, Value i, Value j) {
    Scalar pivot = read(stack, {m, i, i});
    b.require((pivot.apply<math::AbsFOp>() > number(0)).value,
              "the matrix is not invertible");
    return read(stack, {m, i, b.add(size, j)}) / pivot;
  });
}

void Matrices::convertDeterminant() {
  Value stack = eliminate(toStack(b.input(0), size));
  auto fold = [&](double initial, function_ref<Scalar(Scalar, Scalar)> next) {
    auto ofMatrix = [&](ValueRange m) {
      auto visit = [&](Value i, ValueRange soFar) -> Values {
        return {next({&b, soFar[0]}, read(stack, {m[0], i, i})).value};
      };
      return b.loop(size, number(initial).value, visit)[0];
    };
    return b.reshapeTo(b.generate(b.getShapeSize(batch), f64, stack, ofMatrix),
                       batch);
  };
  Value sign = fold(1, [&](Scalar soFar, Scalar pivot) {
    return soFar * where(equal(pivot, number(0)), pivot,
                         number(1).apply<math::CopySignOp>(pivot));
  });
  // A sum of logarithms cannot overflow on the way.
  Value logarithm = fold(0, [](Scalar soFar, Scalar pivot) {
    return soFar + pivot.apply<math::AbsFOp>().apply<math::LogOp>();
  });
  if (b.node.getOp() == "LogMatrixDeterminant") {
    b.results = {castElements(b, sign, element),
                 castElements(b, logarithm, element)};
    return;
  }
  b.setResult(b.map({sign, logarithm}, element, [&](ValueRange parts) {
    return (Scalar{&b, parts[0]} * Scalar{&b, parts[1]}.apply<math::ExpOp>())
        .to(element)
        .value;
  }));
}

void graph::addMatrixOps(OpTable &table) {
  auto add = [&](StringRef name, StringRef signature,
                 void (Matrices::*convert)()) {
    auto build = [=](NodeBuilder &b) {
      Matrices matrices(b);
      (matrices.*convert)();
    };
    table[name] = {signature, build, kFloat};
  };
  add("Cholesky", "T", &Matrices::convertCholesky);
  add("MatrixTriangularSolve", "TT", &Matrices::convertTriangularSolve);
  add("MatrixSolve", "TT", &Matrices::convertSolve);
  add("MatrixInverse", "T", &Matrices::convertSolve);
  add("MatrixDeterminant", "T", &Matrices::convertDeterminant);
  add("LogMatrixDeterminant", "T", &Matrices::convertDeterminant);
}
