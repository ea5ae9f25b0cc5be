//===- Queue.cpp - The FIFO queue -----------------------------------------===//
//
// Elements stay in the ring until a dequeue takes all that it wants at once, so
// one that fails consumes nothing. What the first waiting dequeue has
// "gathered" counts neither towards the size nor against the capacity, which
// lets a batch be larger than the queue.
//
// Producers, and likewise consumers, are served in order of arrival. Whoever
// changes the queue does the work of the tasks that wait, so that the line does
// not stand still until a sleeping task gets a core.
//
//===----------------------------------------------------------------------===//

#include "../../Tasks/WaitList.h"
#include "../Resource.h"
#include "../Rows.h"

using namespace dfops::runtime;

namespace {

/// Memory bounds any other batch, and with it the time that the lock is held.
constexpr int64_t kMostEmptyElements = 1 << 20;

/// A growing ring of rows.
class Ring {
public:
  explicit Ring(size_t rowBytes) : rowBytes(rowBytes) {}

  int64_t size() const { return count; }
  char *operator[](int64_t i) const {
    return rows.get() + ((head + i) & (slots - 1)) * rowBytes;
  }

  /// The row that `commitBack` will add.
  char *prepareBack() {
    if (count == slots)
      resize(std::max<int64_t>(2 * slots, 1));
    return (*this)[count];
  }
  void commitBack() { ++count; }
  void popFront(int64_t n) {
    head += n;
    count -= n;
  }
  void freeIfEmpty() {
    if (count > 0)
      return;
    rows.reset();
    slots = 0;
  }

private:
  void resize(int64_t newSlots) {
    auto grown = std::make_unique_for_overwrite<char[]>(newSlots * rowBytes);
    for (int64_t i = 0; i < count; ++i)
      std::memcpy(grown.get() + i * rowBytes, (*this)[i], rowBytes);
    rows = std::move(grown);
    slots = newSlots;
    head = 0;
  }

  const size_t rowBytes;
  std::unique_ptr<char[]> rows;
  int64_t slots = 0, count = 0;
  uint64_t head = 0;
};

class Queue final : public ResourceOf<Queue, DfOpsQueue> {
public:
  Queue(const DfOpsResource &spec, std::string title)
      : ResourceOf(std::move(title)),
        columns(layOutColumns({spec.types, size_t(spec.numTypes)}, 0)),
        capacity(spec.capacity < 0 ? INT64_MAX : spec.capacity),
        ring(columns.back().getEnd()) {}
  ~Queue() override { removeFront(ring.size()); }

  std::optional<Residue> getResidue() override {
    std::lock_guard guard(lock);
    return ring.size() == 0 ? std::optional<Residue>(closed) : std::nullopt;
  }
  void restore(Residue residue) override { closed = residue; }
  void trim() override {
    std::lock_guard guard(lock);
    ring.freeIfEmpty();
  }

  DfOpsStatus enqueue(Call call, int64_t deadline, const DfOpsValue *values) {
    return produce(call, deadline, 1, [&](char *row, int64_t) {
      for (size_t c = 0; c < columns.size(); ++c)
        columns[c].store(row, values[c]);
    });
  }

  DfOpsStatus enqueueMany(Call call, int64_t deadline,
                          const DfOpsValue *batches) {
    for (size_t c = 0; c < columns.size(); ++c) {
      const DfOpsTensor &batch = *batches[c].tensor;
      if (!columns[c].acceptsBatch(batch))
        return call.fail(DFOPS_INVALID_ARGUMENT, "component ", int64_t(c),
                         " of ", title, " has ", columns[c].describeShape(),
                         ", so a batch cannot have shape ", shapeOf(batch));
      if (batch.dims[0] != batches[0].tensor->dims[0])
        return call.fail(DFOPS_INVALID_ARGUMENT, "the batches for ", title,
                         " have different sizes: ", batches[0].tensor->dims[0],
                         " and ", batch.dims[0]);
    }
    if (batches[0].tensor->dims[0] > kMostEmptyElements &&
        std::ranges::all_of(
            std::span(batches, columns.size()),
            [](DfOpsValue batch) { return numElements(*batch.tensor) == 0; }))
      return call.fail(DFOPS_RESOURCE_EXHAUSTED, "a batch for ", title,
                       " cannot have ", batches[0].tensor->dims[0],
                       " empty elements; the limit is ", kMostEmptyElements);
    return produce(call, deadline, batches[0].tensor->dims[0],
                   [&](char *row, int64_t position) {
                     forEachColumn(
                         [&](size_t c) {
                           columns[c].storeFromBatch(row, *batches[c].tensor,
                                                     position);
                         },
                         [&](size_t c) { columns[c].clear(row); });
                   });
  }

