//===- Queue.cpp - The FIFO queue -----------------------------------------===//
//
// Elements stay in the ring until a dequeue takes all that it wants at once, so
// one that fails consumes nothing. What the first waiting dequeue has
// "gathered" counts neither towards the size nor against the capacity, which
// lets a batch be larger than the queue.
//
// Producers, and likewise consumers, take turns in order of arrival. A waiting
// task does its own work when it is first in line and wakes the next.
//
//===----------------------------------------------------------------------===//

#include "Resource.h"
#include "Rows.h"
#include "WaitList.h"

using namespace dfops::runtime;

namespace {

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

class Queue final : public Resource {
public:
  Queue(const DfOpsResource &spec, std::string title)
      : Resource(std::move(title)),
        columns(layOutColumns({spec.types, size_t(spec.numTypes)}, 0)),
        capacity(spec.capacity < 0 ? INT64_MAX : spec.capacity),
        ring(columns.back().getEnd()) {}
  ~Queue() override { removeFront(ring.size()); }

  static Queue &from(DfOpsQueue *queue) {
    return *reinterpret_cast<Queue *>(queue);
  }
  void *getHandle() override { return this; }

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
    Turn turn(*this, producers, call.task, {.count = 0});
    while (!cancelPending && !closed && !turn.isFirst())
      if (DfOpsStatus status =
              turn.wait(call, {"to close ", title, deadline}, guard))
        return status;
    if (std::exchange(closed, true) && !cancelPending)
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
  struct Request {
    int64_t count;
    /// Spares a task that is already on its way a second wake-up.
    bool woken = false;
  };
  using Line = WaitList<Request>;

  /// An operation's place in line, which it joins only if it must wait. Lives
  /// inside the queue's lock, and wakes whoever the operation helped.
  class Turn {
  public:
    Turn(Queue &queue, Line &line, Task &task, Request request)
        : queue(queue), line(line), entry(task, request) {}
    ~Turn() {
      entry.leave();
      queue.wakeNext();
    }

    bool isFirst() const { return line.empty() || line.front() == &entry; }

    DfOpsStatus wait(Call call, const Wait &what,
                     std::unique_lock<SpinLock> &guard) {
      if (!entry.isWaiting())
        line.pushBack(entry);
      entry.woken = false;
      queue.wakeNext();
      return call.task.scheduler.wait(call, what, guard);
    }

  private:
    Queue &queue;
    Line &line;
    Line::Entry entry;
  };

  int64_t visibleSize() const {
    return consumers.empty()
               ? ring.size()
               : std::max<int64_t>(ring.size() - consumers.front()->count, 0);
  }

  void wakeNext() {
    auto wake = [](Line::Entry *entry) {
      if (!std::exchange(entry->woken, true))
        Scheduler::wake(entry->task);
    };
    if (auto *next = consumers.front();
        next && (closed || ring.size() >= next->count))
      wake(next);
    if (auto *next = producers.front();
        next && (closed || next->count == 0 || visibleSize() < capacity))
      wake(next);
  }

  template <typename Fill>
  DfOpsStatus produce(Call call, int64_t deadline, int64_t count, Fill fill) {
    if (call.task.isCancelled())
      return DFOPS_UNWINDING;
    if (count == 0)
      return DFOPS_OK;
    std::unique_lock guard(lock);
    Turn turn(*this, producers, call.task, {count});
    for (int64_t added = 0; !closed;) {
      for (; added < count && turn.isFirst() && visibleSize() < capacity;
           ++added) {
        fill(ring.prepareBack(), added);
        ring.commitBack();
      }
      if (added == count)
        return DFOPS_OK;
      if (DfOpsStatus status =
              turn.wait(call, {"for room in ", title, deadline}, guard))
        return status;
    }
    return call.fail(DFOPS_CANCELLED, title, " is closed");
  }

  template <typename Load>
  DfOpsStatus consume(Call call, int64_t deadline, int64_t wanted,
                      bool allowSmallBatch, Load load) {
    if (call.task.isCancelled())
      return DFOPS_UNWINDING;
    std::unique_lock guard(lock);
    Turn turn(*this, consumers, call.task, {wanted});
    // Tasks ahead that can finish are only waiting for a core, so a deadline
    // must not expire behind them.
    while (wanted > 0 &&
           !(turn.isFirst() && (closed || ring.size() >= wanted))) {
      bool lineMoves = !turn.isFirst() &&
                       (closed || ring.size() >= consumers.front()->count);
      if (DfOpsStatus status = turn.wait(
              call,
              {"to dequeue from ", title,
               lineMoves ? std::max(deadline, now() + kLineMovesNanoseconds)
                         : deadline},
              guard))
        return status;
    }
    int64_t count = std::min(wanted, ring.size());
    if (count < wanted && !(allowSmallBatch && count > 0))
      return call.fail(DFOPS_OUT_OF_RANGE, title, " is closed and has ", count,
                       " of the ", wanted, " elements wanted");
    load(count);
    removeFront(count);
    return DFOPS_OK;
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

  static constexpr int64_t kLineMovesNanoseconds = 50'000;

  const std::vector<Column> columns;
  const int64_t capacity;
  alignas(64) SpinLock lock;
  bool closed = false;
  Ring ring;
  Line producers, consumers;
};

} // namespace

std::unique_ptr<Resource> dfops::runtime::createQueue(const DfOpsResource &spec,
                                                      std::string title) {
  return std::make_unique<Queue>(spec, std::move(title));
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
