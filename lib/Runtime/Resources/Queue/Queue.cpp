//===- Queue.cpp - Queues -------------------------------------------------===//
//
// Elements stay in the queue until a dequeue takes all that it wants at once,
// so one that fails consumes nothing. What the first waiting dequeue has
// claimed counts neither towards the size nor against the capacity, which lets
// a batch be larger than the queue.
//
// Producers, and likewise consumers, are served in order of arrival. With a
// capacity of 0 there is room only while a producer meets a consumer.
//
//===----------------------------------------------------------------------===//

#include "../Line.h"
#include "../Packing.h"
#include "../Resource.h"
#include "../Rows.h"
#include "Pool.h"
#include "Ring.h"

using namespace dfops::runtime;

namespace {

/// Memory bounds any other batch, and with it the time that the lock is held.
constexpr int64_t kMostEmptyElements = 1 << 20;

class AnyQueue : public ResourceOf<AnyQueue, DfOpsQueue> {
public:
  AnyQueue(const DfOpsResource &spec, std::string title)
      : ResourceOf(std::move(title)), isFifo(spec.numSettings == 0) {}

  virtual int64_t size() = 0;
  virtual bool isClosed() = 0;

  const bool isFifo;
};

/// `Elements` is a `Ring` or a `Pool`.
template <typename Elements>
class Queue final : public AnyQueue {
public:
  Queue(const DfOpsResource &spec, std::string title)
      : AnyQueue(spec, std::move(title)), spec(spec),
        columns(layOutColumns({spec.types, size_t(spec.numTypes)}, 0)),
        capacity(spec.capacity < 0 ? INT64_MAX : spec.capacity),
        elements(spec, getRowBytes()) {}
  ~Queue() override { clearFront(elements.size()); }

  std::optional<Residue> getResidue() override {
    std::lock_guard guard(lock);
    if (elements.size() > 0)
      return std::nullopt;
    return elements.getResidue() << 1 | closed;
  }
  void restore(Residue residue) override {
    closed = residue & 1;
    elements.restore(residue >> 1);
  }
  void trim() override {
    std::lock_guard guard(lock);
    elements.freeIfEmpty();
  }

  State save() override {
    std::lock_guard guard(lock);
    State state;
    if (elements.size() == 0 && !closed && elements.getResidue() == 0)
      return state;
    std::vector<char *> rows(elements.size());
    for (int64_t i = 0; i < elements.size(); ++i)
      rows[i] = elements[i];
    for (size_t c = 0; c < columns.size(); ++c)
      columns[c].save(state, nameComponent(c), rows);
    state.addNumber("size", elements.size());
    state.addNumber("closed", closed);
    state.addNumber("order", getOrder());
    elements.save(state);
    return state;
  }

