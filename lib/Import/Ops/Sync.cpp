//===- Sync.cpp - Mutexes, barriers and queues ----------------------------===//

#include "Handles.h"
#include "OpInfo.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static IntegerAttr getTimeout(NodeBuilder &b) {
  int64_t timeout = b.getInt("timeout_ms");
  if (timeout < -1)
    b.refuse() << "needs a 'timeout_ms' of -1 or more";
  return timeout < 0 ? IntegerAttr() : b.getI64IntegerAttr(timeout);
}

/// Without `shapes`, the components have unknown rank.
static SmallVector<Type> getComponentTypes(NodeBuilder &b) {
  const auto &dtypes = b.getList("component_types").type();
  const auto &shapes = b.getList("shapes").shape();
  if (dtypes.empty() || (!shapes.empty() && shapes.size() != dtypes.size())) {
    b.refuse() << "needs 'component_types', and as many 'shapes' or none";
    return {};
  }
  SmallVector<Type> types;
  for (auto [i, dtype] : llvm::enumerate(dtypes)) {
    Type element = b.convertDType(dtype, "component_types");
    if (shapes.empty()) {
      types.push_back(UnrankedTensorType::get(element));
      continue;
    }
    // TensorFlow reads an unknown rank here as a scalar.
    types.push_back(shapes[int(i)].unknown_rank()
                        ? element
                        : getValueType(shapes[int(i)], element));
    if (!asTensorType(types.back()).hasStaticShape())
      b.refuse() << "needs 'shapes' that are fully known, unlike "
                 << types.back();
  }
  return types;
}

static void expectComponents(NodeBuilder &b, TypeRange given,
                             ArrayRef<Type> components) {
  auto sameElement = [](Type a, Type c) {
    return getElementTypeOrSelf(a) == getElementTypeOrSelf(c);
  };
  if (!llvm::equal(given, components, sameElement))
    b.refuse() << "has the components (" << given << "), but its resource has ("
               << components << ")";
}

static void expectResults(NodeBuilder &b, ArrayRef<Type> components) {
  expectComponents(
      b,
      llvm::map_to_vector(
          b.getList("component_types").type(),
          [&](int dtype) { return b.convertDType(dtype, "component_types"); }),
      components);
}

/// Hides shapes that the op's verifier would refuse, for the runtime to judge.
static Values prepareBatches(NodeBuilder &b, ValueRange batches,
                             ArrayRef<Type> components) {
  Values prepared;
  SmallVector<int64_t> sizes;
  for (auto [batch, component] : llvm::zip_equal(batches, components)) {
    bool fits = !hasRankZero(batch.getType()) &&
                succeeded(verifyCompatibleShape(batch.getType(),
                                                getBatchType(component)));
    if (fits && hasRank(batch)) {
      sizes.push_back(asTensorType(batch.getType()).getDimSize(0));
      fits = succeeded(verifyCompatibleDims(sizes));
    }
    prepared.push_back(fits ? batch
                            : b.convert(batch, UnrankedTensorType::get(
                                                   getElementType(batch))));
  }
  return prepared;
}

static Value getCount(NodeBuilder &b) {
  return b.toIndex(b.withRank(b.input(1), 0));
}

/// Puts a constant batch size into the results' types.
static void setBatches(NodeBuilder &b, ValueRange batches, Value exactCount) {
  b.results = batches;
  if (!exactCount)
    return;
  for (Value &batch : b.results) {
    Dims dims = b.getDims(batch);
    dims.front() = exactCount;
    batch = b.convert(batch, b.getTypeOf(dims, getElementType(batch)));
  }
}

template <typename Op>
static void convertSize(NodeBuilder &b) {
  b.setResult(b.castScalar(Op::create(b, b.input(0)), b.getI32Type()));
}

static void convertBarrier(NodeBuilder &b) {
  SmallVector<Type> components = getComponentTypes(b);
  if (b.getList("shapes").shape().empty() || b.getInt("capacity") != -1)
    b.refuse() << "needs 'shapes', and the 'capacity' -1";
  if (!b.isRefused())
    createHandle<BarrierOp>(
        b,
        BarrierType::get(b.getContext(), b.getType<StringType>(), components));
}

static void convertInsert(NodeBuilder &b) {
  auto type = cast<BarrierType>(b.input(0).getType());
  int64_t component = b.getInt("component_index");
  if (uint64_t(component) >= type.getComponentTypes().size())
    return void(b.refuse() << "names component " << component
                           << ", but the barrier has "
                           << type.getComponentTypes().size());
  SmallVector<Type> wanted = {type.getKeyType(),
                              type.getComponentTypes()[component]};
  ValueRange given = ArrayRef(b.inputs).drop_front();
  expectComponents(b, given.getTypes(), wanted);
  if (b.isRefused())
    return;
  Values batches = prepareBatches(b, given, wanted);
  BarrierInsertManyOp::create(b, b.input(0), component, batches[0], batches[1]);
}

