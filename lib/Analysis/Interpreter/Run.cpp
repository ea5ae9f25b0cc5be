//===- Run.cpp - The abstract run of a whole program ----------------------===//

#include "DfOps/Analysis/Interpreter/Run.h"

#include "mlir/IR/Matchers.h"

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

unsigned dfops::getPhaseMember(const Moment &moment) {
  return moment.task->getParent() || moment.running.isEmpty()
             ? moment.task->term->id
             : moment.running.getRootWithoutRetain()->getValue();
}
