//===- HandOffs.cpp - Order through queues, barriers and flags ------------===//

#include "DfOps/Analysis/Queries/HandOffs.h"

using namespace mlir;
using namespace mlir::dfops;
using Order = HandOffs::Order;

static constexpr int64_t kBudget = 20'000'000;
/// How many signals a search follows from one moment.
static constexpr size_t kMaxFollowed = 96;

/// Handles without a name travel, so all of one type are kept together.
static const void *getChannelKey(const Signal &signal) {
  const Term *channel = signal.getChannel()->getAlternatives().front();
  return channel->getResource() ? channel->subject
                                : signal.getType().getAsOpaquePointer();
}

static bool isRendezvous(const Signal &signal) {
  return isa<QueueType>(signal.getType()) &&
         signal.getChannel()->getCapacity() == 0 &&
         !signal.event->does(Access::Closes);
}

/// Whether several instances of its task run in one round of `outer`.
static bool hasSiblings(const Signal &signal, const Loop *outer) {
  for (const Loop *loop = signal.moment.loop; loop && loop != outer;
       loop = loop->outer)
    if (loop->task != signal.moment.task)
      return true;
  return false;
}

HandOffs::HandOffs(const AbstractRun &run) : budget(kBudget) {
  for (const Signal &signal : run.signals)
    channels[getChannelKey(signal)].push_back(&signal);
}

ArrayRef<const Signal *> HandOffs::getPeers(const Signal &signal) const {
  return channels.find(getChannelKey(signal))->second;
}

/// False for a branch that the value which was written does not take.
static bool mayAccept(const Signal &received, const Signal &sent) {
  return !received.branch || sent.event->does(Access::NeedsValue) ||
         isTakenWith(*received.branch, received.event->value, sent.event->value)
             .value_or(true);
}

bool HandOffs::mayPair(const Signal &sent, const Signal &received) const {
  --budget;
  if (sent.takes == received.takes || (sent.takes && !isRendezvous(received)) ||
      !mayAlias(sent.getChannel(), received.getChannel()))
    return false;
  if (sent.moment.task == received.moment.task && !hasSiblings(sent, nullptr))
    return false;
  return mayAccept(received, sent);
}

/// How many signals that could receive this one the task at `at` has behind it.
unsigned HandOffs::countReceipts(const Signal &sent, const Moment &at) const {
  budget -= std::ssize(at.task->signals);
  return llvm::count_if(at.task->signals, [&](const Signal *own) {
    return own->takes != sent.takes &&
           getChannelKey(*own) == getChannelKey(sent) &&
           mayAlias(own->getChannel(), sent.getChannel()) &&
           own->isBehind(at) && mayAccept(*own, sent);
  });
}

/// Whether the receiver has taken so many that this one must be among them.
bool HandOffs::isEnough(const Signal &sent, bool sentRepeats,
                        const Signal &received, bool receivedRepeats) const {
  if (!isa<QueueType>(sent.getType()) ||
      sent.getChannel() != received.getChannel())
    return true;
  const Loop *round = getCommonLoop(sent.moment.loop, received.moment.loop);
  if (sent.moment.task == received.moment.task)
    return false;
  bool needsAll = hasSiblings(sent, round) || (sentRepeats && !receivedRepeats);
  Count needed = 0, got = 0;
  budget -= std::ssize(getPeers(sent));
  for (const Signal *peer : getPeers(sent)) {
    const Loop *loop = peer->moment.loop;
    if (peer->getChannel() != sent.getChannel() ||
        received.isBehind(peer->moment))
      continue;
    if (peer->takes == received.takes) {
      if (peer == &received || peer->isBehind(received.moment))
        got = add(got, peer->getOwnTotal(
                           receivedRepeats
                               ? getCommonLoop(loop, received.moment.loop)
                               : round));
    } else if (peer != &sent && peer->event->does(Access::Closes)) {
      continue;
    } else if (peer->moment.task != sent.moment.task || needsAll) {
      needed = add(needed, peer->getTotal(round));
    } else if (peer->mark <= sent.mark) {
      needed =
          add(needed, peer->getTotal(getCommonLoop(loop, sent.moment.loop)));
    }
  }
  return !got || (needed && *got >= *needed);
}

