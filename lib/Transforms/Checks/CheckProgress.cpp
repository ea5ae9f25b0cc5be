//===- CheckProgress.cpp - Waits that cannot all end ----------------------===//

#include "EventCheck.h"

#include "DfOps/Analysis/Queries/Races.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKPROGRESSPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// Keeps the search, which is cubic at worst, to programs in which it is quick.
static constexpr size_t kMaxWaits = 128, kMaxPeers = 128;

namespace {

/// A wait, in the first round of its task's loops or in the last.
struct Wait {
  const Signal *signal;
  bool isLast;
  bool isStuck = true;
};

class ProgressChecker {
public:
  ProgressChecker(const EventAnalysis &analysis, const HandOffs &handOffs)
      : analysis(analysis), handOffs(handOffs) {}

  void run() {
    for (const Event &event : analysis.getEvents()) {
      // A join with a timeout cancels the waits of its task.
      if (event.joins() && !event.mayWaitForEver())
        return;
      if (event.joins() && isAlwaysReached(event) && joins.size() < kMaxWaits)
        joins.push_back(&event);
    }
    for (const Signal &signal : analysis.getRun().signals) {
      if (!mayBlock(signal) || !seesAllPeers(signal))
        continue;
      if (signal.expectsClose)
        checkClose(signal);
      if (signal.event->isTried || !isSure(signal) || waits.size() >= kMaxWaits)
        continue;
      waits.push_back({&signal, false});
      if (signal.repeatsWith(signal.moment))
        waits.push_back({&signal, true});
    }
    findStuck();
    for (const Wait &wait : waits)
      if (wait.isStuck)
        reportStuck(*wait.signal);
    for (const Wait &wait : waits) {
      checkTotals(*wait.signal);
      checkReceivers(*wait.signal);
    }
  }

private:
  static bool isQueue(const Signal &signal) {
    return isa<QueueType>(signal.getType());
  }
  static bool closes(const Signal *signal) {
    return signal->event->does(Access::Closes);
  }
  static bool isAlwaysReached(const Event &event) {
    return !event.conditions && !event.frame->isConditional && !event.isTried;
  }
  /// How many gives or takes go through with no help.
  static int64_t getSlack(const Signal &signal) {
    return signal.takes ? 0 : signal.getChannel()->getCapacity();
  }

  static bool mayBlock(const Signal &signal) {
    return !isa<VarType>(signal.getType()) && !closes(&signal) &&
           signal.count > 0 && signal.event->mayWaitForEver() &&
           (signal.takes || (isQueue(signal) && getSlack(signal) >= 0));
  }

  /// Whether it runs in every round of the loops around it, and they all run.
  static bool isSure(const Signal &signal) {
    const Condition *conditions = signal.event->conditions;
    for (const Loop *loop = signal.moment.loop; loop; loop = loop->outer)
      if (loop->task == signal.moment.task &&
          (loop->rounds <= 0 ||
           loop->numConditions != (conditions ? conditions->depth : 0) ||
           signal.event->frame->isConditional))
        return false;
    return true;
  }

  bool seesAllPeers(const Signal &signal) const {
    const Term *channel = signal.getChannel();
    const Resource *resource = channel->getResource();

    if (resource ? channel->newestLeaf || analysis.mayBeFilledUnseen(*resource)
                 : !channel->is(Term::Kind::Instance))
      return false;
    ArrayRef<const Signal *> peers = handOffs.getPeers(signal);
    return peers.size() <= kMaxPeers &&
           llvm::all_of(peers, [&](const Signal *peer) {
             return !mayAlias(peer->getChannel(), channel) ||
                    (peer->getChannel() == channel &&
                     peer->event->frame->entryPoint ==
                         signal.event->frame->entryPoint);
           });
  }

  SmallVector<const Signal *> getPeers(const Signal &signal) const {
    return llvm::filter_to_vector(
        handOffs.getPeers(signal), [&](const Signal *peer) {
          return peer->getChannel() == signal.getChannel();
        });
  }

  SmallVector<const Signal *> getHelpers(const Signal &signal) const {
    return llvm::filter_to_vector(getPeers(signal), [&](const Signal *peer) {
      return peer->takes != signal.takes || closes(peer);
    });
  }

  static bool isAfter(const Moment &moment, const Event &join) {
    const Moment *at = &moment;
    while (at->task && at->task != join.moment.task)
      at = &at->task->start;
    return at->task && at->time >= join.moment.time &&
           !mayRunAtOnce(moment, join.moment, at->task) &&
           join.moment.loop == getCommonLoop(join.moment.loop, at->loop);
  }

