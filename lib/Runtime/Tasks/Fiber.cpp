//===- Fiber.cpp - Switching between stacks -------------------------------===//

#include "Fiber.h"

// Boost's fibers own their stacks and unwind them, and tell TSan nothing.
#include <boost/context/detail/fcontext.hpp>

#include <cstdlib>

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#elif __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#endif

using namespace dfops::runtime;
using namespace boost::context::detail;

Fiber::Handover &Fiber::arrive(void *previous, void *data,
                               [[maybe_unused]] void *fakeStack) {
  auto &handover = *static_cast<Handover *>(data);
  Fiber *from = handover.from;
#if __has_feature(address_sanitizer)
  __sanitizer_finish_switch_fiber(fakeStack, from ? &from->lowest : nullptr,
                                  from ? &from->bytes : nullptr);
#endif
  if (from)
    from->context = previous;
  return handover;
}

void Fiber::prepare(Stack stack) {
  size_t size = Stack::getBytes(stack.size);
#if __has_feature(address_sanitizer)
  lowest = stack.lowest;
  bytes = size;
#elif __has_feature(thread_sanitizer)
  thread = __tsan_create_fiber(0);
#endif
  context = make_fcontext(stack.getTop(), size, [](transfer_t transfer) {
    Handover &handover = arrive(transfer.fctx, transfer.data, nullptr);
    handover.main(handover);
  });
}

Fiber::Handover &Fiber::switchTo(Fiber &next, Handover &handover) {
  handover.from = this;
  void *target = next.context, *fakeStack = nullptr;
#if __has_feature(address_sanitizer)
  __sanitizer_start_switch_fiber(&fakeStack, next.lowest, next.bytes);
#elif __has_feature(thread_sanitizer)
  thread = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(next.thread, 0);
#endif
  transfer_t transfer = jump_fcontext(target, &handover);
  return arrive(transfer.fctx, transfer.data, fakeStack);
}

void Fiber::leaveFor(Fiber &next, Handover &handover) {
  handover.from = nullptr;
  void *target = next.context;
#if __has_feature(address_sanitizer)
  __asan_handle_no_return();
  __sanitizer_start_switch_fiber(nullptr, next.lowest, next.bytes);
#elif __has_feature(thread_sanitizer)
  __tsan_switch_to_fiber(next.thread, 0);
#endif
  jump_fcontext(target, &handover);
  std::abort();
}

void Fiber::discard() {
#if __has_feature(thread_sanitizer)
  __tsan_destroy_fiber(thread);
#endif
  context = nullptr;
}
