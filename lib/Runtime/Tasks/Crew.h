//===- Crew.h - The threads that help with kernels ------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_CREW_H
#define DFOPS_LIB_RUNTIME_TASKS_CREW_H

#include "../Support/Object.h"
#include "ThreadPool.h"

#include <bit>

namespace dfops::runtime {

/// A helper waits a moment for its next errand, since a model's kernels follow
/// each other sooner than a sleeping thread wakes.
class Crew {
public:
  /// May outlive the call that made it, if a helper is late.
  struct Errand : Counted<Errand> {
    virtual ~Errand() = default;
    /// Helpers count from 1.
    virtual void help(int helper) = 0;
  };

  /// The helpers that one caller has borrowed, until it ends.
  class Loan {
  public:
    /// There are fewer than `wanted` if other kernels have the cores.
    Loan(Crew &crew, int wanted);
    ~Loan();

    int size() const { return std::popcount(seats); }
    void send(Errand &errand, ThreadPool &threads);

  private:
    Crew &crew;
    uint64_t seats = 0;
  };

private:
  struct alignas(64) Seat {
    static void serve(void *seat);

    /// Null if no thread sits here, the seat's own address if one does, or else
    /// an errand that it has yet to see.
    std::atomic<void *> mail = nullptr;
    std::atomic<int> helper = 0;
  };

  Seat seats[DFOPS_MAX_SLICES - 1];
  std::atomic<uint64_t> lent = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_CREW_H
