//===- Barrier.cpp - The keyed barrier ------------------------------------===//

#include "KeyTable.h"
#include "Resource.h"
#include "Rows.h"
#include "Strings.h"
#include "WaitList.h"

using namespace dfops::runtime;

namespace {

/// The start of a row. One byte per component, set once it is filled, and then
/// the components follow it.
struct Tuple {
  char *row() { return reinterpret_cast<char *>(this); }
  char &isFilled(size_t component) { return row()[sizeof(Tuple) + component]; }

  int64_t index;
  /// Counts first insertions, so it orders by index and breaks ties.
  uint64_t age;
  Key key;
};

/// Integer keys are their eight bytes.
class Keys {
public:
  explicit Keys(const DfOpsTensor &tensor) : tensor(tensor), strings(tensor) {}
  int64_t size() const { return strings.size(); }
  std::string_view operator[](int64_t i) const {
    return tensor.elementSize
               ? std::string_view(bytesOf(tensor) + i * sizeof(int64_t),
                                  sizeof(int64_t))
               : strings[i];
  }
  std::string spell(int64_t i) const {
    return tensor.elementSize ? std::to_string(elementsOf<int64_t>(tensor)[i])
                              : quoted(strings[i]);
  }

private:
  const DfOpsTensor &tensor;
  Strings strings;
};

struct TakeRequest {
  int64_t count;
  bool allowSmallBatch, waitForIncomplete;
};

class Barrier final : public Resource {
public:
  Barrier(const DfOpsResource &spec, std::string title)
      : Resource(std::move(title)),
        hasStringKeys(spec.types[0].dtype == DFOPS_STRING),
        columns(layOutColumns({spec.types + 1, size_t(spec.numTypes - 1)},
                              sizeof(Tuple) + spec.numTypes - 1)),
        slab((columns.back().getEnd() + alignof(Tuple) - 1) & -alignof(Tuple)) {
  }

  ~Barrier() override {
    dropIncomplete();
    for (Ready entry : ready)
      freeRow(entry.row);
  }

  static Barrier &from(DfOpsBarrier *barrier) {
    return *reinterpret_cast<Barrier *>(barrier);
  }
  void *getHandle() override { return this; }

  DfOpsStatus insertMany(Call call, size_t component,
                         const DfOpsTensor &keyTensor,
                         const DfOpsTensor &batch) {
    std::lock_guard guard(lock);
    if (cancelled)
      return call.fail(DFOPS_CANCELLED, title,
                       " is closed and its pending inserts are cancelled");
    if (DfOpsStatus status = checkShapes(call, component, keyTensor, batch))
      return status;
    Keys keys(keyTensor);
    incomplete.reserve(keys.size());
    reserveMore(ready, keys.size());
    Insertion insertion(*this, component, keys.size());
    for (int64_t i = 0; i < keys.size(); ++i)
      if (DfOpsStatus status = insertion.add(call, keys, batch, i))
        return status;
    insertion.commit();
    wakeTakers();
    return DFOPS_OK;
  }

  DfOpsStatus takeMany(Call call, TakeRequest request, int64_t deadline,
                       DfOpsValue *results) {
    if (request.count < 0)
      return call.fail(DFOPS_INVALID_ARGUMENT, "cannot take ", request.count,
                       " keys from ", title);
    if (call.task.isCancelled())
      return DFOPS_UNWINDING;
    std::unique_lock guard(lock);
    WaitList<TakeRequest>::Entry entry(call.task, request);
    Verdict verdict;
    while ((verdict = judge(request)) == Verdict::Wait) {
      if (!entry.isWaiting())
        takers.pushBack(entry);
      if (DfOpsStatus status = call.task.scheduler.wait(
              call, {"to take from ", title, deadline}, guard))
        return status;
    }
    entry.leave();
    if (verdict == Verdict::Fail)
      return call.fail(DFOPS_OUT_OF_RANGE, title, " is closed with ",
                       numReady(), " ready and ", incomplete.size(),
                       " incomplete keys; ", request.count, " were wanted");
    take(std::min(request.count, numReady()), results);
    wakeTakers();
    return DFOPS_OK;
  }

  DfOpsStatus close(Call call, bool cancelPending) {
    std::lock_guard guard(lock);
    if (cancelled || (closed && !cancelPending))
      return call.fail(DFOPS_CANCELLED, title, " is already closed");
    closed = true;
    cancelled = cancelPending;
    if (cancelled)
      dropIncomplete();
    wakeTakers();
    return DFOPS_OK;
  }

  int64_t readySize() {
    std::lock_guard guard(lock);
    return numReady();
  }

  int64_t incompleteSize() {
    std::lock_guard guard(lock);
    return incomplete.size();
  }

private:
  enum class Verdict : uint8_t { Wait, Take, Fail };