  DfOpsStatus dequeue(Call call, int64_t deadline, DfOpsValue *results) {
    return consume(call, deadline, 1, false, [&](int64_t) {
      forEachColumn([&](size_t c) { results[c] = columns[c].load(ring[0]); },
                    [&](size_t c) { columns[c].discard(results[c]); });
    });
  }

  DfOpsStatus dequeueMany(Call call, int64_t wanted, bool allowSmallBatch,
                          int64_t deadline, DfOpsValue *results) {
    if (wanted < 0)
      return call.fail(DFOPS_INVALID_ARGUMENT, "cannot dequeue ", wanted,
                       " elements from ", title);
    return consume(call, deadline, wanted, allowSmallBatch, [&](int64_t count) {
      auto rowAt = [&](int64_t i) { return ring[i]; };
      forEachColumn(
          [&](size_t c) {
            results[c].tensor = columns[c].loadBatch(count, rowAt).release();
          },
          [&](size_t c) { release(&results[c].tensor->object); });
    });
  }

  DfOpsStatus close(Call call, bool cancelPending, int64_t deadline) {
    std::unique_lock guard(lock);
    bool wasClosed = false;
    auto attempt = [&] {
      wasClosed = std::exchange(closed, true);
      return true;
    };
    if (DfOpsStatus status =
            perform(call, producers, {.overtakes = cancelPending},
                    {"to close ", deadline}, guard, attempt))
      return status;
    if (wasClosed && !cancelPending)
      return call.fail(DFOPS_CANCELLED, title, " is already closed");
    return DFOPS_OK;
  }

  int64_t size() {
    std::lock_guard guard(lock);
    return visibleSize();
  }

  bool isClosed() {
    std::lock_guard guard(lock);
    return closed;
  }

private:
  struct Demand {
    /// The elements that a dequeue wants.
    int64_t count = 0;
    bool overtakes = false;
  };
  struct Patience {
    std::string_view action;
    int64_t deadline;
  };
  enum class Outcome : uint8_t { Pending, Done, OutOfMemory };
  struct Request {
    int64_t count;
    /// Does what it can of the operation, and says whether that was all.
    bool (*attempt)(void *);
    void *operation;
    Outcome outcome = Outcome::Pending;
  };
  using Line = WaitList<Request>;

  int64_t visibleSize() const {
    return consumers.empty()
               ? ring.size()
               : std::max<int64_t>(ring.size() - consumers.front()->count, 0);
  }

  /// Returns whether the queue or the line has changed.
  bool serve(Line &line) {
    int64_t oldSize = ring.size();
    Line::Entry *oldFront = line.front();
    while (Line::Entry *next = line.front()) {
      // What an interrupted task took would be lost.
      if (!next->task.isInterrupted()) {
        try {
          if (!next->attempt(next->operation))
            break;
          next->outcome = Outcome::Done;
        } catch (const std::bad_alloc &) {
          next->outcome = Outcome::OutOfMemory;
        }
      }
      next->leaveAndWake();
    }
    return ring.size() != oldSize || line.front() != oldFront;
  }

  [[gnu::noinline]] void serveAll() {
    serve(consumers);
    while (serve(producers) && serve(consumers)) {
    }
  }

  /// Runs `attempt` under the lock, here or in other tasks, until it succeeds.
  template <typename Attempt>
  DfOpsStatus perform(Call call, Line &line, Demand demand, Patience patience,
                      std::unique_lock<SpinLock> &guard, Attempt &attempt) {
    struct ServeOnExit {
      ~ServeOnExit() {
        if (!queue.consumers.empty() || !queue.producers.empty())
          queue.serveAll();
        call.task.scheduler.notify(DFOPS_EVENT_DEPTH, call.task.number,
                                   call.site, "", queue.title,
                                   queue.ring.size());
      }
      Queue &queue;
      Call call;
    } serveOnExit{*this, call};
    if ((line.empty() || demand.overtakes) && attempt())
      return DFOPS_OK;
    auto erased = [](void *operation) {
      return (*static_cast<Attempt *>(operation))();
    };
    return waitInLine(call, line, {demand.count, erased, &attempt}, patience,
                      guard);
  }

  DfOpsStatus waitInLine(Call call, Line &line, Request request,
                         Patience patience, std::unique_lock<SpinLock> &guard) {
    call.task.forgetAbort();
    Line::Entry entry(call.task, request);
    line.pushBack(entry);
    serveAll();
    DfOpsStatus status = DFOPS_OK;
    while (entry.outcome == Outcome::Pending && status == DFOPS_OK)
      status = call.task.scheduler.wait(
          call, {patience.action, title, patience.deadline}, guard);
    if (entry.outcome == Outcome::OutOfMemory)
      throw std::bad_alloc();
    return entry.outcome == Outcome::Done ? DFOPS_OK : status;
  }

