//===- Lockstep.cpp - Emulated threads that wait for each other -----------===//

#include "Lockstep.h"

#include "../Tasks/Fiber.h"
#include "Driver.h"

#include <cstring>

using namespace dfops::runtime;

namespace {
struct Block {
  struct Thread {
    Stack stack;
    Fiber fiber;
    int32_t offer;
  };

  ~Block() {
    for (Thread &thread : threads)
      if (thread.stack.lowest)
        stacks.give(thread.stack);
  }

  void run(int count);
  /// Lets each other thread run up to its next wait.
  void wait() {
    Fiber::Handover handover;
    threads[running].fiber.switchTo(home, handover);
  }

  const DfOpsKernel &kernel;
  const DfOpsValue *parameters;
  int32_t number = 0, running = 0;
  StackCache stacks = {};
  Fiber home = {};
  Fiber::Handover farewell = {};
  Thread threads[kThreadsPerBlock] = {};
  int64_t shared[kThreadsPerBlock / 32] = {};
};

/// Its fibers never leave the thread.
thread_local Block *current = nullptr;

void runThread(Fiber::Handover &) noexcept {
  Block &block = *current;
  DfOpsThreadIds ids{block.running, block.number, kThreadsPerBlock};
  block.kernel.emulated(reinterpret_cast<DfOpsTask *>(&ids), block.parameters,
                        nullptr);
  Fiber::leaveFor(block.home, block.farewell);
}

void Block::run(int count) {
  // So that a read before the barrier shows.
  std::memset(shared, 0xcd, sizeof(shared));
  for (Thread &thread : std::span(threads, count)) {
    if (!thread.stack.lowest &&
        !(thread.stack = stacks.take(Stack::Small)).lowest)
      throw std::bad_alloc();
    thread.fiber.prepare(thread.stack);
  }
  for (int alive = count; alive > 0;) {
    for (running = 0; running < count; ++running) {
      Fiber &fiber = threads[running].fiber;
      Fiber::Handover handover{nullptr, runThread};
      if (fiber.isPrepared() && !home.switchTo(fiber, handover).from) {
        fiber.discard();
        --alive;
      }
    }
  }
}
} // namespace

void dfops::runtime::runInLockstep(const DfOpsKernel &kernel,
                                   const DfOpsValue *parameters) {
  std::unique_ptr<Block> block(current = new Block{kernel, parameters});
  for (int64_t left = parameters[0].bits; left > 0;
       left -= kThreadsPerBlock, ++block->number)
    block->run(int(std::min(left, kThreadsPerBlock)));
}

int32_t dfopsEmulateThread() { return current->running; }
void dfopsEmulateBarrier() { current->wait(); }
void *dfopsEmulateShared() { return current->shared; }

int32_t dfopsEmulateSwap(int32_t value, int32_t laneMask) {
  Block &block = *current;
  block.threads[block.running].offer = value;
  block.wait();
  value = block.threads[block.running ^ laneMask].offer;
  block.wait();
  return value;
}