  Commit prepareLoad(const State &state) override {
    auto loaded = std::make_shared<Queue>(spec, title);
    if (!state.empty())
      loaded->fill(state);
    return [this, loaded] {
      std::lock_guard guard(lock);
      elements.swap(loaded->elements);
      closed = loaded->closed;
      serveAll();
    };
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
      forEachColumn(
          [&](size_t c) { results[c] = columns[c].load(elements[0]); },
          [&](size_t c) { columns[c].discard(results[c]); });
    });
  }

  DfOpsStatus dequeueMany(Call call, int64_t wanted, bool allowSmallBatch,
                          int64_t deadline, DfOpsValue *results) {
    if (wanted < 0)
      return call.fail(DFOPS_INVALID_ARGUMENT, "cannot dequeue ", wanted,
                       " elements from ", title);
    return consume(call, deadline, wanted, allowSmallBatch, [&](int64_t count) {
      auto rowAt = [&](int64_t i) { return elements[i]; };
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

  int64_t size() override {
    std::lock_guard guard(lock);
    return visibleSize();
  }

  bool isClosed() override {
    std::lock_guard guard(lock);
    return closed;
  }

private:
  struct Demand {
    /// The elements that it adds or wants.
    int64_t count = 0;
    bool overtakes = false;
  };
  struct Patience {
    std::string_view action;
    int64_t deadline;
  };

  size_t getRowBytes() const {
    return columns.empty() ? 0 : columns.back().getEnd();
  }
  int64_t getOrder() const { return isFifo ? 0 : spec.settings[0]; }

  /// Gives a new queue what was saved.
  [[gnu::cold]] void fill(const State &state) {
    if (state.getNumber("order") != getOrder())
      raise(DFOPS_INVALID_ARGUMENT, "it was saved as another kind of queue");
    requireComponents(state, columns.size());
    int64_t count = state.getNumber("size");
    std::vector<SavedColumn> saved;
    saved.reserve(columns.size());
    for (size_t c = 0; c < columns.size(); ++c)
      saved.emplace_back(columns[c], state, nameComponent(c), count);
    if (count > kMostEmptyElements && getRowBytes() == 0)
      raise(DFOPS_RESOURCE_EXHAUSTED, "it has ", count,
            " empty elements; the limit is ", kMostEmptyElements);
    for (int64_t i = 0; i < count; ++i) {
      char *row = elements.prepareBack();
      for (const SavedColumn &column : saved)
        column.store(row, i);
      elements.commitBack();
    }
    elements.load(state);
    closed = state.getNumber("closed");
  }

  int64_t visibleSize() const {
    return consumers.empty()
               ? elements.size()
               : elements.size() -
                     elements.countClaimed(consumers.front()->count);
  }

  bool hasRoom() const {
    return visibleSize() < capacity || elements.size() < roomOfMeeting ||
           (!consumers.empty() &&
            elements.size() < elements.countNeeded(consumers.front()->count));
  }

  /// Returns whether the queue or the line has changed.
  bool advance(Line &line) {
    auto look = [&] {
      return std::tuple(elements.size(), visibleSize(), line.front());
    };
    auto before = look();
    serveInOrder(line);
    return look() != before;
  }

  [[gnu::noinline]] void serveAll() {
    advance(consumers);
    do {
      while (advance(producers) && advance(consumers)) {
      }
    } while (capacity == 0 && isFifo && meet());
    noteSupply();
  }

  /// Stores only a change, so that other cores keep the cache line.
  void noteSupply() {
    std::atomic_ref hint(this->isBare);
    int32_t isNow = elements.size() == 0 && producers.empty() && !closed;
    if (hint.load(std::memory_order_relaxed) != isNow)
      hint.store(isNow, std::memory_order_relaxed);
  }

  /// The first in line that is not of that task, as a case of one `select` is.
  static Line::Entry *findPartner(Line &line, const Task &task) {
    Line::Entry *entry = line.front();
    while (entry && &entry->task == &task)
      entry = entry->getNext();
    return entry;
  }

  /// Hands elements from a producer to a consumer, unless either has given up.
  /// Returns whether anything has changed.
  bool meet() {
    if (producers.empty() || consumers.empty())
      return false;
    Line::Entry *producer = producers.front(),
                *consumer = findPartner(consumers, producer->task);
    if (!consumer) {
      consumer = consumers.front();
      producer = findPartner(producers, consumer->task);
    }
    // One with no count waits to close.
    if (!producer || producer->count == 0)
      return false;
    bool producerLeaves = false, consumerLeaves = false;
    {
      auto [first, second] = std::minmax(producer->choice, consumer->choice);
      std::lock_guard outer(first), inner(second);
      producerLeaves = !isWanted(*producer);
      consumerLeaves = !isWanted(*consumer);
      if (!producerLeaves && !consumerLeaves) {
        roomOfMeeting = consumer->count;
        producerLeaves = attempt(*producer);
        roomOfMeeting = 0;
        consumerLeaves = attempt(*consumer);
      }
    }
    if (producerLeaves)
      producer->leaveAndWake();
    if (consumerLeaves)
      consumer->leaveAndWake();
    return producerLeaves || consumerLeaves;
  }

  /// Runs `attempt` under the lock, here or in other tasks, until it succeeds.
  template <typename Attempt>
  DfOpsStatus perform(Call call, Line &line, Demand demand, Patience patience,
                      std::unique_lock<SpinLock> &guard, Attempt &attempt) {
    struct ServeOnExit {
      ~ServeOnExit() {
        if (!queue.consumers.empty() || !queue.producers.empty())
          queue.serveAll();
        else
          queue.noteSupply();
        call.task.scheduler.notify(DFOPS_EVENT_DEPTH, call.task.number,
                                   call.site, "", queue.title,
                                   queue.elements.size());
      }
      Queue &queue;
      Call call;
    } serveOnExit{*this, call};
    if ((line.empty() || demand.overtakes) &&
        Case::of(call.task).choose(attempt))
      return DFOPS_OK;
    return waitInLine(call, line, Operation::of(attempt, demand.count),
                      {patience.action, title, patience.deadline}, guard,
                      [&] { serveAll(); });
  }

  template <typename Fill>
  DfOpsStatus produce(Call call, int64_t deadline, int64_t count, Fill fill) {
    if (call.task.isCancelled())
      return DFOPS_UNWINDING;
    if (count == 0)
      return DFOPS_OK;
    std::unique_lock guard(lock);
    prefetchFirst(consumers);
    int64_t added = 0;
    auto attempt = [&] {
      for (; !closed && added < count && hasRoom(); ++added) {
        fill(elements.prepareBack(), added);
        elements.commitBack();
      }
      return closed || added == count;
    };
    if (DfOpsStatus status = perform(
            call, producers, {count},
            {capacity == 0 ? "to hand over to " : "for room in ", deadline},
            guard, attempt))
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
    elements.seedIfNeeded(call.task.scheduler);
    int64_t count = 0;
    auto isEnough = [&] {
      return count == wanted || (allowSmallBatch && count > 0);
    };
    auto attempt = [&] {
      count = elements.offer(wanted, closed);
      if (count < wanted && !closed)
        return false;
      if (isEnough()) {
        elements.choose(count);
        load(count);
        clearFront(count);
        elements.popFront(count);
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

  void clearFront(int64_t count) {
    for (const Column &column : columns)
      if (column.holdsReference())
        for (int64_t i = 0; i < count; ++i)
          column.clear(elements[i]);
  }

  const DfOpsResource &spec;
  const std::vector<Column> columns;
  const int64_t capacity;
  alignas(64) SpinLock lock;
  bool closed = false;
  int64_t roomOfMeeting = 0;
  Elements elements;
  Line producers, consumers;
};

using Fifo = Queue<Ring>;
using Reordering = Queue<Pool>;

/// Each kind has a frame of its own, so that one costs the other nothing.
template <typename Kind, auto method, typename... Arguments>
[[gnu::noinline]] DfOpsStatus invoke(DfOpsTask *task, const DfOpsSite *site,
                                     DfOpsQueue *handle,
                                     Arguments... arguments) {
  return guarded(task, site, [&](Call call) {
    return (static_cast<Kind &>(AnyQueue::from(handle)).*method)(call,
                                                                 arguments...);
  });
}

template <auto ofFifo, auto ofOther, typename... Arguments>
DfOpsStatus dispatch(DfOpsTask *task, const DfOpsSite *site, DfOpsQueue *handle,
                     Arguments... arguments) {
  return AnyQueue::from(handle).isFifo
             ? invoke<Fifo, ofFifo>(task, site, handle, arguments...)
             : invoke<Reordering, ofOther>(task, site, handle, arguments...);
}

} // namespace

template <>
ResourceKind dfops::runtime::getResourceKind<DFOPS_QUEUE>() {
  return {"queue",
          [](const DfOpsResource &spec,
             std::string title) -> std::unique_ptr<Resource> {
            if (spec.numSettings == 0)
              return std::make_unique<Fifo>(spec, std::move(title));
            return std::make_unique<Reordering>(spec, std::move(title));
          }};
}

DfOpsStatus dfopsQueueEnqueue(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsQueue *queue, int64_t deadline,
                              const DfOpsValue *values) {
  return dispatch<&Fifo::enqueue, &Reordering::enqueue>(task, site, queue,
                                                        deadline, values);
}

DfOpsStatus dfopsQueueEnqueueMany(DfOpsTask *task, const DfOpsSite *site,
                                  DfOpsQueue *queue, int64_t deadline,
                                  const DfOpsValue *values) {
  return dispatch<&Fifo::enqueueMany, &Reordering::enqueueMany>(
      task, site, queue, deadline, values);
}

DfOpsStatus dfopsQueueDequeue(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsQueue *queue, int64_t deadline,
                              DfOpsValue *results) {
  return dispatch<&Fifo::dequeue, &Reordering::dequeue>(task, site, queue,
                                                        deadline, results);
}

DfOpsStatus dfopsQueueDequeueMany(DfOpsTask *task, const DfOpsSite *site,
                                  DfOpsQueue *queue, int64_t count,
                                  int64_t allowSmallBatch, int64_t deadline,
                                  DfOpsValue *results) {
  return dispatch<&Fifo::dequeueMany, &Reordering::dequeueMany>(
      task, site, queue, count, allowSmallBatch, deadline, results);
}

DfOpsStatus dfopsQueueClose(DfOpsTask *task, const DfOpsSite *site,
                            DfOpsQueue *queue, int64_t cancelPending,
                            int64_t deadline) {
  return dispatch<&Fifo::close, &Reordering::close>(task, site, queue,
                                                    cancelPending, deadline);
}

int64_t dfopsQueueSize(DfOpsQueue *queue) {
  return AnyQueue::from(queue).size();
}
int32_t dfopsQueueIsClosed(DfOpsQueue *queue) {
  return AnyQueue::from(queue).isClosed();
}