  /// The op that keeps a task from getting to this signal, or null.
  const Event *findObstacle(const Signal &signal) const {
    for (const Wait &wait : waits)
      if (wait.isStuck && wait.signal->isBehind(signal.moment) &&
          !(wait.isLast && wait.signal->repeatsWith(signal.moment)))
        return wait.signal->event;
    for (const Event *join : stuckJoins)
      if (signal.event->number > join->number && isAfter(signal.moment, *join))
        return join;
    return nullptr;
  }

  bool canEnd(const Wait &wait) const {
    const Signal &signal = *wait.signal;
    Count needed = wait.isLast ? signal.getOwnTotal() : signal.count,
          given = getSlack(signal);
    SmallVector<const Signal *> helpers = getHelpers(signal);
    // Where nothing helps at all, another check or the run time says more.
    if (helpers.empty() && signal.takes &&
        (signal.getChannel()->getResource() || !isQueue(signal)))
      return true;
    for (const Signal *helper : helpers) {
      if (findObstacle(*helper))
        continue;
      if (closes(helper) || !isQueue(signal))
        return true;
      given = add(given, helper->getTotal());
    }
    for (const Signal *earlier : getPeers(signal))
      if (earlier->takes == signal.takes && mayBlock(*earlier) &&
          isSure(*earlier) && !earlier->event->isTried &&
          earlier->isBehind(signal.moment))
        needed = add(needed, earlier->getOwnTotal(getCommonLoop(
                                 earlier->moment.loop, signal.moment.loop)));
    return !needed || !given || *given >= *needed;
  }

  /// Leaves the largest set of waits of which each needs another to end first.
  void findStuck() {
    for (bool hasChanged = !waits.empty(); std::exchange(hasChanged, false);) {
      stuckJoins = llvm::filter_to_vector<0>(joins, [&](const Event *join) {
        return llvm::any_of(waits, [&](const Wait &wait) {
          const Signal &signal = *wait.signal;
          bool joinsIt =
              isa<JoinOp>(join->op)
                  ? join->subject == signal.moment.task->term
                  : llvm::is_contained(join->subject->getAlternatives(),
                                       signal.moment.task->term);
          return wait.isStuck && joinsIt && isAlwaysReached(*signal.event) &&
                 signal.getTotal() > 0;
        });
      });
      for (Wait &wait : waits)
        if (wait.isStuck && canEnd(wait)) {
          wait.isStuck = false;
          hasChanged = true;
        }
    }
  }

  /// Inactive if the channel already has a warning.
  InFlightDiagnostic report(const Signal &signal, const Twine &what) {
    if (!reported.insert(signal.getChannel()).second)
      return {};
    InFlightDiagnostic warning = emitWarning(signal.event->op->getLoc())
                                 << "this " << what.str();
    noteContext(warning, *signal.event);
    return warning;
  }

  static std::string describeWait(const Signal &signal) {
    return "on " + signal.getChannel()->describe() + " for ever: ";
  }

  void reportStuck(const Signal &signal) {
    // What is never reached is not the cause.
    if (const Event *obstacle = findObstacle(signal);
        obstacle && obstacle != signal.event)
      return;
    for (const Signal *helper : getHelpers(signal)) {
      const Event *obstacle = findObstacle(*helper);
      if (!obstacle)
        continue;
      InFlightDiagnostic warning =
          report(signal, "waits " + describeWait(signal) +
                             "what would end the wait comes after another");
      if (!warning.getUnderlyingDiagnostic())
        return;
      warning.attachNote(helper->event->op->getLoc()) << "this would end it";
      warning.attachNote(obstacle->op->getLoc())
          << "but it comes after this wait, which cannot end either; reorder "
             "them, or start a task for one";
      reported.insert(obstacle->subject);
      return;
    }
    reportShortfall(signal);
  }

  void reportShortfall(const Signal &signal) {
    InFlightDiagnostic warning = report(
        signal,
        "waits " + describeWait(signal) +
            (signal.takes ? "more elements are taken than given"
                          : "more elements are given than are taken or fit"));
    if (!warning.getUnderlyingDiagnostic())
      return;
    for (const Signal *helper :
         ArrayRef<const Signal *>(getHelpers(signal)).take_front(1))
      warning.attachNote(helper->event->op->getLoc())
          << "the other side is here";
    warning.attachNote(signal.event->op->getLoc())
        << (signal.takes
                ? "make the counts agree, or close the queue"
                : "make the counts agree, or give the queue room for all");
  }