  /// An entry of a heap that has the oldest key on top.
  struct Ready {
    bool operator<(const Ready &other) const { return age > other.age; }
    uint64_t age;
    RowId row;
  };

  /// What an insert did to one key.
  struct Change {
    RowId row;
    uint32_t hash;
    bool created, filled = false, completed = false;
  };

  /// One insert, which is undone unless it is committed.
  class Insertion {
  public:
    Insertion(Barrier &barrier, size_t component, int64_t numKeys)
        : barrier(barrier), component(component) {
      barrier.changes.reserve(numKeys);
    }

    ~Insertion() {
      for (; !barrier.changes.empty(); barrier.changes.pop_back())
        undo(barrier.changes.back());
    }

    DfOpsStatus add(Call call, const Keys &keys, const DfOpsTensor &batch,
                    int64_t position) {
      std::string_view key = keys[position];
      uint32_t hash = KeyTable::hash(key);
      RowId row = barrier.incomplete.find(hash, [&](RowId other) {
        return barrier.tuple(other).key.view() == key;
      });
      bool isNew = row == kNoRow;
      if (isNew && barrier.closed)
        return call.fail(DFOPS_CANCELLED, barrier.title, " is closed, and key ",
                         keys.spell(position), " is new");
      if (isNew)
        row = barrier.createRow(key, hash);
      Change &change = barrier.changes.emplace_back(Change{row, hash, isNew});

      Tuple &tuple = barrier.tuple(row);
      if (tuple.isFilled(component))
        return call.fail(DFOPS_INVALID_ARGUMENT, "key ", keys.spell(position),
                         " of ", barrier.title, " already has component ",
                         int64_t(component));
      barrier.columns[component].storeFromBatch(tuple.row(), batch, position);
      tuple.isFilled(component) = 1;
      change.filled = true;
      change.completed =
          std::all_of(&tuple.isFilled(0),
                      &tuple.isFilled(barrier.columns.size()), std::identity());
      if (change.completed)
        barrier.incomplete.erase(hash, row);
      return DFOPS_OK;
    }

    void commit() {
      bool anyNew = false;
      for (const Change &change : barrier.changes) {
        anyNew |= change.created;
        if (change.completed)
          barrier.pushReady(change.row);
      }
      barrier.nextIndex += anyNew;
      barrier.changes.clear();
    }

  private:
    void undo(const Change &change) {
      Tuple &tuple = barrier.tuple(change.row);
      if (change.completed)
        barrier.incomplete.insert(change.hash, change.row);
      if (change.filled) {
        barrier.columns[component].clear(tuple.row());
        tuple.isFilled(component) = 0;
      }
      if (change.created) {
        barrier.incomplete.erase(change.hash, change.row);
        barrier.freeRow(change.row);
      }
    }

    Barrier &barrier;
    size_t component;
  };

  /// `reserve` alone would grow by the exact amount, in quadratic time.
  template <typename T>
  static void reserveMore(std::vector<T> &vector, size_t extra) {
    if (vector.size() + extra > vector.capacity())
      vector.reserve(std::max(vector.size() + extra, 2 * vector.capacity()));
  }

  Tuple &tuple(RowId row) { return *reinterpret_cast<Tuple *>(slab[row]); }
  int64_t numReady() const { return std::ssize(ready); }

  DfOpsStatus checkShapes(Call call, size_t component, const DfOpsTensor &keys,
                          const DfOpsTensor &batch) const {
    if (keys.rank != 1)
      return call.fail(DFOPS_INVALID_ARGUMENT, "the keys for ", title,
                       " must be a vector, but have shape ", shapeOf(keys));
    if (keys.dims[0] == 0 && numElements(batch) == 0)
      return DFOPS_OK;
    if (!columns[component].acceptsBatch(batch) ||
        batch.dims[0] != keys.dims[0])
      return call.fail(DFOPS_INVALID_ARGUMENT, "component ", int64_t(component),
                       " of ", title, " has ",
                       columns[component].describeShape(),
                       ", so the values for ", keys.dims[0],
                       " keys cannot have shape ", shapeOf(batch));
    if (numElements(batch) == 0)
      return call.fail(DFOPS_INVALID_ARGUMENT, "the values for ", title,
                       " have no elements");
    return DFOPS_OK;
  }

  RowId createRow(std::string_view text, uint32_t hash) {
    RowId row = slab.allocate();
    auto *created = new (slab[row]) Tuple{nextIndex, nextAge++, {}};
    try {
      created->key.assign(text);
    } catch (...) {
      slab.free(row);
      throw;
    }
    std::fill_n(&created->isFilled(0), columns.size(), 0);
    incomplete.insert(hash, row);
    return row;
  }

  void freeRow(RowId row) {
    Tuple &dead = tuple(row);
    for (size_t c = 0; c < columns.size(); ++c)
      if (dead.isFilled(c))
        columns[c].clear(dead.row());
    dead.key.clear();
    slab.free(row);
  }

