//===- Distribute.cpp - Each trip becomes a call --------------------------===//

#include "Trips.h"

#include "DfOps/Dialect/DfOps/Families/Cluster.h"
#include "DfOps/Dialect/DfOps/Utils.h"
#include "DfOps/Transforms/Calls/OutlineOps.h"
#include "DfOps/Transforms/Optimize/Claims.h"
#include "DfOps/Transforms/Passes.h"
#include "DfOps/Transforms/Placement/Travel.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/Support/xxhash.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CHECKHOSTSPASS
#define GEN_PASS_DEF_DISTRIBUTEPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// Whether the thread that receives the message may as well run the function.
static bool isBrief(func::FuncOp function) {
  constexpr int64_t kMostElements = 4096;
  auto isLarge = [&](Type type) {
    auto tensor = dyn_cast<TensorType>(type);
    return tensor && (!tensor.hasStaticShape() ||
                      tensor.getNumElements() > kMostElements);
  };
  auto find = [&](Operation *op) {
    bool computes = !isa<ResourceOpInterface, func::ReturnOp, YieldOp>(op) &&
                    !op->hasTrait<PlacesRegion>();
    return WalkResult(
        failure(!isCoreOp(op) || op->getNumSuccessors() > 0 ||
                isa<LoopLikeOpInterface, CallOpInterface, SpawnOp, ParallelOp,
                    AllReduceOp>(op) ||
                (computes && (llvm::any_of(op->getOperandTypes(), isLarge) ||
                              llvm::any_of(op->getResultTypes(), isLarge)))));
  };
  return !function.getBody().walk(find).wasInterrupted();
}

/// Without the locations, since each machine may keep the file elsewhere.
static int64_t hashProgram(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  for (Operation &op : module.getOps())
    op.print(stream, OpPrintingFlags()
                         .enableDebugInfo(false)
                         .useLocalScope()
                         .assumeVerified());
  return int64_t(llvm::xxh3_64bits(text));
}

/// So that it stays beside its variable's handle, wherever that goes.
static void nameGuardAgain(HandleOpInterface handle) {
  if (Value guard = handle.getGuard())
    handle->replaceUsesOfWith(
        guard, OpBuilder(handle).clone(*guard.getDefiningOp())->getResult(0));
}

namespace {

class Distributor {
public:
  explicit Distributor(ModuleOp module)
      : module(module), symbols(module), builder(module.getContext()) {}

  void run(const Placement &placement, TripPlan &plan) {
    module->setAttr(kFingerprintAttr,
                    builder.getI64IntegerAttr(hashProgram(module)));
    listJobs();
    for (const Resource &resource : placement.getResources().getResources())
      markHome(resource, placement.getDevice(resource).first.host);
    for (auto [op, handle] : plan.stays)
      requireThisHost(op, handle);
    // Outlining moves ops and replaces values, so all trips are marked first.
    // An outer one's marks go outside those of the trips that it begins or ends
    // with.
    SmallVector<func::CallOp> calls;
    for (const Trip &trip : llvm::reverse(plan.trips))
      calls.push_back(createCall(trip));
    for (func::CallOp call : llvm::reverse(calls))
      outline(call);
    module.walk([&](Operation *op) {
      op->removeDiscardableAttr(kExclusiveAttr);
      if (isa<OnOp, HandleOpInterface>(op))
        forgetHost(op);
    });
  }

private:
  /// A job has at least the tasks that the program names, or that a `parallel`
  /// of known size goes to.
  void listJobs() {
    module.walk<WalkOrder::PreOrder>([&](Operation *op) {
      DeviceName name = getDeviceName(op);
      if (name.job.empty())
        return;
      int64_t size = name.task.value_or(0) + 1;
      if (Value task = isa<OnOp>(op) ? cast<OnOp>(op).getTask() : nullptr) {
        auto parallel =
            dyn_cast<ParallelOp>(task.getParentBlock()->getParentOp());
        size = parallel && isa<BlockArgument>(task)
                   ? getConstantIntValue(parallel.getCount()).value_or(0)
                   : getConstantIntValue(task).value_or(-1) + 1;
        if (size <= 0 || size > Host::kMostTasks)
          size = ShapedType::kDynamic;
      }
      int64_t &known = jobs[builder.getStringAttr(name.job)];
      known =
          ShapedType::isDynamic(size) || known < 0 ? -1 : std::max(known, size);
    });
    module->setAttr(
        kJobsAttr,
        builder.getArrayAttr(
            llvm::map_to_vector(jobs, [&](auto job) -> Attribute {
              return builder.getArrayAttr(
                  {job.first, builder.getI64IntegerAttr(job.second)});
            })));
  }

