//===- Calls.cpp - Calls into a session that may block --------------------===//

#include "Calls.h"

#include "DfOps/Runtime/Interrupt.h"

#include <algorithm>
#include <future>
#include <set>

using namespace dfops::python;

bool Signals::handle() {
  if (PyErr_CheckSignals() != 0)
    raised.emplace();
  return raised.has_value();
}

void Signals::raiseIfAny() {
  if (!raised)
    return;
  survivingExit([&] { handle(); });
  raised->restore();
  throw nb::python_error();
}

void dfops::python::runStoppably(std::function<void()> body,
                                 const std::function<void()> &stop) {
  Signals signals;
  std::future<void> done = std::async(std::launch::async, std::move(body));
  {
    WithoutGil released;
    while (done.wait_for(std::chrono::milliseconds(10)) !=
           std::future_status::ready) {
      bool hasRaised = false;
      released.withGil([&] { hasRaised = signals.handle(); });
      if (hasRaised)
        stop();
    }
  }
  signals.raiseIfAny();
  done.get();
}

/// After so many looks that saw no new call, the watching thread ends.
static constexpr int kMostIdleLooks = 100;

namespace {
/// The GIL guards it.
struct Running {
  std::vector<Call *> calls;
  bool hasWatcher = false;
  int numIdleLooks = 0;
};
} // namespace

/// Never destroyed, since daemon threads outlast static objects.
static Running &running = *new Running;
static thread_local Call *innermost = nullptr;

/// Fails near the end of the interpreter, and where threads have run out.
static bool startWatcher() {
  try {
    callHelper("start_watcher");
    return true;
  } catch (const nb::python_error &error) {
    if (!error.matches(PyExc_RuntimeError))
      throw;
    return false;
  }
}

Call::Call(DfOpsSession *session)
    : session(session), thread(PyThread_get_thread_ident()), outer(innermost) {
  running.numIdleLooks = 0;
  bool isExiting = !Py_IsInitialized();
  if (!running.hasWatcher && !isExiting)
    running.hasWatcher = startWatcher();
  running.calls.push_back(this);
  innermost = this;
  // Then the runtime aborts a stalled wait by itself.
  isWatched = running.hasWatcher && !isExiting;
  if (!isWatched)
    dfopsSessionDetachHost(session);
}

Call::~Call() {
  if (!isWatched)
    dfopsSessionAttachHost(session);
  innermost = outer;
  std::erase(running.calls, this);
}

void Call::finish(DfOpsError *error) {
  std::unique_ptr<DfOpsError, decltype(&dfopsErrorDestroy)> owner(
      error, dfopsErrorDestroy);
  signals.raiseIfAny();
  raiseIfSet(owner.release());
}

void Call::handleSignals() {
  Call &call = *innermost;
  if (!call.handlesSignals)
    return;
  bool hasRaised = false;
  call.released->withGil([&] { hasRaised = call.signals.handle(); });
  if (hasRaised)
    dfopsSessionCancel(call.session);
}

/// The number of threads whose calls wait for another thread.
static int64_t countStalled(const std::set<DfOpsSession *> &sessions) {
  int64_t count = 0;
  for (DfOpsSession *session : sessions)
    count += dfopsSessionCountStalledCalls(session);
  return count;
}

void Call::abortHopelessWaits(const nb::callable &listThreads) {
  auto listSessions = [] {
    std::set<DfOpsSession *> sessions;
    for (Call *call : running.calls)
      if (call->wasSeen && call->isWatched)
        sessions.insert(call->session);
    return sessions;
  };
  auto areAllStalled = [&] {
    return !running.calls.empty() &&
           std::ranges::all_of(running.calls, &Call::wasSeen) &&
           countStalled(listSessions()) == std::ssize(running.calls);
  };
  if (!areAllStalled())
    return;
  // Other threads may run meanwhile, and start more. So they must have been
  // stalled before it, as well as after it.
  auto threads = nb::cast<nb::set>(survivingExit(listThreads));
  if (!areAllStalled())
    return;
  for (Call *call : running.calls)
    threads.discard(nb::int_(call->thread));
  if (threads.size() > 0)
    return;
  for (DfOpsSession *session : listSessions()) {
    dfopsSessionDetachHost(session);
    dfopsSessionAttachHost(session);
  }
}

bool Call::watch(unsigned long mainThread, const nb::callable &listThreads) {
  // First, since a call that is interrupted does not count as stalled.
  abortHopelessWaits(listThreads);
  for (Call *call : running.calls) {
    if (std::exchange(call->wasSeen, true) && call->thread == mainThread) {
      call->handlesSignals = true;
      dfopsSessionInterrupt(call->session, handleSignals);
    }
  }
  running.hasWatcher =
      !running.calls.empty() || ++running.numIdleLooks < kMostIdleLooks;
  return running.hasWatcher;
}

void dfops::python::bindCalls(nb::module_ &module) {
  module.def("watch_calls", &Call::watch);
  module.def("forget_calls", [] { running = {}; });
}