  void dropIncomplete() {
    incomplete.drain([&](RowId row) { freeRow(row); });
  }

  void pushReady(RowId row) {
    ready.push_back({tuple(row).age, row});
    std::push_heap(ready.begin(), ready.end());
  }

  Verdict judge(const TakeRequest &request) const {
    if (!closed)
      return numReady() >= request.count ? Verdict::Take : Verdict::Wait;
    if (request.allowSmallBatch) {
      if (request.waitForIncomplete && numReady() < request.count &&
          incomplete.size() > 0)
        return Verdict::Wait;
      return numReady() > 0 ? Verdict::Take : Verdict::Fail;
    }
    if (numReady() + incomplete.size() < std::max<int64_t>(request.count, 1))
      return Verdict::Fail;
    return numReady() >= request.count ? Verdict::Take : Verdict::Wait;
  }

  void wakeTakers() {
    takers.forEach([&](auto &entry) {
      if (judge(entry) != Verdict::Wait)
        entry.leaveAndWake();
    });
  }

  void take(int64_t count, DfOpsValue *results) {
    // Popping moves the oldest rows to the back of the vector, in reverse.
    auto heapEnd = ready.end();
    for (int64_t i = 0; i < count; ++i)
      std::pop_heap(ready.begin(), heapEnd--);
    auto tupleAt = [&](int64_t i) -> Tuple & {
      return tuple(ready.rbegin()[i].row);
    };
    size_t numResults = 0;
    auto give = [&](TensorRef tensor) {
      results[numResults++].tensor = tensor.release();
    };
    try {
      give(makeIntegers(count, [&](int64_t i) { return &tupleAt(i).index; }));
      if (hasStringKeys)
        give(makeStrings({&count, 1},
                         [&](int64_t i) { return tupleAt(i).key.view(); }));
      else
        give(makeIntegers(
            count, [&](int64_t i) { return &tupleAt(i).key.view().front(); }));
      for (const Column &column : columns)
        give(column.loadBatch(count,
                              [&](int64_t i) { return tupleAt(i).row(); }));
    } catch (...) {
      while (numResults > 0)
        release(&results[--numResults].tensor->object);
      std::make_heap(ready.begin(), ready.end());
      throw;
    }
    for (int64_t i = 0; i < count; ++i) {
      freeRow(ready.back().row);
      ready.pop_back();
    }
  }

  template <typename AddressOf>
  static TensorRef makeIntegers(int64_t count, AddressOf addressOf) {
    TensorRef tensor = freeze(allocateTensor(sizeof(int64_t), {&count, 1}));
    for (int64_t i = 0; i < count; ++i)
      std::memcpy(bytesOf(*tensor) + i * sizeof(int64_t), addressOf(i),
                  sizeof(int64_t));
    return tensor;
  }

  const bool hasStringKeys;
  const std::vector<Column> columns;
  SpinLock lock;
  bool closed = false, cancelled = false;
  int64_t nextIndex = INT64_MIN;
  uint64_t nextAge = 0;
  Slab slab;
  KeyTable incomplete;
  std::vector<Ready> ready;
  /// The log of the insert in progress, kept here to reuse its memory.
  std::vector<Change> changes;
  WaitList<TakeRequest> takers;
};

} // namespace

std::unique_ptr<Resource>
dfops::runtime::createBarrier(const DfOpsResource &spec, std::string title) {
  return std::make_unique<Barrier>(spec, std::move(title));
}

DfOpsStatus dfopsBarrierInsertMany(DfOpsTask *task, const DfOpsSite *site,
                                   DfOpsBarrier *barrier, int64_t component,
                                   DfOpsTensor *keys, DfOpsTensor *batch) {
  return guarded(task, site, [&](Call call) {
    return Barrier::from(barrier).insertMany(call, component, *keys, *batch);
  });
}

DfOpsStatus dfopsBarrierTakeMany(DfOpsTask *task, const DfOpsSite *site,
                                 DfOpsBarrier *barrier, int64_t count,
                                 int64_t allowSmallBatch,
                                 int64_t waitForIncomplete, int64_t deadline,
                                 DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Barrier::from(barrier).takeMany(
        call, {count, allowSmallBatch != 0, waitForIncomplete != 0}, deadline,
        results);
  });
}

DfOpsStatus dfopsBarrierClose(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsBarrier *barrier, int64_t cancelPending) {
  return guarded(task, site, [&](Call call) {
    return Barrier::from(barrier).close(call, cancelPending);
  });
}

int64_t dfopsBarrierReadySize(DfOpsBarrier *barrier) {
  return Barrier::from(barrier).readySize();
}
int64_t dfopsBarrierIncompleteSize(DfOpsBarrier *barrier) {
  return Barrier::from(barrier).incompleteSize();
}
