//===- Queues.cpp - Queues, with handles of both versions -----------------===//

#include "Containers.h"
#include "Handles.h"
#include "OpInfo.h"

#include "DfOps/Dialect/DfOps/Families/Queues.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

/// Null if the node is refused.
template <typename Op>
static Op createQueue(NodeBuilder &b, ArrayRef<Type> components) {
  int64_t capacity = b.getInt("capacity");
  if (components.empty())
    b.refuse() << "needs 'component_types'";
  if (b.isRefused())
    return nullptr;
  Op queue = createHandle<Op>(b, QueueType::get(b.getContext(), components));
  if (capacity >= 0)
    queue.setCapacity(capacity);
  return queue;
}

static void convertFifoQueue(NodeBuilder &b) {
  createQueue<QueueOp>(b, getComponentTypes(b));
}

/// Its partial shapes are all that tells it from a plain queue.
static void convertPaddingQueue(NodeBuilder &b) {
  SmallVector<Type> components = getComponentTypes(b, /*mayBePartial=*/true);
  if (llvm::any_of(components, llvm::IsaPred<UnrankedTensorType>))
    b.refuse() << "needs 'shapes' of known rank";
  createQueue<QueueOp>(b, components);
}

static void convertPriorityQueue(NodeBuilder &b) {
  SmallVector<Type> components = {b.getI64Type()};
  components.append(getComponentTypes(b));
  createQueue<PriorityQueueOp>(b, components);
}

/// A node without seeds shares a queue that has them.
static std::pair<int64_t, int64_t> getSeeds(NodeBuilder &b) {
  std::pair seeds(b.getInt("seed"), b.getInt("seed2"));
  for (const tf::NodeDef *other : b.file.resources.getNamesakes(b.node)) {
    if (seeds.first || seeds.second)
      break;
    seeds = {getGivenAttr(other->attr(), "seed").i(),
             getGivenAttr(other->attr(), "seed2").i()};
  }
  return seeds;
}

static void convertShuffleQueue(NodeBuilder &b) {
  int64_t kept = b.getInt("min_after_dequeue"), capacity = b.getInt("capacity");
  if (kept < 0 || (capacity >= 0 && kept >= capacity))
    b.refuse() << "needs a 'min_after_dequeue' of 0 or more, and below its "
                  "'capacity'";
  auto queue = createQueue<ShuffleQueueOp>(b, getComponentTypes(b));
  if (!queue)
    return;
  auto [seed, seed2] = getSeeds(b);
  queue.setMinAfterDequeue(kept);
  queue.setSeed(seed);
  queue.setSeed2(seed2);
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

static void dequeueBatch(NodeBuilder &b, bool allowSmallBatch) {
  ArrayRef<Type> components = getQueueComponents(b);
  expectResults(b, components);
  IntegerAttr timeout = getTimeout(b);
  if (llvm::any_of(components, llvm::IsaPred<UnrankedTensorType>)) {
    auto unranked = llvm::map_to_vector(components, [](Type type) -> Type {
      return UnrankedTensorType::get(getElementTypeOrSelf(type));
    });
    b.results =
        RaiseOp::create(b, unranked, ErrorCode::InvalidArgument,
                        "dequeueing a batch needs a queue with 'shapes'")
            .getResults();
    return;
  }
  Value queue = b.input(0), count = getCount(b);
  auto isStatic = [](Type type) { return asTensorType(type).hasStaticShape(); };
  Operation *dequeue = nullptr;
  if (!llvm::all_of(components, isStatic))
    dequeue = DequeuePaddedOp::create(b, queue, count, allowSmallBatch, Value(),
                                      timeout);
  else if (allowSmallBatch)
    dequeue = DequeueUpToOp::create(b, queue, count, Value(), timeout);
  else
    dequeue = DequeueManyOp::create(b, queue, count, Value(), timeout);
  setBatches(b, dequeue->getResults(), allowSmallBatch ? nullptr : count);
}

static void convertClose(NodeBuilder &b) {
  QueueCloseOp::create(b, b.input(0), b.getBool("cancel_pending_enqueues"),
                       Value(), IntegerAttr());
}

static void convertIsClosed(NodeBuilder &b) {
  b.setResult(QueueIsClosedOp::create(b, b.input(0)));
}

void graph::addQueueOps(OpTable &table) {
  auto add = [&](const std::string &name, StringRef signature,
                 void (*convert)(NodeBuilder &), unsigned flags = 0) {
    for (const char *version : {"", "V2"})
      table[name + version] = {signature, convert, kAnyDType, flags};
  };
  add("FIFOQueue", "", convertFifoQueue);
  add("PaddingFIFOQueue", "", convertPaddingQueue);
  add("PriorityQueue", "", convertPriorityQueue);
  add("RandomShuffleQueue", "", convertShuffleQueue);
  table["FakeQueue"] = {"q", [](NodeBuilder &b) { b.setResult(b.input(0)); }};

  add(
      "QueueEnqueue", "qt*",
      [](NodeBuilder &b) { enqueue(b, /*isBatch=*/false); }, kMayBlock);
  add(
      "QueueEnqueueMany", "qt*",
      [](NodeBuilder &b) { enqueue(b, /*isBatch=*/true); }, kMayBlock);
  add("QueueDequeue", "q", convertDequeue, kMayBlock);
  add(
      "QueueDequeueMany", "qi",
      [](NodeBuilder &b) { dequeueBatch(b, /*allowSmallBatch=*/false); },
      kMayBlock);
  add(
      "QueueDequeueUpTo", "qi",
      [](NodeBuilder &b) { dequeueBatch(b, /*allowSmallBatch=*/true); },
      kMayBlock);
  add("QueueClose", "q", convertClose, kMayBlock);
  add("QueueSize", "q", convertSize<QueueSizeOp>, kObservesState);
  add("QueueIsClosed", "q", convertIsClosed, kObservesState);
}
