//===- Calls.h - Calls into a session that may block ----------------------===//

#ifndef DFOPS_PYTHON_NATIVE_CALLS_H
#define DFOPS_PYTHON_NATIVE_CALLS_H

#include "Bindings.h"

#include <atomic>
#include <functional>
#include <optional>

namespace dfops::python {

/// Keeps the exception that signal handlers last raised.
class Signals {
public:
  /// Runs the handlers that are due, which needs the GIL. Returns whether any
  /// has raised so far.
  bool handle();
  /// Those that are due by now raise in its place, and not after it.
  void raiseIfAny();

private:
  std::optional<nb::python_error> raised;
};

/// For long work that cannot be interrupted: runs `body` on a thread of its
/// own, and meanwhile signal handlers. Once one has raised, it calls `stop`
/// again and again until `body` has ended, and then raises that.
void runStoppably(std::function<void()> body,
                  const std::function<void()> &stop);

/// Runs on the caller's thread, and costs no system call. `dfops._watch` looks
/// in on one that takes long, so that signal handlers run and a wait that no
/// thread can end is aborted. The session must have a host attached.
class Call {
public:
  /// Runs `body`, which returns a `DfOpsError *`, without the GIL, and raises
  /// that or what a signal handler raised.
  template <typename Body>
  static void make(DfOpsSession *session, Body body) {
    Call call(session);
    DfOpsError *error = nullptr;
    {
      WithoutGil released;
      call.released = &released;
      error = body();
    }
    call.finish(error);
  }

  /// Takes one look at the calls. Returns whether to go on looking.
  static bool watch(unsigned long mainThread, const nb::callable &listThreads);

private:
  explicit Call(DfOpsSession *session);
  Call(const Call &) = delete;
  ~Call();

  void finish(DfOpsError *error);
  static void handleSignals();
  static void abortHopelessWaits(const nb::callable &listThreads);

  DfOpsSession *session;
  unsigned long thread;
  /// That in whose signal handler this one is made.
  Call *outer;
  WithoutGil *released = nullptr;
  Signals signals;
  std::atomic<bool> handlesSignals = false;
  bool wasSeen = false, isWatched = true;
};

} // namespace dfops::python

#endif // DFOPS_PYTHON_NATIVE_CALLS_H
