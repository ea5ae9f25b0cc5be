//===- HostStack.cpp - How deep a call of the host may go -----------------===//
//
// Nothing tells the size of a fiber's stack, so a call from one moves to
// another.
//
//===----------------------------------------------------------------------===//

#include "Scheduler.h"

#include <pthread.h>

using namespace dfops::runtime;

namespace {

struct Bounds {
  bool hasThisFrame() const {
    return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - lowest <
           size;
  }
  uintptr_t lowest = 0;
  size_t size = 0;
};

Bounds findThreadStack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0)
    return {};
  void *lowest = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<uintptr_t>(lowest), size};
}

/// The one that `callOnNewStack` has taken.
constinit thread_local Bounds borrowed;

} // namespace

/// Zero if the stack is that of a fiber.
uintptr_t Scheduler::findStackLimit() {
  thread_local const Bounds ofThread = findThreadStack();
  for (const Bounds &stack : {ofThread, borrowed})
    if (stack.hasThisFrame())
      return stack.lowest + std::min(Stack::kReserve, stack.size / 2);
  return 0;
}

bool Scheduler::isOnKnownStack() { return findStackLimit() != 0; }

void Scheduler::callOnNewStack(void (*body)(void *), void *argument) {
  struct Detour : Fiber::Handover {
    void (*body)(void *);
    void *argument;
    Fiber caller = {};
    std::exception_ptr error = nullptr;
  } detour{{}, body, argument};
  detour.main = [](Fiber::Handover &handover) noexcept {
    auto &self = static_cast<Detour &>(handover);
    try {
      self.body(self.argument);
    } catch (...) {
      self.error = std::current_exception();
    }
    Fiber::leaveFor(self.caller, self);
  };
  Stack stack = ShardGuard(*this).shard.stacks.take(Stack::OfHost);
  if (!stack.lowest)
    throw std::bad_alloc();
  Bounds outer =
      std::exchange(borrowed, {reinterpret_cast<uintptr_t>(stack.lowest),
                               Stack::getBytes(stack.size)});
  Fiber fiber;
  fiber.prepare(stack);
  detour.caller.switchTo(fiber, detour);
  fiber.discard();
  borrowed = outer;
  ShardGuard(*this).shard.stacks.give(stack);
  if (detour.error)
    std::rethrow_exception(detour.error);
}