static void convertTake(NodeBuilder &b) {
  expectResults(b, cast<BarrierType>(b.input(0).getType()).getComponentTypes());
  bool allowSmallBatch = b.getBool("allow_small_batch");
  Value count = getCount(b);
  auto take = BarrierTakeManyOp::create(b, b.input(0), count, allowSmallBatch,
                                        b.getBool("wait_for_incomplete"),
                                        Value(), getTimeout(b));
  setBatches(b, take.getResults(), allowSmallBatch ? nullptr : count);
}

static void convertQueue(NodeBuilder &b) {
  SmallVector<Type> components = getComponentTypes(b);
  int64_t capacity = b.getInt("capacity");
  if (b.isRefused())
    return;
  auto queue =
      createHandle<QueueOp>(b, QueueType::get(b.getContext(), components));
  if (capacity >= 0)
    queue.setCapacity(capacity);
}

static ArrayRef<Type> getQueueComponents(NodeBuilder &b) {
  return cast<QueueType>(b.input(0).getType()).getComponentTypes();
}

static void enqueue(NodeBuilder &b, bool isBatch) {
  Values values(llvm::drop_begin(b.inputs));
  expectComponents(b, ValueRange(values).getTypes(), getQueueComponents(b));
  if (b.isRefused())
    return;
  if (isBatch)
    return void(EnqueueManyOp::create(
        b, b.input(0), prepareBatches(b, values, getQueueComponents(b)),
        Value(), getTimeout(b)));
  for (auto [value, type] : llvm::zip_equal(values, getQueueComponents(b)))
    value = b.convert(value, type);
  EnqueueOp::create(b, b.input(0), values, Value(), getTimeout(b));
}

static void convertDequeue(NodeBuilder &b) {
  expectResults(b, getQueueComponents(b));
  b.results =
      DequeueOp::create(b, b.input(0), Value(), getTimeout(b)).getResults();
}

template <typename Op>
static void convertDequeueBatch(NodeBuilder &b) {
  ArrayRef<Type> components = getQueueComponents(b);
  expectResults(b, components);
  IntegerAttr timeout = getTimeout(b);
  if (isa<UnrankedTensorType>(components.front())) {
    b.results =
        RaiseOp::create(b, components, ErrorCode::InvalidArgument,
                        "dequeueing a batch needs a queue with 'shapes'")
            .getResults();
    return;
  }
  Value count = getCount(b);
  setBatches(b, Op::create(b, b.input(0), count, Value(), timeout).getResults(),
             std::is_same_v<Op, DequeueManyOp> ? count : nullptr);
}

void graph::addSyncOps(OpTable &table) {
  auto stateful = [](StringRef signature, void (*convert)(NodeBuilder &),
                     OpFlags flags) {
    return OpInfo{signature, convert, kAnyDType, flags};
  };
  table["MutexV2"] = {"", [](NodeBuilder &b) {
                        createHandle<MutexOp>(b, b.getType<MutexType>());
                      }};
  table["MutexLock"] = stateful(
      "m",
      [](NodeBuilder &b) {
        b.setResult(MutexLockOp::create(b, b.input(0), Value(), IntegerAttr()));
      },
      kMayBlock);
  table["ConsumeMutexLock"] = {
      "l", [](NodeBuilder &b) { ConsumeMutexLockOp::create(b, b.input(0)); }};

  table["Barrier"] = {"", convertBarrier};
  table["BarrierInsertMany"] = {"ktT", convertInsert};
  table["BarrierTakeMany"] = {"ki", convertTake, kAnyDType, kMayBlock};
  table["BarrierClose"] = {"k", [](NodeBuilder &b) {
                             BarrierCloseOp::create(
                                 b, b.input(0),
                                 b.getBool("cancel_pending_enqueues"));
                           }};
  table["BarrierReadySize"] =
      stateful("k", convertSize<BarrierReadySizeOp>, kObservesState);
  table["BarrierIncompleteSize"] =
      stateful("k", convertSize<BarrierIncompleteSizeOp>, kObservesState);

  table["FIFOQueueV2"] = {"", convertQueue};
  table["QueueEnqueueV2"] = stateful(
      "qt*", [](NodeBuilder &b) { enqueue(b, /*isBatch=*/false); }, kMayBlock);
  table["QueueEnqueueManyV2"] = stateful(
      "qt*", [](NodeBuilder &b) { enqueue(b, /*isBatch=*/true); }, kMayBlock);
  table["QueueDequeueV2"] = stateful("q", convertDequeue, kMayBlock);
  table["QueueDequeueManyV2"] =
      stateful("qi", convertDequeueBatch<DequeueManyOp>, kMayBlock);
  table["QueueDequeueUpToV2"] =
      stateful("qi", convertDequeueBatch<DequeueUpToOp>, kMayBlock);
  table["QueueCloseV2"] = stateful(
      "q",
      [](NodeBuilder &b) {
        QueueCloseOp::create(b, b.input(0),
                             b.getBool("cancel_pending_enqueues"), Value(),
                             IntegerAttr());
      },
      kMayBlock);
  table["QueueSizeV2"] =
      stateful("q", convertSize<QueueSizeOp>, kObservesState);
  table["QueueIsClosedV2"] = stateful(
      "q",
      [](NodeBuilder &b) {
        b.setResult(QueueIsClosedOp::create(b, b.input(0)));
      },
      kObservesState);
}
