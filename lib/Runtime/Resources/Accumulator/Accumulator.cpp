//===- Accumulator.cpp - Sums that drop stale values ----------------------===//

#include "../Line.h"
#include "../Resource.h"
#include "Total.h"

#include "DfOps/Runtime/Families/Accumulators.h"

#include <cstring>

using namespace dfops::runtime;

namespace {

class Accumulator final : public ResourceOf<Accumulator, DfOpsAccumulator> {
public:
  Accumulator(const DfOpsResource &spec, std::string title)
      : ResourceOf(std::move(title)), type(spec.types[0]),
        isSparse(spec.settings[DFOPS_ACCUMULATOR_IS_SPARSE]),
        givesMean(!spec.settings[DFOPS_ACCUMULATOR_GIVES_SUM]),
        leadingDims(type.rank == DFOPS_UNKNOWN_SIZE
                        ? Shape(spec.settings, spec.numSettings)
                              .subspan(DFOPS_ACCUMULATOR_LEADING_DIMS)
                        : shapeOf(type)),
        total(type.dtype) {}

  std::optional<Residue> getResidue() override {
    std::lock_guard guard(lock);
    return total.size() == 0 ? std::optional<Residue>(step) : std::nullopt;
  }
  void restore(Residue residue) override { step = int64_t(residue); }

  State save() override {
    std::lock_guard guard(lock);
    State state;
    if (total.size() == 0 && step == 0)
      return state;
    state.addNumber("step", step);
    total.save(state);
    return state;
  }

  Commit prepareLoad(const State &state) override {
    Total loaded(type.dtype);
    if (!state.empty())
      loaded.load(state, isSparse);
    if (loaded.size() > 0 && !fitsType(loaded.getShape()))
      raise(DFOPS_INVALID_ARGUMENT, "it was saved with shape ",
            loaded.getShape(), ", not ", leadingDims);
    int64_t loadedStep = state.empty() ? 0 : state.getNumber("step");
    return makeCommit([this, loadedStep, loaded = std::move(loaded)]() mutable {
      std::lock_guard guard(lock);
      std::swap(total, loaded);
      step = loadedStep;
      serveInOrder(takers);
    });
  }

  void add(int64_t localStep, const DfOpsTensor &value) {
    toHost(value);
    std::lock_guard guard(lock);
    if (localStep < step)
      return;
    checkShape(shapeOf(value));
    total.add(value);
    serveInOrder(takers);
  }

  void addRows(int64_t localStep, const DfOpsTensor &indices,
               const DfOpsTensor &rows, const DfOpsTensor *shape) {
    for (const DfOpsTensor *tensor : {&indices, &rows, shape})
      if (tensor)
        toHost(*tensor);
    std::lock_guard guard(lock);
    if (localStep < step)
      return;
    checkRows(indices, rows, shape);
    checkShape(shapeOf(rows));
    total.addRows(elementsOf<int64_t>(indices), rows);
    serveInOrder(takers);
  }

  DfOpsStatus take(Call call, int64_t wanted, int64_t deadline,
                   DfOpsValue *results) {
    if (wanted <= 0)
      return call.fail(DFOPS_INVALID_ARGUMENT, "a take from ", title,
                       " must wait for 1 value or more, not ", wanted);
    if (call.task.isCancelled())
      return DFOPS_UNWINDING;
    std::unique_lock guard(lock);
    auto attempt = [&] {
      if (total.size() < wanted)
        return false;
      isSparse ? giveRows(results) : giveValue(results[0]);
      step += step < INT64_MAX;
      return true;
    };
    if (takers.empty() && attempt())
      return DFOPS_OK;
    // A take that gives up may have held back one that wants less.
    struct ServeOnExit {
      ~ServeOnExit() { serveInOrder(line); }
      Line &line;
    } serveOnExit{takers};
    return waitInLine(call, takers, Operation::of(attempt),
                      {"to take from ", title, deadline}, guard,
                      [&] { serveInOrder(takers); });
  }

  void setStep(int64_t newStep) {
    std::lock_guard guard(lock);
    step = newStep;
  }

  int64_t size() {
    std::lock_guard guard(lock);
    return total.size();
  }

private:
  /// Whether the shape has the leading dimensions, from axis `first` on.
  bool hasLeadingDims(Shape shape, size_t first) const {
    if (shape.size() < leadingDims.size())
      return false;
    for (size_t axis = first; axis < leadingDims.size(); ++axis)
      if (leadingDims[axis] != DFOPS_UNKNOWN_SIZE &&
          leadingDims[axis] != shape[axis])
        return false;
    return true;
  }

