//===- Fiber.h - Switching between stacks ---------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_FIBER_H
#define DFOPS_LIB_RUNTIME_TASKS_FIBER_H

#include "Stacks.h"

namespace dfops::runtime {

/// Where execution has stopped on one stack.
class Fiber {
public:
  /// What a switch takes along. It must outlive the stack that is left.
  struct Handover {
    /// Null if that has ended.
    Fiber *from = nullptr;
    void (*main)(Handover &) noexcept = nullptr;
  };

  /// Makes the next switch to it call the handover's `main`, which must end in
  /// `leaveFor`.
  void prepare(Stack stack);
  bool isPrepared() const { return context; }
  /// Its frames lie between this and the top of its stack.
  char *getLowestFrame() const { return static_cast<char *>(context); }
  /// Of the frames that it will return through.
  void prefetch() const {
    for (size_t offset = 0; context && offset < 768; offset += 64)
      __builtin_prefetch(static_cast<char *>(context) + offset);
  }

  /// Stops here, and goes on in `next`. Returns, perhaps on another thread,
  /// with the handover of the switch back.
  Handover &switchTo(Fiber &next, Handover &handover);
  [[noreturn]] static void leaveFor(Fiber &next, Handover &handover);
  /// After it has left for good.
  void discard();

private:
  static Handover &arrive(void *previous, void *handover, void *fakeStack);

  void *context = nullptr;
  // For the sanitizers. They are always there, so that one layout serves all.
  [[maybe_unused]] const void *lowest = nullptr;
  union {
    size_t bytes = 0;
    void *thread;
  };
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_FIBER_H
