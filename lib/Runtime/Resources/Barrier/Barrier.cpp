//===- Barrier.cpp - The keyed barrier ------------------------------------===//

#include "../../Tasks/Selection.h"
#include "../../Tasks/WaitList.h"
#include "../Packing.h"
#include "../Resource.h"
#include "Keys.h"
#include "Saved.h"

using namespace dfops::runtime;

namespace {

/// As `dfopsBarrierInsertJoined` gets it.
struct Insert {
  const DfOpsSite *site;
  size_t component;
  const DfOpsTensor *batch;
};

struct TakeRequest {
  bool has(DfOpsTakeFlags flag) const { return flags & flag; }

  int64_t count, flags;
};

class Barrier final : public ResourceOf<Barrier, DfOpsBarrier> {
public:
  Barrier(const DfOpsResource &spec, std::string title)
      : ResourceOf(std::move(title)), spec(spec),
        hasStringKeys(spec.types[0].dtype == DFOPS_STRING),
        columns(layOutColumns({spec.types + 1, size_t(spec.numTypes - 1)},
                              sizeof(Tuple) + spec.numTypes - 1)),
        numColumns(columns.size()),
        rowsOwnMemory(std::ranges::any_of(columns, &Column::holdsReference)),
        slab((columns.back().getEnd() + alignof(Tuple) - 1) & -alignof(Tuple)) {
  }

  ~Barrier() override {
    dropIncomplete();
    ready.drain([&](RowId row) { freeRow(row); });
  }

  std::optional<Residue> getResidue() override {
    std::lock_guard guard(lock);
    if (!isEmpty())
      return std::nullopt;
    if (closed)
      return cancelled ? kCancelled : kClosed;
    return Residue(nextIndex) - Residue(INT64_MIN);
  }

  void restore(Residue residue) override {
    cancelled = residue == kCancelled;
    closed = cancelled || residue == kClosed;
    nextIndex = int64_t(residue + Residue(INT64_MIN));
  }

  void trim() override {
    std::lock_guard guard(lock);
    if (!isEmpty())
      return;
    dropIncomplete();
    ready.drain([](RowId) {});
    slab.freeAll();
    batchRows = std::vector<RowId>();
    batchTuples = std::vector<Tuple *>();
  }

  State save() override {
    std::lock_guard guard(lock);
    State state;
    if (isEmpty() && !closed && nextIndex == INT64_MIN)
      return state;
    std::vector<Tuple *> tuples;
    auto add = [&](RowId row) { tuples.push_back(&tuple(row)); };
    incomplete.forEach(add);
    ready.forEach(add);
    saveTuples(state, spec.types[0], columns, std::move(tuples));
    state.addNumber("next_index", nextIndex);
    state.addNumber("closed", closed);
    state.addNumber("cancelled", cancelled);
    return state;
  }

  Commit prepareLoad(const State &state) override {
    auto loaded = std::make_shared<Barrier>(spec, title);
    if (!state.empty())
      loaded->fill(state);
    return [this, loaded] {
      std::lock_guard guard(lock);
      std::swap(slab, loaded->slab);
      std::swap(incomplete, loaded->incomplete);
      ready.swap(loaded->ready);
      rowsOwnMemory = loaded->rowsOwnMemory;
      closed = loaded->closed;
      cancelled = loaded->cancelled;
      nextIndex = loaded->nextIndex;
      nextAge = loaded->nextAge;
      wakeTakers();
    };
  }

  DfOpsStatus insertJoined(Task &task, const DfOpsTensor &keys, bool spellsKeys,
                           std::span<const Insert> inserts) {
    std::lock_guard guard(lock);
    return spellsKeys      ? insertEach<SpelledKeys>(task, keys, inserts)
           : hasStringKeys ? insertEach<StringKeys>(task, keys, inserts)
                           : insertEach<IntegerKeys>(task, keys, inserts);
  }

  DfOpsStatus takeMany(Call call, TakeRequest request, int64_t deadline,
                       DfOpsValue *results) {
    return take(call, request, deadline,
                [&](int64_t count) { makeTensors(count, request, results); });
  }

  DfOpsStatus takeInto(Call call, int64_t count, int64_t deadline,
                       const DfOpsValue *targets) {
    return take(call, {count, 0}, deadline, [&](int64_t) {
      for (size_t c = 0; c < numColumns; ++c)
        if (auto *target = static_cast<char *>(targets[c].pointer))
          columns[c].copyBatch(target, count,
                               [rows = batchTuples.data()](int64_t i) {
                                 return rows[i]->row();
                               });
    });
  }

