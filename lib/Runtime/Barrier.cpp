//===- Barrier.cpp - The keyed barrier ------------------------------------===//

#include "ReadyList.h"
#include "Resource.h"
#include "Rows.h"
#include "Strings.h"
#include "WaitList.h"

using namespace dfops::runtime;

namespace {

class Keys {
public:
  explicit Keys(const DfOpsTensor &tensor) : tensor(tensor), strings(tensor) {}
  int64_t size() const { return strings.size(); }
  Key operator[](int64_t i) const {
    return tensor.elementSize
               ? Key(static_cast<const int64_t *>(tensor.data)[i])
               : Key(strings[i]);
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
  bool has(DfOpsTakeFlags flag) const { return flags & flag; }

  int64_t count, flags;
};

class Barrier final : public Resource {
public:
  Barrier(const DfOpsResource &spec, std::string title)
      : Resource(std::move(title)),
        hasStringKeys(spec.types[0].dtype == DFOPS_STRING),
        columns(layOutColumns({spec.types + 1, size_t(spec.numTypes - 1)},
                              sizeof(Tuple) + spec.numTypes - 1)),
        numColumns(columns.size()),
        holdsReferences(std::ranges::any_of(columns, &Column::holdsReference)),
        slab((columns.back().getEnd() + alignof(Tuple) - 1) & -alignof(Tuple)) {
  }

  ~Barrier() override {
    dropIncomplete();
    ready.drain([&](RowId row) { freeRow(row); });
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
    ready.reserve(keys.size());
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
    take(std::min(request.count, numReady()), request, results);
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
      if (numKeys > std::ssize(barrier.changes))
        barrier.changes.resize(numKeys);
      end = barrier.changes.data();
    }

    ~Insertion() {
      while (end != barrier.changes.data())
        undo(*--end);
    }

    DfOpsStatus add(Call call, const Keys &keys, const DfOpsTensor &batch,
                    int64_t position) {
      Key key = keys[position];
      uint32_t hash = key.hash();
      RowId row = barrier.incomplete.find(
          hash, [&](RowId other) { return barrier.tuple(other).key == key; });
      bool isNew = row == kNoRow;
      if (isNew && barrier.closed)
        return call.fail(DFOPS_CANCELLED, barrier.title, " is closed, and key ",
                         keys.spell(position), " is new");
      if (isNew)
        row = barrier.createRow(key, hash);
      Change &change = *end++ = {row, hash, isNew};

      Tuple &tuple = barrier.tuple(row);
      if (tuple.isFilled(component))
        return call.fail(DFOPS_INVALID_ARGUMENT, "key ", keys.spell(position),
                         " of ", barrier.title, " already has component ",
                         int64_t(component));
      barrier.columns[component].storeFromBatch(tuple.row(), batch, position);
      tuple.isFilled(component) = 1;
      change.filled = true;
      change.completed = --tuple.numMissing == 0;
      if (change.completed)
        barrier.incomplete.erase(hash, row);
      return DFOPS_OK;
    }

    void commit() {
      bool anyNew = false;
      for (const Change &change : std::span(barrier.changes.data(), end)) {
        anyNew |= change.created;
        if (change.completed)
          barrier.ready.push(change.row);
      }
      barrier.nextIndex += anyNew;
      end = barrier.changes.data();
    }

  private:
    void undo(const Change &change) {
      Tuple &tuple = barrier.tuple(change.row);
      if (change.completed)
        barrier.incomplete.insert(change.hash, change.row);
      if (change.filled) {
        barrier.columns[component].clear(tuple.row());
        tuple.isFilled(component) = 0;
        ++tuple.numMissing;
      }
      if (change.created) {
        barrier.incomplete.erase(change.hash, change.row);
        barrier.freeRow(change.row);
      }
    }

    Barrier &barrier;
    size_t component;
    /// Of this insert's changes.
    Change *end;
  };

  Tuple &tuple(RowId row) { return *reinterpret_cast<Tuple *>(slab[row]); }
  int64_t numReady() const { return ready.size(); }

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

  RowId createRow(Key key, uint32_t hash) {
    RowId row = slab.allocate();
    auto *created =
        new (slab[row]) Tuple{key, nextIndex, nextAge++, uint32_t(numColumns)};
    try {
      created->key.own();
    } catch (...) {
      slab.free(row);
      throw;
    }
    // In words, to spare a call. What this overruns is not yet filled.
    for (size_t c = 0; c < numColumns; c += sizeof(uint64_t))
      std::memset(&created->isFilled(c), 0, sizeof(uint64_t));
    incomplete.insert(hash, row);
    return row;
  }

  void freeRow(RowId row) {
    Tuple &dead = tuple(row);
    for (size_t c = 0; holdsReferences && c < numColumns; ++c)
      if (dead.isFilled(c))
        columns[c].clear(dead.row());
    dead.key.clear();
    slab.free(row);
  }

  void dropIncomplete() {
    incomplete.drain([&](RowId row) { freeRow(row); });
  }

  Verdict judge(const TakeRequest &request) const {
    if (!closed)
      return numReady() >= request.count ? Verdict::Take : Verdict::Wait;
    if (request.has(DFOPS_ALLOW_SMALL_BATCH)) {
      if (request.has(DFOPS_WAIT_FOR_INCOMPLETE) &&
          numReady() < request.count && incomplete.size() > 0)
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

  void take(int64_t count, const TakeRequest &request, DfOpsValue *results) {
    if (count > std::ssize(taken))
      taken.resize(count);
    ready.peek(std::span(taken).first(count));

    size_t numResults = 0;
    auto give = [&](TensorRef tensor) {
      results[numResults++].tensor = tensor.release();
    };
    try {
      give(request.has(DFOPS_SKIP_INDICES)
               ? nullptr
               : makeIntegers(count,
                              [&](int64_t i) { return taken[i]->index; }));
      give(request.has(DFOPS_SKIP_KEYS) ? nullptr : makeKeys(count));
      for (const Column &column : columns)
        give(column.loadBatch(count,
                              [&](int64_t i) { return taken[i]->row(); }));
    } catch (...) {
      while (numResults > 0)
        release(static_cast<DfOpsObject *>(results[--numResults].pointer));
      throw;
    }
    for (int64_t i = 0; i < count; ++i)
      freeRow(ready.pop());
  }

  TensorRef makeKeys(int64_t count) const {
    if (hasStringKeys)
      return makeStrings({&count, 1},
                         [&](int64_t i) { return taken[i]->key.view(); });
    return makeIntegers(count,
                        [&](int64_t i) { return taken[i]->key.number(); });
  }

  template <typename IntegerAt>
  static TensorRef makeIntegers(int64_t count, IntegerAt integerAt) {
    TensorRef tensor = freeze(allocateTensor(sizeof(int64_t), {&count, 1}));
    for (int64_t i = 0; i < count; ++i)
      static_cast<int64_t *>(tensor->data)[i] = integerAt(i);
    return tensor;
  }

  const bool hasStringKeys;
  const std::vector<Column> columns;
  const size_t numColumns;
  const bool holdsReferences;

  SpinLock lock;
  bool closed = false, cancelled = false;
  int64_t nextIndex = INT64_MIN;
  uint64_t nextAge = 0;
  Slab slab;
  KeyTable incomplete;
  ReadyList ready{slab};
  /// For the insert or take in progress, kept here to reuse their memory.
  std::vector<Change> changes;
  std::vector<Tuple *> taken;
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
                                 int64_t flags, int64_t deadline,
                                 DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    return Barrier::from(barrier).takeMany(call, {count, flags}, deadline,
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
