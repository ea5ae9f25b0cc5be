//===- Inject.cpp - An error at every op and allocation -------------------===//
//
// Linked with a program that was compiled to be observed. It fails each op and
// each allocation of `main` in turn, and the sanitizers watch the error paths.
//
//===----------------------------------------------------------------------===//

#include "../../../lib/Runtime/Resources/Registry.h"
#include "DfOps/Runtime/Observe.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <new>
#include <span>
#include <vector>

extern "C" const DfOpsModule dfops_module;

namespace {
/// The allocation that brings it to zero fails.
std::atomic<int64_t> allocationsLeft = -1;
thread_local bool isObserving = false;

void *allocate(size_t size, size_t alignment) {
  void *memory = nullptr;
  if ((!isObserving && --allocationsLeft == 0) ||
      posix_memalign(&memory, alignment, size))
    throw std::bad_alloc();
  return memory;
}

void require(bool condition, const char *problem, const char *detail = "") {
  if (condition)
    return;
  std::fprintf(stderr, "error: %s %s\n", problem, detail);
  std::exit(1);
}

/// An op, by the addresses of its location and name.
using Op = std::pair<const char *, const char *>;

struct Run {
  static DfOpsStatus observe(void *context, const DfOpsEvent *event) {
    auto &run = *static_cast<Run *>(context);
    Op op = {event->location, event->action.data};
    if (event->kind != DFOPS_EVENT_STEP)
      return DFOPS_OK;
    // Relaxed, so that observing orders nothing and hides no race.
    if (!run.counts)
      return op == run.op && run.executionsLeft.fetch_sub(
                                 1, std::memory_order_relaxed) == 1
                 ? DFOPS_DATA_LOSS
                 : DFOPS_OK;
    std::lock_guard guard(run.lock);
    isObserving = true;
    ++(*run.counts)[op];
    isObserving = false;
    return DFOPS_OK;
  }

  DfOpsStatus operator()(int64_t failingAllocation) {
    const DfOpsFunction &entry =
        *dfopsModuleFindFunction(&dfops_module, "main");
    std::vector<DLManagedTensor *> results(entry.numResults);
    DfOpsSession *session = nullptr;
    DfOpsInstance *instance = nullptr;
    allocationsLeft = failingAllocation;
    DfOpsError *error = dfopsSessionCreate(&session);
    if (!error) {
      dfopsSessionObserve(session, observe, this);
      dfopsSessionRedirectPrint(session, [](void *, DfOpsString) {}, nullptr);
    }
    if (!error &&
        !(error = dfopsSessionLoad(session, &dfops_module, &instance)))
      error = dfopsInstanceCall(instance, "main", 0, nullptr, entry.numResults,
                                results.data());
    numAllocations = failingAllocation - allocationsLeft.exchange(-1);
    DfOpsStatus code = dfopsErrorCode(error);
    require(code == DFOPS_OK || code == DFOPS_DATA_LOSS ||
                code == DFOPS_RESOURCE_EXHAUSTED,
            "the fault turned into another:", dfopsErrorMessage(error));
    for (DLManagedTensor *result : results)
      if (!error)
        result->deleter(result);
    if (instance)
      requireUnlocked(session);
    dfopsErrorDestroy(error);
    dfopsSessionDestroy(session);
    return code;
  }

  static void requireUnlocked(DfOpsSession *session) {
    for (const DfOpsResource &spec :
         std::span(dfops_module.resources, dfops_module.numResources)) {
      for (int64_t i = 0;
           spec.kind == DFOPS_MUTEX && i < (spec.indexed ? 64 : 1); ++i) {
        DfOpsHandle mutex;
        require(!dfopsSessionFind(session, DFOPS_MUTEX, spec.container,
                                  spec.name, spec.indexed ? &i : nullptr,
                                  &mutex),
                "cannot find", spec.name);
        auto member =
            static_cast<const dfops::runtime::Registry::Entry *>(mutex.entry)
                ->getMember(i);
        // The low bit only asks the next holder to look for waiters.
        require(reinterpret_cast<DfOpsMutex *>(member.get())->state <= 1,
                "a lock leaked:", spec.name);
      }
    }
  }

  Op op = {};
  std::atomic<int64_t> executionsLeft = 0;
  std::map<Op, int64_t> *counts = nullptr;
  std::mutex lock = {};
  int64_t numAllocations = 0;
};
} // namespace

void *operator new(size_t size) { return allocate(size, alignof(max_align_t)); }
void *operator new(size_t size, std::align_val_t alignment) {
  return allocate(size, size_t(alignment));
}
void operator delete(void *memory) noexcept { std::free(memory); }
void operator delete(void *memory, size_t) noexcept { std::free(memory); }
void operator delete(void *memory, std::align_val_t) noexcept {
  std::free(memory);
}
void operator delete(void *memory, size_t, std::align_val_t) noexcept {
  std::free(memory);
}

int main() {
  const char *setting = std::getenv("DFOPS_EFFORT");
  int64_t effort = setting ? std::atoi(setting) : 1, numFailedOps = 0,
          numFailedAllocations = 0;
  std::map<Op, int64_t> counts;
  Run clean{.counts = &counts};
  require(clean(-1) == DFOPS_OK && Run()(-1) == DFOPS_OK,
          "the program fails by itself");

  // Each op fails in its first executions, and then in ever fewer of the later
  // ones.
  for (auto [op, count] : counts)
    for (int64_t n = 1; n <= count; n += 1 + 8 * n / effort) {
      Run run{op, n};
      bool hasFailed = run(-1) == DFOPS_DATA_LOSS;
      // Under another schedule the op may run less often.
      require(hasFailed || run.executionsLeft > 0,
              "the error was lost:", op.first);
      numFailedOps += hasFailed;
    }
  for (int64_t n = 1; n <= clean.numAllocations;
       n += 1 + n / (300 * effort) * n / 20)
    numFailedAllocations += Run()(n) == DFOPS_RESOURCE_EXHAUSTED;
  require(numFailedOps && numFailedAllocations, "nothing failed");
  std::printf("%zu ops failed %ld times, and %ld of %ld allocations\n",
              counts.size(), numFailedOps, numFailedAllocations,
              clean.numAllocations);
}