  template <typename Fill>
  DfOpsStatus produce(Call call, int64_t deadline, int64_t count, Fill fill) {
    if (call.task.isCancelled())
      return DFOPS_UNWINDING;
    if (count == 0)
      return DFOPS_OK;
    std::unique_lock guard(lock);
    int64_t added = 0;
    auto attempt = [&] {
      for (; !closed && added < count && visibleSize() < capacity; ++added) {
        fill(ring.prepareBack(), added);
        ring.commitBack();
      }
      return closed || added == count;
    };
    if (DfOpsStatus status = perform(
            call, producers, {}, {"for room in ", deadline}, guard, attempt))
      return status;
    return added == count ? DFOPS_OK
                          : call.fail(DFOPS_CANCELLED, title, " is closed");
  }

  template <typename Load>
  DfOpsStatus consume(Call call, int64_t deadline, int64_t wanted,
                      bool allowSmallBatch, Load load) {
    if (call.task.isCancelled())
      return DFOPS_UNWINDING;
    std::unique_lock guard(lock);
    int64_t count = 0;
    auto isEnough = [&] {
      return count == wanted || (allowSmallBatch && count > 0);
    };
    auto attempt = [&] {
      count = std::min(wanted, ring.size());
      if (count < wanted && !closed)
        return false;
      if (isEnough()) {
        load(count);
        removeFront(count);
      }
      return true;
    };
    if (DfOpsStatus status =
            perform(call, consumers, {wanted, wanted == 0},
                    {"to dequeue from ", deadline}, guard, attempt))
      return status;
    return isEnough()
               ? DFOPS_OK
               : call.fail(DFOPS_OUT_OF_RANGE, title, " is closed and has ",
                           count, " of the ", wanted, " elements wanted");
  }

  /// Runs `step` on each column. If one runs out of memory, undoes the others.
  template <typename Step, typename Undo>
  void forEachColumn(Step step, Undo undo) {
    size_t c = 0;
    try {
      for (; c < columns.size(); ++c)
        step(c);
    } catch (...) {
      while (c > 0)
        undo(--c);
      throw;
    }
  }

  void removeFront(int64_t count) {
    for (const Column &column : columns)
      if (column.holdsReference())
        for (int64_t i = 0; i < count; ++i)
          column.clear(ring[i]);
    ring.popFront(count);
  }

  const std::vector<Column> columns;
  const int64_t capacity;
  alignas(64) SpinLock lock;
  bool closed = false;
  Ring ring;
  Line producers, consumers;
};

} // namespace

template <>
ResourceKind dfops::runtime::getResourceKind<DFOPS_QUEUE>() {
  return ResourceKind::of<Queue>("queue");
}

DfOpsStatus dfopsQueueEnqueue(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsQueue *queue, int64_t deadline,
                              const DfOpsValue *values) {
  return guarded(task, site, [&](Call call) {
    return Queue::from(queue).enqueue(call, deadline, values);
  });
}

DfOpsStatus dfopsQueueEnqueueMany(DfOpsTask *task, const DfOpsSite *site,
                                  DfOpsQueue *queue, int64_t deadline,
                                  const DfOpsValue *values) {
  return guarded(task, site, [&](Call call) {
    return Queue::from(queue).enqueueMany(call, deadline, values);
  });
}

DfOpsStatus dfopsQueueDequeue(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsQueue *queue, int64_t deadline,
                              DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Queue::from(queue).dequeue(call, deadline, results);
  });
}

DfOpsStatus dfopsQueueDequeueMany(DfOpsTask *task, const DfOpsSite *site,
                                  DfOpsQueue *queue, int64_t count,
                                  int64_t allowSmallBatch, int64_t deadline,
                                  DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Queue::from(queue).dequeueMany(call, count, allowSmallBatch,
                                          deadline, results);
  });
}

DfOpsStatus dfopsQueueClose(DfOpsTask *task, const DfOpsSite *site,
                            DfOpsQueue *queue, int64_t cancelPending,
                            int64_t deadline) {
  return guarded(task, site, [&](Call call) {
    return Queue::from(queue).close(call, cancelPending, deadline);
  });
}

int64_t dfopsQueueSize(DfOpsQueue *queue) { return Queue::from(queue).size(); }
int32_t dfopsQueueIsClosed(DfOpsQueue *queue) {
  return Queue::from(queue).isClosed();
}
