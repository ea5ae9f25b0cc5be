//===- Shares.cpp - A large `all_reduce` among processes ------------------===//
//
// Each task combines one share of the elements, in the order of the tasks, so
// that floats round as they do in one process. MPI's own reductions choose
// their order, have no halves, and copy an operand that must stay.
//
//===----------------------------------------------------------------------===//

#include "../Tensor/Combine.h"
#include "Post.h"

#include <numeric>

using namespace dfops::runtime;

void Post::allReduce(int64_t round, int64_t dtype, int64_t combiner,
                     const DfOpsTensor &value, int64_t count,
                     DfOpsTensor &result) {
  // MPI needs them in one order everywhere.
  while (nextRound != round)
    std::this_thread::yield();
  orAbort([&] {
    auto numTasks = int(cluster.jobs[own.job].size), self = int(own.task);
    // The others are combined into the first, where it arrives. Task 0 spares
    // itself a copy if the first two may swap, which a NaN forbids in `min`.
    bool commutes =
        combiner == DFOPS_COMBINE_ADD || combiner == DFOPS_COMBINE_MUL;
    int first = self == 0 && commutes && numTasks > 1 ? 1 : 0;
    std::vector<int> places(numTasks);
    std::iota(places.begin(), places.end(), 0);
    places[self] = -1;
    places[first] = self;

    CombineFunction combine =
        getCombineFunction(dtype, combiner, /*broadcast=*/false);
    int64_t longestShare =
        int64_t(Mpi::kMostBytesOfShares) / value.elementSize / numTasks;
    for (int64_t done = 0; done < count;) {
      int64_t share = std::min(longestShare, (count - done) / numTasks),
              bytes = share * value.elementSize;
      const char *mine = bytesOf(value) + done * value.elementSize;
      char *shares = bytesOf(result) + done * value.elementSize;
      mpi->exchangeShares(mine, shares, int(bytes), places);
      for (int task = 0; task < numTasks; ++task)
        if (task != first)
          combine(shares + self * bytes,
                  (task == self ? mine : shares) + task * bytes, share);
      mpi->gatherShares(shares, int(bytes));
      done += share * numTasks;
    }
  });
  ++nextRound;
}