  int64_t getJobNumber(StringRef job) {
    return jobs.find(builder.getStringAttr(job)) - jobs.begin() + 1;
  }

  void markHome(const Resource &resource, const Host &host) {
    int64_t job = !host.isKnown()  ? kOwnHost
                  : host.isFirst() ? 0
                                   : getJobNumber(host.job);
    for (Operation *handle : resource.handles)
      handle->setAttr(kHomeAttr,
                      builder.getDenseI64ArrayAttr({job, host.task}));
  }

  void addFunction(func::FuncOp function) {
    function.setName("trip_" + std::to_string(count++));
    symbols.insert(function);
  }

  void requireThisHost(Operation *op, Value handle) {
    auto nothing = func::FuncOp::create(
        op->getLoc(), "", builder.getFunctionType(handle.getType(), {}));
    nothing.setPrivate();
    nothing.addEntryBlock();
    addFunction(nothing);
    builder.setInsertionPointToEnd(&nothing.front());
    func::ReturnOp::create(builder, op->getLoc());
    SelectOp select = SelectOp::getChooser(op);
    builder.setInsertionPoint(select ? select : op);
    func::CallOp::create(builder, op->getLoc(), nothing, handle)
        ->setAttr(kStaysAttr, builder.getUnitAttr());
  }

  /// One that has only its first argument yet, and no callee.
  func::CallOp createCall(const Trip &trip) {
    builder.setInsertionPoint(trip.first);
    Location loc = trip.first->getLoc();
    Value where = trip.anchor;
    int64_t destination = kHostOfHandle;
    if (OnOp on = trip.region) {
      DeviceName name = getDeviceName(on);
      destination = name.job.empty() ? kOwnJob : getJobNumber(name.job);
      where = on.getTask()
                  ? Value(on.getTask())
                  : arith::ConstantIndexOp::create(
                        builder, loc, name.task.value_or(kUnnamedTask));
    }
    auto call = func::CallOp::create(builder, loc, "", TypeRange(), where);
    call->setAttr(kDestinationAttr, builder.getI64IntegerAttr(destination));
    builder.setInsertionPointAfter(trip.last);
    ends[call] = arith::ConstantIndexOp::create(builder, loc, 0);
    return call;
  }

  void outline(func::CallOp call) {
    Operation *end = ends.lookup(call);
    auto ops = llvm::to_vector(llvm::make_pointer_range(
        llvm::make_range(std::next(call->getIterator()), end->getIterator())));
    auto [function, whole] =
        outlineOps(ops, isRemadeOnTrip, call.getOperands());
    end->erase();
    addFunction(function);
    whole.setCalleeAttr(FlatSymbolRefAttr::get(function));
    whole->setLoc(call.getLoc());
    whole->setDiscardableAttrs(call->getDiscardableAttrDictionary());
    if (isBrief(function))
      whole->setAttr(kBriefAttr, builder.getUnitAttr());
    call.erase();
  }

  /// From here on, a name says only which device of its host is meant.
  void forgetHost(Operation *op) {
    std::optional<Device> local = getDeviceName(op).local;
    auto on = dyn_cast<OnOp>(op);
    if (on)
      on.getTaskMutable().clear();
    if (local) {
      op->setAttr("device", builder.getStringAttr(local->str()));
    } else if (on) {
      on->replaceAllUsesWith(inlineBody(on.getBody(), on));
      on.erase();
    } else {
      op->removeAttr("device");
    }
  }

  ModuleOp module;
  SymbolTable symbols;
  OpBuilder builder;
  /// With their sizes, or -1.
  llvm::MapVector<StringAttr, int64_t> jobs;
  /// For a call that is not yet whole: the op after its trip.
  DenseMap<Operation *, Operation *> ends;
  unsigned count = 0;
};

struct CheckHostsPass : dfops::impl::CheckHostsPassBase<CheckHostsPass> {
  void runOnOperation() override {
    if (namesJobs(getOperation()) &&
        failed(TripPlan::make(getOperation(), getAnalysis<Placement>())))
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};

struct DistributePass : dfops::impl::DistributePassBase<DistributePass> {
  void runOnOperation() override {
    if (!namesJobs(getOperation()))
      return markAllAnalysesPreserved();
    getOperation().walk([](SelectOp select) { select.hoistPreludes(); });
    getOperation().walk(nameGuardAgain);
    Placement placement(getOperation());
    FailureOr<TripPlan> plan = TripPlan::make(getOperation(), placement);
    if (failed(plan))
      return signalPassFailure();
    Distributor(getOperation()).run(placement, *plan);
  }
};

} // namespace