  /// `read` finds the rows in `batchTuples`.
  template <typename Read>
  DfOpsStatus take(Call call, TakeRequest request, int64_t deadline,
                   Read read) {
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
    if (!Case::of(call.task).choose([&] {
          int64_t count = std::min(request.count, numReady());
          reserveBatch(count);
          std::span taken = std::span(batchTuples).first(count);
          ready.peek(taken);
          read(count);
          if (rowsOwnMemory)
            for (Tuple *dead : taken)
              clear(*dead);
          ready.free(taken);
          return true;
        }))
      return DFOPS_UNWINDING;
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

  static constexpr int64_t kPrefetchKeys = 12;
  /// Any other residue is how far the counter of an open barrier has advanced.
  static constexpr Residue kClosed = UINT64_MAX, kCancelled = kClosed - 1;

  bool isEmpty() const { return numReady() + incomplete.size() == 0; }

  /// Gives a new barrier what was saved.
  [[gnu::cold]] void fill(const State &state) {
    SavedTuples saved(state, spec.types[0], columns);
    for (int64_t i = 0; i < saved.size(); ++i) {
      incomplete.reserve(1);
      Key key = saved.getKey(i);
      KeyTable::Slot &slot = incomplete.find(
          key.hash(), [&](RowId row) { return tuple(row).key == key; });
      requireAgreement(slot.row == kNoRow, "keys");
      Tuple &created = *createRow(slot, key, key.hash());
      saved.fill(created, i);
      if (created.numMissing > 0)
        continue;
      ready.push(slot.row, created);
      incomplete.erase(slot);
    }
    nextIndex = state.getNumber("next_index");
    requireAgreement(nextIndex < INT64_MAX / 2, "next_index");
    cancelled = state.getNumber("cancelled");
    closed = cancelled || state.getNumber("closed");
    requireAgreement(!cancelled || incomplete.size() == 0, "cancelled");
  }

  bool accepts(const DfOpsTensor &keys, const Insert &insert) const {
    return keys.rank == 1 &&
           columns[insert.component].acceptsBatch(*insert.batch) &&
           insert.batch->dims[0] == keys.dims[0] &&
           numElements(*insert.batch) > 0;
  }

  template <typename Keys>
  DfOpsStatus insertEach(Task &task, const DfOpsTensor &keys,
                         std::span<const Insert> inserts) {
    if (insertWhole<Keys>(keys, inserts))
      return DFOPS_OK;
    for (const Insert &each : inserts) {
      Call call{task, each.site};
      if (DfOpsStatus status =
              cancelled ? call.fail(DFOPS_CANCELLED, title,
                                    " is closed and its pending inserts are "
                                    "cancelled")
              : accepts(keys, each)
                  ? insert<Keys>(call, each.component, keys, *each.batch)
                  : explainShapes(call, each.component, keys, *each.batch))
        return status;
    }
    return DFOPS_OK;
  }

  /// New keys that get all their components at once need no place in the table.
  /// Returns false, with nothing changed, for any others.
  template <typename Keys>
  bool insertWhole(const DfOpsTensor &keyTensor,
                   std::span<const Insert> inserts) {
    if (inserts.size() != numColumns || numColumns > 64 || closed ||
        rowsOwnMemory || incomplete.size() > 0)
      return false;
    uint64_t given = 0;
    for (const Insert &each : inserts)
      given |= uint64_t(accepts(keyTensor, each)) << each.component;
    if (size_t(std::countr_one(given)) != numColumns)
      return false;
    const Keys keys(keyTensor);
    int64_t count = keyTensor.dims[0], numMade = 0;
    if (!keys.areKnownDistinct(count))
      return false;
    reserveBatch(count);
    auto giveUp = [&] {
      while (numMade-- > 0)
        slab.free(batchRows[numMade], slab[batchRows[numMade]]);
      return false;
    };
    try {
      for (; numMade < count; ++numMade) {
        Key key = keys[numMade];
        if (key.isLong())
          return giveUp();
        RowId row = batchRows[numMade] = slab.allocate();
        batchTuples[numMade] =
            new (slab[row]) Tuple{kNoRow, 0, key, nextIndex, nextAge + numMade};
        markFilled(*batchTuples[numMade], 1);
      }
    } catch (const std::bad_alloc &) {
      return giveUp();
    }
    for (const Insert &each : inserts) {
      const Column column = columns[each.component];
      for (int64_t i = 0; i < count; ++i)
        column.storeFromBatch(batchTuples[i]->row(), *each.batch, i);
    }
    // They are the youngest, so this allocates nothing.
    for (int64_t i = 0; i < count; ++i)
      ready.push(batchRows[i], *batchTuples[i]);
    nextAge += count;
    ++nextIndex;
    wakeTakers();
    return true;
  }

  /// Changes nothing unless it succeeds.
  template <typename Keys>
  DfOpsStatus insert(Call call, size_t component, const DfOpsTensor &keyTensor,
                     const DfOpsTensor &batch) {
    int64_t count = keyTensor.dims[0], numDone = 0;
    incomplete.reserve(count);
    ready.reserve(count);
    reserveBatch(count);
    // Copies, which the bytes that are written cannot alias.
    const Keys keys(keyTensor);
    const Column column = columns[component];
    const uint64_t firstAge = nextAge;
    const int64_t numPrefetched =
        incomplete.outgrowsCache() ? count - kPrefetchKeys : 0;
    bool anyCompleted = false;
    try {
      for (; numDone < count; ++numDone) {
        if (numDone < numPrefetched)
          incomplete.prefetch(keys[numDone + kPrefetchKeys].hash());
        Key key = keys[numDone];
        uint32_t hash = key.hash();
        Tuple *found = nullptr;
        KeyTable::Slot &slot = incomplete.find(
            hash, [&](RowId row) { return (found = &tuple(row))->key == key; });
        bool isNew = slot.row == kNoRow;
        if (isNew ? closed : found->isFilled(component)) [[unlikely]] {
          undo(component, std::exchange(numDone, 0), firstAge);
          return refuseKey(call, Keys::spell(key), component, isNew);
        }
        if (isNew)
          found = createRow(slot, key, hash);
        batchRows[numDone] = slot.row;
        batchTuples[numDone] = found;
        column.storeFromBatch(found->row(), batch, numDone);
        found->isFilled(component) = 1;
        if (--found->numMissing == 0) {
          incomplete.erase(slot);
          anyCompleted = true;
        }
      }
    } catch (...) {
      undo(component, numDone, firstAge);
      throw;
    }
    nextIndex += nextAge != firstAge;
    if (!anyCompleted)
      return DFOPS_OK;
    for (int64_t i = 0; i < count; ++i)
      if (batchTuples[i]->numMissing == 0)
        ready.push(batchRows[i], *batchTuples[i]);
    wakeTakers();
    return DFOPS_OK;
  }

  /// Takes back the first `count` keys of an insert, and drops the rows that it
  /// made.
  [[gnu::cold]] void undo(size_t component, int64_t count, uint64_t firstAge) {
    for (int64_t i = 0; i < count; ++i) {
      Tuple &changed = *batchTuples[i];
      if (changed.numMissing++ == 0)
        incomplete.insert({changed.key.hash(), batchRows[i]});
      columns[component].clear(changed.row());
      changed.isFilled(component) = 0;
    }
    // One more row is new if its component could not be stored.
    for (int64_t i = 0; nextAge != firstAge; ++i) {
      if (batchTuples[i]->age < firstAge)
        continue;
      incomplete.erase(
          incomplete.find(batchTuples[i]->key.hash(),
                          [&](RowId row) { return row == batchRows[i]; }));
      freeRow(batchRows[i]);
      --nextAge;
    }
  }

  [[gnu::cold]] DfOpsStatus refuseKey(Call call, const std::string &key,
                                      size_t component, bool isNew) const {
    if (isNew)
      return call.fail(DFOPS_CANCELLED, title, " is closed, and key ", key,
                       " is new");
    return call.fail(DFOPS_INVALID_ARGUMENT, "key ", key, " of ", title,
                     " already has component ", int64_t(component));
  }

  void reserveBatch(int64_t count) {
    if (count <= std::ssize(batchRows))
      return;
    batchTuples.resize(count);
    batchRows.resize(count);
  }

  Tuple &tuple(RowId row) { return *reinterpret_cast<Tuple *>(slab[row]); }
  int64_t numReady() const { return ready.size(); }

  /// For an insert that has nothing to store, which only one of no keys may.
  [[gnu::cold]] DfOpsStatus explainShapes(Call call, size_t component,
                                          const DfOpsTensor &keys,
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
    return call.fail(DFOPS_INVALID_ARGUMENT, "the values for ", title,
                     " have no elements");
  }

  [[gnu::always_inline]] Tuple *createRow(KeyTable::Slot &slot, Key key,
                                          uint32_t hash) {
    key.own();
    RowId row = kNoRow;
    try {
      row = slab.allocate();
    } catch (...) {
      key.clear();
      throw;
    }
    auto *created = new (slab[row])
        Tuple{kNoRow, uint32_t(numColumns), key, nextIndex, nextAge++};
    markFilled(*created, 0);
    rowsOwnMemory |= key.isLong();
    incomplete.fill(slot, {hash, row});
    return created;
  }

  /// One word spares most barriers a call. What it overruns is not yet filled.
  void markFilled(Tuple &created, char flag) const {
    std::memset(&created.isFilled(0), flag, sizeof(uint64_t));
    if (numColumns > sizeof(uint64_t))
      std::memset(&created.isFilled(0), flag, numColumns);
  }

  void clear(Tuple &dead) {
    for (size_t c = 0; c < numColumns; ++c)
      if (dead.isFilled(c))
        columns[c].clear(dead.row());
    dead.key.clear();
  }

  void freeRow(RowId row) {
    clear(tuple(row));
    slab.free(row, slab[row]);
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

  void makeTensors(int64_t count, const TakeRequest &request,
                   DfOpsValue *results) {
    std::span taken = std::span(batchTuples).first(count);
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
  }

  TensorRef makeKeys(int64_t count) const {
    if (hasStringKeys)
      return makeStrings({&count, 1},
                         [&](int64_t i) { return batchTuples[i]->key.view(); });
    return makeIntegers(
        count, [&](int64_t i) { return batchTuples[i]->key.number(); });
  }

  template <typename IntegerAt>
  static TensorRef makeIntegers(int64_t count, IntegerAt integerAt) {
    TensorRef tensor = freeze(allocateTensor(sizeof(int64_t), {&count, 1}));
    for (int64_t i = 0; i < count; ++i)
      static_cast<int64_t *>(tensor->data)[i] = integerAt(i);
    return tensor;
  }

  const DfOpsResource &spec;
  const bool hasStringKeys;
  const std::vector<Column> columns;
  const size_t numColumns;
  /// Whether any row has ever had a long key or a reference.
  bool rowsOwnMemory;

  SpinLock lock;
  bool closed = false, cancelled = false;
  int64_t nextIndex = INT64_MIN;
  uint64_t nextAge = 0;
  Slab slab;
  KeyTable incomplete;
  ReadyList ready{slab};
  /// For the insert or take in progress, kept here to reuse their memory.
  std::vector<RowId> batchRows;
  std::vector<Tuple *> batchTuples;
  WaitList<TakeRequest> takers;
};

} // namespace

template <>
ResourceKind dfops::runtime::getResourceKind<DFOPS_BARRIER>() {
  return ResourceKind::of<Barrier>("barrier");
}

DfOpsStatus dfopsBarrierInsertMany(DfOpsTask *task, const DfOpsSite *site,
                                   DfOpsBarrier *barrier, int64_t component,
                                   DfOpsTensor *keys, DfOpsTensor *batch) {
  return guarded(task, site, [&](Call call) {
    Insert only{site, size_t(component), batch};
    return Barrier::from(barrier).insertJoined(call.task, *keys,
                                               /*spellsKeys=*/false,
                                               {&only, 1});
  });
}

DfOpsStatus dfopsBarrierInsertJoined(DfOpsTask *task, const DfOpsSite *site,
                                     DfOpsBarrier *barrier, DfOpsTensor *keys,
                                     int64_t spellsKeys, int64_t count,
                                     const DfOpsValue *values) {
  static_assert(sizeof(Insert) == 3 * sizeof(DfOpsValue));
  return guarded(task, site, [&](Call call) {
    return Barrier::from(barrier).insertJoined(
        call.task, *keys, spellsKeys,
        {reinterpret_cast<const Insert *>(values), size_t(count)});
  });
}

DfOpsStatus dfopsBarrierTakeInto(DfOpsTask *task, const DfOpsSite *site,
                                 DfOpsBarrier *barrier, int64_t count,
                                 int64_t deadline, const DfOpsValue *values) {
  return guarded(task, site, [&](Call call) {
    return Barrier::from(barrier).takeInto(call, count, deadline, values);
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
