//===- Sync.cpp - Mutexes and barriers ------------------------------------===//

#include "Containers.h"
#include "Handles.h"
#include "OpInfo.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

static void convertBarrier(NodeBuilder &b) {
  SmallVector<Type> components = getComponentTypes(b);
  if (b.getList("shapes").shape().empty() || components.empty())
    b.refuse() << "needs 'component_types' and their 'shapes'";
  if (b.getInt("capacity") != -1)
    b.refuse() << "needs the 'capacity' -1, as it does in TensorFlow; to bound "
                  "it, put a queue before it";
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
}
