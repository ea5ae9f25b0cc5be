//===- Stalls.cpp - Deadlocks of several processes ------------------------===//

#include "Stalls.h"

using namespace dfops::runtime;
using namespace std::chrono_literals;

static constexpr Post::Clock::duration kShortestPause = 20ms,
                                       kLongestPause = 500ms;
static constexpr size_t kMostReportBytes = 16 << 10;

Message Stalls::describeOwn() {
  Message answer;
  answer.peer = post.rank;
  // In this order, a message that is under way unbalances the counts.
  answer.add(post.numReceived);
  ShardGuard guard(scheduler, ShardGuard::All);
  bool isQuiet = scheduler.isQuiet(/*hosts=*/1);
  auto [lines, hasCause] =
      isQuiet ? detector.describeStall() : std::pair<std::string, bool>();
  answer.add(isQuiet).add(hasCause).add(lines).add(post.numSent);
  return answer;
}

void Stalls::Round::add(Message answer) {
  numReceived += receivedBy[answer.peer] = answer.takeWord();
  isQuiet &= bool(answer.takeWord());
  hasCause |= bool(answer.takeWord());
  if (std::string_view lines = answer.takeText();
      report.size() < kMostReportBytes)
    report += lines;
  numSent += answer.takeWord();
}

Stalls::Round Stalls::probe() {
  Round round;
  round.add(describeOwn());
  // Every task of the cluster descends from one here.
  round.isQuiet &= !round.report.empty();
  if (!round.isQuiet)
    return round;
  for (auto &[rank, answer] :
       post.askAll([](int) { return Message(Message::Probe); }))
    round.add(std::move(answer));
  return round;
}

/// A process that has had a message since may have new waits, which are sound.
void Stalls::abortOwn(int64_t numReceived, std::string report, bool hasCause) {
  ShardGuard guard(scheduler, ShardGuard::All);
  if (post.numReceived == numReceived && scheduler.isQuiet(/*hosts=*/1))
    detector.abortStall(guard, std::move(report), hasCause);
}

void Stalls::handle(Message message) {
  if (message.kind == Message::Probe)
    return post.answer(message, describeOwn());
  int64_t numReceived = message.takeWord();
  bool hasCause = message.takeWord();
  abortOwn(numReceived, std::string(message.takeText()), hasCause);
}

void Stalls::watch() {
  std::unique_lock guard(lock);
  for (Post::Clock::duration pause = kShortestPause;
       !changed.wait_for(guard, pause, [&] { return isStopping; });) {
    guard.unlock();
    pause = std::min(2 * pause, kLongestPause);
    try {
      if (Round round = probe(); round.isQuiet &&
                                 round.numSent == round.numReceived &&
                                 probe() == round) {
        for (auto [rank, numReceived] : round.receivedBy) {
          Message abort(Message::Abort);
          abort.add(numReceived).add(round.hasCause).add(round.report);
          rank == post.rank ? handle(std::move(abort))
                            : post.send(rank, std::move(abort));
        }
        pause = kShortestPause;
      }
    } catch (const std::bad_alloc &) {
      // A later round finds it.
    }
    guard.lock();
  }
  isWatching = false;
  changed.notify_all();
}

void Stalls::startWatching() {
  std::lock_guard guard(lock);
  isWatching = scheduler.getThreads().start(
      {[](void *self) { static_cast<Stalls *>(self)->watch(); }, this});
  if (!isWatching)
    raise(DFOPS_RESOURCE_EXHAUSTED,
          "cannot start a thread to watch the cluster");
}

void Stalls::stopWatching() {
  std::unique_lock guard(lock);
  isStopping = true;
  changed.notify_all();
  changed.wait(guard, [&] { return !isWatching; });
}
