//===- Crew.cpp - The threads that help with kernels ----------------------===//

#include "Crew.h"

#include "../Support/SpinLock.h"

#include <algorithm>
#include <chrono>
#include <pthread.h>

using namespace dfops::runtime;
using Clock = std::chrono::steady_clock;

static constexpr auto kPatience = std::chrono::microseconds(200);
static constexpr int kSpinsBetweenYields = 256;

/// Of all sessions, since they share the cores.
static std::atomic<int> freeCores = 0;

[[gnu::constructor]] static void countFreeCores() {
  static const int numOthers = countCores() - 1;
  freeCores = numOthers;
  // No thread of a child would give back the cores that its parent had lent.
  pthread_atfork(nullptr, nullptr, [] { freeCores = numOthers; });
}

Crew::Loan::Loan(Crew &crew, int wanted) : crew(crew) {
  int free = freeCores.exchange(0);
  while (size() < std::min(free, wanted)) {
    int seat = std::countr_one(crew.lent.load());
    if (seat >= std::ssize(crew.seats))
      break;
    uint64_t bit = uint64_t(1) << seat;
    seats |= bit & ~crew.lent.fetch_or(bit);
  }
  freeCores += free - size();
}

Crew::Loan::~Loan() {
  crew.lent &= ~seats;
  freeCores += size();
}

void Crew::Loan::send(Errand &errand, ThreadPool &threads) {
  int helper = 0;
  for (uint64_t left = seats; left; left &= left - 1) {
    Seat &seat = crew.seats[std::countr_zero(left)];
    seat.helper.store(++helper, std::memory_order_relaxed);
    retain(&errand);
    void *old = seat.mail.exchange(&errand);
    if (!old && !threads.start({Seat::serve, &seat}))
      old = seat.mail.exchange(nullptr);
    if (old != &seat)
      release(static_cast<Errand *>(old));
  }
}

void Crew::Seat::serve(void *self) {
  Seat &seat = *static_cast<Seat *>(self);
  auto hasMail = [&] {
    for (int i = 0; i < kSpinsBetweenYields; ++i, relax())
      if (seat.mail.load(std::memory_order_relaxed) != self)
        return true;
    return false;
  };
  for (Clock::time_point end = Clock::now();;) {
    if (hasMail()) {
      Ref<Errand>(static_cast<Errand *>(seat.mail.exchange(self)))
          ->help(seat.helper.load(std::memory_order_relaxed));
      end = Clock::now() + kPatience;
    } else if (void *empty = self; Clock::now() < end) {
      std::this_thread::yield();
    } else if (seat.mail.compare_exchange_strong(empty, nullptr)) {
      return;
    }
  }
}