  /// Rows may be any number.
  bool fitsType(Shape shape) const {
    return hasLeadingDims(shape, isSparse) &&
           (type.rank == DFOPS_UNKNOWN_SIZE || type.rank == std::ssize(shape));
  }

  void checkShape(Shape shape) const {
    std::string_view what = isSparse ? "rows" : "a value";
    if (!fitsType(shape))
      raise(DFOPS_INVALID_ARGUMENT, title, " has shape ", leadingDims,
            ", so it cannot add ", what, " of shape ", shape);
    if (total.size() > 0 &&
        !sameShape(shape.subspan(isSparse), total.getShape().subspan(isSparse)))
      raise(DFOPS_INVALID_ARGUMENT, title, " holds ", what, " of shape ",
            total.getShape(), ", so it cannot add shape ", shape);
  }

  int64_t getNumRows() const {
    return leadingDims.empty() ? DFOPS_UNKNOWN_SIZE : leadingDims[0];
  }

  void checkRows(const DfOpsTensor &indices, const DfOpsTensor &rows,
                 const DfOpsTensor *shape) const {
    if (indices.rank != 1 || rows.rank == 0 || rows.dims[0] != indices.dims[0])
      raise(DFOPS_INVALID_ARGUMENT, title,
            " needs a vector of indices and a row for each, not shapes ",
            shapeOf(indices), " and ", shapeOf(rows));
    if (shape && !hasLeadingDims(elementsOf<int64_t>(*shape), 0))
      raise(DFOPS_INVALID_ARGUMENT, title, " has shape ", leadingDims,
            ", so it cannot add rows of a value of shape ",
            Shape(elementsOf<int64_t>(*shape)));
    if (getNumRows() == DFOPS_UNKNOWN_SIZE)
      return;
    for (int64_t index : elementsOf<int64_t>(indices))
      if (index >= getNumRows())
        raise(DFOPS_INVALID_ARGUMENT, title, " has ", getNumRows(),
              " rows, so it cannot add to row ", index);
  }

  void giveValue(DfOpsValue &result) {
    TensorRef value = total.take(givesMean);
    result = {};
    if (isNumber(type))
      std::memcpy(&result.bits, value->data, value->elementSize);
    else
      result.tensor = value.release();
  }

  void giveRows(DfOpsValue *results) {
    int64_t rank = std::ssize(total.getShape());
    TensorRef indices = total.getIndices(),
              shape = freeze(allocateTensor(sizeof(int64_t), {&rank, 1}));
    std::ranges::copy(total.getShape(), elementsOf<int64_t>(*shape).begin());
    elementsOf<int64_t>(*shape)[0] = getNumRows();
    results[1].tensor = total.take(givesMean).release();
    results[0].tensor = indices.release();
    results[2].tensor = shape.release();
  }

  const DfOpsType &type;
  const bool isSparse, givesMean;
  /// The type's shape, if it has one.
  const Shape leadingDims;

  SpinLock lock;
  int64_t step = 0;
  Total total;
  Line takers;
};

} // namespace

template <>
ResourceKind dfops::runtime::getResourceKind<DFOPS_ACCUMULATOR>() {
  return ResourceKind::of<Accumulator>("accumulator");
}

DfOpsStatus dfopsAccumulate(DfOpsTask *task, const DfOpsSite *site,
                            DfOpsAccumulator *accumulator, int64_t step,
                            DfOpsTensor *value) {
  return guarded(task, site, [&](Call) {
    Accumulator::from(accumulator).add(step, *value);
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsAccumulateRows(DfOpsTask *task, const DfOpsSite *site,
                                DfOpsAccumulator *accumulator, int64_t step,
                                DfOpsTensor *indices, DfOpsTensor *rows,
                                DfOpsTensor *shape) {
  return guarded(task, site, [&](Call) {
    Accumulator::from(accumulator).addRows(step, *indices, *rows, shape);
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsAccumulatorTake(DfOpsTask *task, const DfOpsSite *site,
                                 DfOpsAccumulator *accumulator, int64_t count,
                                 int64_t deadline, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Accumulator::from(accumulator).take(call, count, deadline, results);
  });
}

void dfopsAccumulatorSetStep(DfOpsAccumulator *accumulator, int64_t step) {
  Accumulator::from(accumulator).setStep(step);
}

int64_t dfopsAccumulatorSize(DfOpsAccumulator *accumulator) {
  return Accumulator::from(accumulator).size();
}
