//===- Select.cpp - Waiting for whichever comes first ---------------------===//
//
// The ops of the cases run in a random order, each from inside the wait of the
// one before. So all stand in their lines when the last parks the task. The
// first that can take effect is chosen, and the others fail as if they had
// timed out, which changes nothing.
//
//===----------------------------------------------------------------------===//

#include "Selection.h"

#include <algorithm>
#include <alloca.h>
#include <cstring>

using namespace dfops::runtime;

namespace {

struct Alternative {
  char kind;
  int number;
  /// Its site, and then the operands of its op.
  const DfOpsValue *values;
  DfOpsValue *results;
};

class Select final : public Selection {
public:
  Select(Call call, std::span<Alternative> cases, bool hasDefault)
      : call(call), cases(cases), hasDefault(hasDefault) {}

  DfOpsStatus run(DfOpsValue &number) {
    call.task.selection = this;
    // Entering a case that must wait costs as much as the one that is chosen.
    if (!call.task.scheduler.takesTurns())
      numHopeful =
          std::ranges::partition(cases, mayBeReady).begin() - cases.begin();
    enter(0);
    call.task.selection = nullptr;
    number.bits = size_t(chosen) < cases.size() ? cases[chosen].number : chosen;
    return outcome;
  }

  DfOpsStatus waitInCase(const Wait &wait) noexcept override {
    int position = current;
    if (call.task.isCancelled())
      end(DFOPS_UNWINDING);
    // After a wake, each case looks once, and the first then enters the others
    // anew.
    if (position == 0 || position != wokenCase) {
      wait.alternative = firstWait;
      wait.caseNumber = cases[position].number;
      const Wait *outer = std::exchange(firstWait, &wait);
      if (getChosen() == kOpen)
        enter(position + 1);
      firstWait = outer;
      current = wokenCase = position;
      int winner = getChosen();
      if (winner == kOpen || winner == position)
        return DFOPS_OK;
    }
    return DFOPS_UNWINDING;
  }

private:
  static bool mayBeReady(const Alternative &op) {
    return op.kind != DFOPS_CASE_DEQUEUE ||
           !std::atomic_ref(
                static_cast<DfOpsQueue *>(op.values[1].pointer)->isBare)
                .load(std::memory_order_relaxed);
  }

  int getChosen() {
    std::lock_guard guard(decision);
    return chosen;
  }

  /// Ends it with no case, unless one has taken effect.
  void end(DfOpsStatus status) {
    if (Case(this, int(cases.size())).choose())
      outcome = status;
  }

  void enter(int position) {
    if (size_t(position) == cases.size() && hasDefault)
      Scheduler::note(Observer::Deed::GivesUp);
    if (size_t(position) == cases.size())
      return hasDefault ? end(DFOPS_OK) : park();
    size_t last = size_t(position) < numHopeful ? numHopeful : cases.size();
    if (auto numLeft = uint32_t(last - position); numLeft > 1)
      std::swap(cases[position],
                cases[position + call.task.scheduler.draw(call.task, numLeft)]);
    current = position;
    wokenCase = -1;
    DfOpsStatus status = perform(cases[position]);
    if (status == DFOPS_UNWINDING)
      return;
    // An op that refuses its operands has not asked.
    if (status == DFOPS_OK || Case(this, position).choose() ||
        getChosen() == position)
      outcome = status;
  }

  void park() {
    Wait wait{.action = "for one of its cases",
              .object = "",
              .followsOthers = true,
              .alternative = firstWait};
    for (const Wait *each = firstWait; each; each = each->alternative) {
      wait.deadline = std::min(wait.deadline, each->deadline);
      wait.followsOthers &= each->followsOthers;
    }
    numHopeful = 0;
    call.task.selection = nullptr;
    DfOpsStatus status = call.task.scheduler.wait(call, wait);
    call.task.selection = this;
    if (status != DFOPS_OK && status != DFOPS_DEADLINE_EXCEEDED)
      end(status);
  }

  DfOpsStatus perform(const Alternative &op) {
    DfOpsTask *task = &call.task;
    const auto *site = static_cast<const DfOpsSite *>(op.values[0].pointer);
    DfOpsValue subject = op.values[1];
    const DfOpsValue *others = op.values + 2;
    constexpr int64_t kNever = DFOPS_NO_DEADLINE;
    if (op.kind != DFOPS_CASE_SLEEP)
      Scheduler::note(Observer::Deed::Changes, subject.pointer);
    switch (DfOpsCaseKind(op.kind)) {
    case DFOPS_CASE_DEQUEUE:
      return dfopsQueueDequeue(task, site,
                               static_cast<DfOpsQueue *>(subject.pointer),
                               kNever, op.results);
    case DFOPS_CASE_ENQUEUE:
      return dfopsQueueEnqueue(task, site,
                               static_cast<DfOpsQueue *>(subject.pointer),
                               kNever, others);
    case DFOPS_CASE_AWAIT:
      return dfopsPromiseAwait(task, site,
                               static_cast<DfOpsObject *>(subject.pointer),
                               kNever, op.results);
    case DFOPS_CASE_TAKE:
      return dfopsBarrierTakeMany(
          task, site, static_cast<DfOpsBarrier *>(subject.pointer),
          others[0].bits, others[1].bits, kNever, op.results);
    case DFOPS_CASE_LOCK:
      return dfopsMutexLock(task, site,
                            static_cast<DfOpsMutex *>(subject.pointer), kNever);
    case DFOPS_CASE_SHARE:
      return dfopsMutexShare(
          task, site, static_cast<DfOpsMutex *>(subject.pointer), kNever);
    case DFOPS_CASE_SLEEP:
      break;
    }
    return dfopsSleep(task, site, subject.bits);
  }

  const Call call;
  /// Those that have been entered come first, in that order.
  const std::span<Alternative> cases;
  const bool hasDefault;
  /// So many cases are drawn before the others, until the task has parked.
  size_t numHopeful = 0;
  const Wait *firstWait = nullptr;
  int wokenCase = -1;
  DfOpsStatus outcome = DFOPS_UNWINDING;
};

} // namespace

DfOpsStatus dfopsSelect(DfOpsTask *task, const DfOpsSite *site,
                        const char *kinds, int64_t hasDefault,
                        const DfOpsValue *values, DfOpsValue *results) {
  size_t count = std::strlen(kinds);
  auto *cases = static_cast<Alternative *>(alloca(count * sizeof(Alternative)));
  DfOpsValue *end = results + 1;
  for (size_t i = 0; i < count; ++i) {
    cases[i] = {kinds[i], int(i), values + 2, end};
    for (int64_t k = 0; k < values[1].bits; ++k)
      (end++)->bits = 0;
    values += 2 + values[0].bits;
  }
  return Select({Task::from(task), site}, {cases, count}, hasDefault)
      .run(results[0]);
}