  /// Of all tasks together.
  void checkTotals(const Signal &signal) {
    SmallVector<const Signal *> peers = getPeers(signal);
    if (!isQueue(signal) || llvm::any_of(peers, closes) ||
        getHelpers(signal).empty() || !isAlwaysReached(*signal.event))
      return;
    const Loop *round = signal.moment.loop;
    for (const Signal *peer : peers)
      round = getCommonLoop(round, peer->moment.loop);
    while (round && !round->task)
      round = round->outer;
    Count needed = 0, given = getSlack(signal);
    for (const Signal *peer : peers) {
      if (peer->takes != signal.takes)
        given = add(given, peer->getTotal(round));
      else if (mayBlock(*peer) && isAlwaysReached(*peer->event))
        needed = add(needed, peer->getTotal(round).value_or(0));
    }
    if (needed && given && *given < *needed &&
        (!round || signal.getChannel()->is(Term::Kind::Instance)))
      reportShortfall(signal);
  }

  /// Whether it can leave its wait with no error, which would cancel the
  /// sender.
  static bool mayMoveOn(const Event &take) {
    SelectOp select = SelectOp::getChooser(take.op);
    if (!select)
      return !take.mayWaitForEver() && take.isTried;
    return llvm::any_of(select->getRegions(), [&](Region &other) {
      return !other.empty() && &other != take.op->getParentRegion() &&
             llvm::none_of(other.getOps(), [](Operation &op) {
               return op.hasTrait<AlwaysFails>();
             });
    });
  }

  void checkReceivers(const Signal &signal) {
    SmallVector<const Signal *> helpers = getHelpers(signal);
    auto mayGiveUp = [&](const Signal *take) {
      return !closes(take) && mayMoveOn(*take->event) &&
             take->getOwnTotal(
                 getCommonLoop(take->moment.loop, signal.moment.loop));
    };
    if (signal.takes || getSlack(signal) != 0 || helpers.empty() ||
        !llvm::all_of(helpers, mayGiveUp))
      return;
    InFlightDiagnostic warning =
        report(signal,
               "may wait " + describeWait(signal) + "its receiver can give up");
    if (!warning.getUnderlyingDiagnostic())
      return;
    warning.attachNote(helpers.front()->event->op->getLoc())
        << "this has a timeout or another case";
    warning.attachNote(signal.event->op->getLoc())
        << "give the queue room for the element, or let the sender give up too";
  }

  void checkClose(const Signal &signal) {
    SmallVector<const Signal *> helpers = getHelpers(signal);
    auto loop = signal.event->op->getParentOfType<scf::WhileOp>();
    if (!loop || !matchPattern(loop.getConditionOp().getCondition(), m_One()) ||
        helpers.empty() || llvm::any_of(helpers, closes) ||
        loop->walk([](Operation *op) {
              return isa<CountUpToOp, RaiseOp, CallOpInterface>(op)
                         ? WalkResult::interrupt()
                         : WalkResult::advance();
            })
            .wasInterrupted())
      return;
    // Another channel's end may end the loop.
    if (llvm::any_of(signal.moment.task->signals, [&](const Signal *own) {
          return own->expectsClose &&
                 own->getChannel() != signal.getChannel() &&
                 signal.repeatsWith(own->moment);
        }))
      return;
    InFlightDiagnostic warning =
        report(signal, "waits " + describeWait(signal) +
                           "its loop ends at a close, and nothing closes it");
    if (warning.getUnderlyingDiagnostic())
      warning.attachNote(helpers.back()->event->op->getLoc())
          << "close it after the last of these";
  }

  const EventAnalysis &analysis;
  const HandOffs &handOffs;
  std::vector<Wait> waits;
  EventAnalysis::Events joins, stuckJoins;
  DenseSet<const Term *> reported;
};

struct CheckProgressPass
    : dfops::impl::CheckProgressPassBase<CheckProgressPass> {
  void runOnOperation() override {
    if (auto &analysis = getAnalysis<EventAnalysis>();
        analysis.getRun().hasAllSignals)
      ProgressChecker(analysis, getAnalysis<RaceAnalysis>().getHandOffs())
          .run();
    markAllAnalysesPreserved();
  }
};

} // namespace