Order HandOffs::getOrder(const Moment &from, const Moment &to,
                         const Term *contested) const {
  struct Lead {
    const Signal *signal;
    /// Where the task was when it came to be after `from`.
    const Moment *since;
    bool repeats;
  };
  SmallVector<Lead> leads;
  auto follow = [&](Lead lead) {
    if ((!lead.signal->takes || isRendezvous(*lead.signal)) &&
        leads.size() < kMaxFollowed &&
        llvm::none_of(leads, [&](const Lead &other) {
          return other.signal == lead.signal;
        }))
      leads.push_back(lead);
  };
  if (to.passed.isEmpty() && (!to.loop || to.task->signals.empty()))
    return Order::None;
  if (budget < 0)
    return from.task->signals.empty() ? Order::None : Order::Always;
  for (const Task *task = from.task; task; task = task->getParent()) {
    budget -= std::ssize(task->signals);
    for (const Signal *signal : task->signals)
      if (signal->mark >= from.time &&
          (task == from.task || !mayRunAtOnce(from, signal->moment, task)))
        follow({signal, task == from.task ? &from : &signal->moment,
                signal->repeatsWith(from)});
  }

  Order best = Order::None;
  for (size_t i = 0; i < leads.size() && budget >= 0; ++i) {
    auto [sent, since, repeats] = leads[i];
    for (const Signal *received : getPeers(*sent)) {
      if (!mayPair(*sent, *received) ||
          (received->branch && !received->branch->isAwaited() && contested &&
           mayAlias(received->getChannel(), contested)) ||
          // Where both take and give, the receiver must be a step ahead.
          countReceipts(*sent, received->moment) < countReceipts(*sent, *since))
        continue;
      bool isBehind = received->isBehind(to),
           goesOn = received->repeatsWith(to);
      if ((isBehind || (goesOn && repeats)) &&
          isEnough(*sent, repeats, *received, goesOn))
        best = std::max(best, !isBehind           ? Order::NextRound
                              : repeats && goesOn ? Order::SameRound
                                                  : Order::Always);
      if (best == Order::Always)
        return best;
      if (received->moment.task == sent->moment.task)
        continue;
      budget -= std::ssize(received->moment.task->signals);
      for (const Signal *next : received->moment.task->signals)
        if (bool loops = received->repeatsWith(next->moment);
            received->isBehind(next->moment) &&
            isEnough(*sent, repeats, *received, loops))
          follow({next, &next->moment, repeats && loops});
    }
  }
  return best;
}

/// The last signal on the same channel that the task at `at` has behind it.
const Signal *HandOffs::findPrevious(const Signal &like,
                                     const Moment &at) const {
  budget -= std::ssize(at.task->signals);
  for (const Signal *own : llvm::reverse(at.task->signals))
    if (own->getChannel() == like.getChannel() && own->isBehind(at) &&
        !own->event->does(Access::Closes))
      return own;
  return nullptr;
}

/// Whether no other task gets this far until the one at `at` signals again.
bool HandOffs::takesOnlyToken(const Signal &signal, const Moment &at) const {
  auto answers = [&](const Signal *peer) {
    const Signal *previous = findPrevious(*peer, peer->moment);
    return previous && previous->takes != peer->takes;
  };
  if (isa<VarType>(signal.getType())) {
    // It has waited for a flag and set it, and clears it later.
    const Signal *wait = findPrevious(signal, signal.moment);
    return !signal.takes && wait && wait->branch && wait->event->isClaimed &&
           signal.event->value &&
           llvm::any_of(at.task->signals, [&](const Signal *own) {
             return own->mark >= at.time && !own->takes &&
                    own->getChannel() == signal.getChannel();
           });
  }
  if (!isa<QueueType>(signal.getType()))
    return false;
  // Either a take gets the only element, or a give fills the only slot.
  Count spare = signal.takes ? 0 : signal.getChannel()->getCapacity();
  bool isReturned = false;
  for (const Signal *peer : getPeers(signal)) {
    if (--budget < 0)
      return true;
    if (peer->takes == signal.takes || peer->event->does(Access::Closes) ||
        peer->getChannel() != signal.getChannel())
      continue;
    if (answers(peer))
      isReturned = true;
    else
      spare = add(spare, peer->getTotal(getCommonLoop(peer->moment.loop,
                                                      signal.moment.loop)));
  }
  return isReturned && spare == 1;
}

bool HandOffs::shareToken(const Moment &first, const Moment &last,
                          const Moment &other) const {
  return llvm::any_of(last.task->signals, [&](const Signal *own) {
    if (!own->isBehind(first) || findPrevious(*own, last) != own)
      return false;
    const Signal *theirs = findPrevious(*own, other);
    return theirs && theirs->takes == own->takes &&
           takesOnlyToken(*own, last) && takesOnlyToken(*theirs, other);
  });
}
