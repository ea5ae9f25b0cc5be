//===- Run.cpp - The abstract run of a whole program ----------------------===//

#include "DfOps/Analysis/Interpreter/Run.h"

#include "mlir/IR/Matchers.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::dfops;

static constexpr unsigned kMaxCallsNoted = 16;

bool Event::mayWaitForEver() const {
  if (SelectOp select = SelectOp::getChooser(op))
    return select.getCases().size() == 1 && select.getFallback().empty();
  auto wait = dyn_cast<WaitOpInterface>(op);
  if (!wait)
    return joins();
  IntegerAttr timeout = wait.getTimeoutMsAttr();
  if (wait.getTimeout() &&
      !matchPattern(wait.getTimeout(), m_Constant(&timeout)))
    return false;
  return !timeout || timeout.getInt() == -1;
}

void Event::noteCalls(InFlightDiagnostic &diagnostic) const {
  const Frame *callee = frame;
  for (unsigned i = 0; i < kMaxCallsNoted && callee->caller;
       ++i, callee = callee->caller)
    diagnostic.attachNote(callee->call->getLoc()) << "called from here";
}

Count dfops::add(Count lhs, Count rhs) {
  return lhs && rhs ? llvm::checkedAdd(*lhs, *rhs) : std::nullopt;
}

static Count multiply(Count count, const Loop *loop,
                      function_ref<bool(const Loop *)> counts) {
  for (; loop && count && count != 0 && counts(loop); loop = loop->outer)
    count =
        loop->rounds ? llvm::checkedMul(*count, *loop->rounds) : std::nullopt;
  return count;
}

Count Signal::getTotal(const Loop *outer) const {
  return multiply(count, moment.loop,
                  [&](const Loop *loop) { return loop != outer; });
}

Count Signal::getOwnTotal(const Loop *outer) const {
  return multiply(count, moment.loop, [&](const Loop *loop) {
    return loop != outer && loop->task == moment.task;
  });
}

bool Signal::repeatsWith(const Moment &other) const {
  const Loop *loop = getCommonLoop(moment.loop, other.loop);
  return loop && loop->task == moment.task;
}

unsigned dfops::getPhaseMember(const Moment &moment) {
  return moment.task->getParent() || moment.running.isEmpty()
             ? moment.task->term->id
             : moment.running.getRootWithoutRetain()->getValue();
}
