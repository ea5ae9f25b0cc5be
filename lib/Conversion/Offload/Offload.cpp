//===- Offload.cpp - Linalg ops become GPU kernels ------------------------===//

#include "../Kernels/Loops.h"
#include "../Kernels/Sums.h"
#include "../Support/PassDetail.h"
#include "../Support/GpuKernels.h"

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Conversion/Support/ABITypes.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Transforms/RegionUtils.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_OFFLOADKERNELSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// A reduction to one number of more than the last of these goes through
/// partial results, of which each pass leaves at most the next number.
static constexpr int64_t kPartialCounts[] = {1 << 16, 256};

static bool isRemade(Value value) {
  Operation *op = value.getDefiningOp();
  return op && (op->hasTrait<OpTrait::ConstantLike>() ||
                isa<rt::TaskOp, rt::TextOp>(op));
}

static SetVector<Value> getUsedValues(Operation *op) {
  SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  return used;
}

/// An op that asks the runtime for shapes or strings is bookkeeping of the
/// host.
static bool canOffload(linalg::LinalgOp op) {
  auto visit = [&](Operation *inner) {
    if (isa<func::CallOp>(inner))
      emitWarning(op.getLoc(),
                  "this runs on the host, since its body calls a function");
    auto call = dyn_cast<rt::CallOp>(inner);
    return WalkResult(
        failure(isa<func::CallOp, rt::ViewOp>(inner) ||
                (call && call.getCallee() != DFOPS_RUNTIME(dfopsRaise).name)));
  };
  return !op->walk(visit).wasInterrupted();
}

static Value multiply(LoopBuilder &builder, ArrayRef<unsigned> loops) {
  Value product = builder.index(1);
  for (unsigned loop : loops)
    product = builder.createOrFold<arith::MulIOp>(product, builder.sizes[loop]);
  return product;
}

/// Sets the loops' positions, so that neighbours differ in the last.
static void unflatten(LoopBuilder &builder, ArrayRef<unsigned> loops,
                      Value flat) {
  for (unsigned loop : llvm::reverse(loops)) {
    builder.positions[loop] =
        loop == loops.front()
            ? flat
            : arith::RemUIOp::create(builder, flat, builder.sizes[loop]);
    if (loop != loops.front())
      flat = arith::DivUIOp::create(builder, flat, builder.sizes[loop]);
  }
}

namespace {
class Offloader {
public:
  explicit Offloader(ModuleOp module) : module(module) {}

  void offload(linalg::LinalgOp op, unsigned gpu,
               ArrayRef<int64_t> partialCounts = kPartialCounts) {
    Operation *combiner = findCombiner(op);
    while (!partialCounts.empty() && !op.hasDynamicShape() &&
           llvm::product_of(op.getStaticLoopRanges()) <= partialCounts.front())
      partialCounts = partialCounts.drop_front();
    if (combiner && !partialCounts.empty() && op.getNumLoops() > 0)
      offload(reduceToPartials(op, combiner, gpu, partialCounts.front()), gpu,
              partialCounts.drop_front());
    else
      offloadByOutputs(op, gpu);
    op.erase();
  }

private:
  /// Builds one thread's work, before a copy of the op.
  using Thread = function_ref<void(LoopBuilder &, Value index, IRMapping &)>;

  void launchCopy(LoopBuilder &host, unsigned gpu, Value numThreads,
                  ValueRange written, Thread thread) {
    ImplicitLocOpBuilder builder(host.getLoc(), module.getContext());
    builder.setInsertionPointToEnd(module.getBody());
    auto function = func::FuncOp::create(
        builder, "kernel.gpu." + std::to_string(numKernels++),
        builder.getFunctionType(builder.getIndexType(), {}));
    function.setPrivate();
    Block *body = function.addEntryBlock();
    builder.setInsertionPointToStart(body);

    SetVector<Value> used = getUsedValues(host.op);
    used.insert_range(written);
    SmallVector<Value> arguments;
    std::string passing;
    IRMapping inside;
    for (Value value : used) {
      if (isRemade(value)) {
        builder.clone(*value.getDefiningOp(), inside);
        continue;
      }
      inside.map(arguments.emplace_back(value),
                 body->addArgument(value.getType(), host.getLoc()));
      passing += !isa<MemRefType>(value.getType())    ? DFOPS_PASS_NUMBER
                 : llvm::is_contained(written, value) ? DFOPS_PASS_WRITE
                                                      : DFOPS_PASS_READ;
    }
    function.setType(builder.getFunctionType(body->getArgumentTypes(), {}));
    function->setAttr(kKernelAttr, builder.getStringAttr(passing));
    LoopBuilder device(cast<linalg::LinalgOp>(builder.clone(*host.op, inside)));
    func::ReturnOp::create(builder);
    thread(device, body->getArgument(0), inside);
    device.op.erase();
    launch(host, gpu, function.getName(), numThreads, arguments);
  }

  /// A thread for each element of the outputs, which runs the other loops.
  void offloadByOutputs(linalg::LinalgOp op, unsigned gpu) {
    SmallVector<unsigned> threaded, serial;
    for (unsigned loop = 0; loop < op.getNumLoops(); ++loop) {
      bool picksAllOutputs =
          llvm::all_of(op.getDpsInitsMutable(), [&](OpOperand &output) {
            return llvm::is_contained(
                op.getMatchingIndexingMap(&output).getResults(),
                getAffineDimExpr(loop, op.getContext()));
          });
      (picksAllOutputs ? threaded : serial).push_back(loop);
    }
    LoopBuilder host(op);
    launchCopy(host, gpu, multiply(host, threaded), op.getDpsInits(),
               [&](LoopBuilder &device, Value index, IRMapping &) {
                 unflatten(device, threaded, index);
                 device.buildLoops(serial);
               });
  }

  /// Returns the op that reduces the partial results into the op's output.
  linalg::LinalgOp reduceToPartials(linalg::LinalgOp op, Operation *combiner,
                                    unsigned gpu, int64_t mostPartials) {
    auto loops = llvm::to_vector(llvm::seq(op.getNumLoops()));
    LoopBuilder host(op);
    Type element = combiner->getResult(0).getType();
    Value count = arith::MinUIOp::create(host, multiply(host, loops),
                                         host.index(mostPartials));
    rt::CallOp storage =
        host.call(DFOPS_RUNTIME(dfopsAllocate),
                  host.constants({dfopsElementSize(getDType(element)), 1}),
                  count, host.getObjectType());
    Value partials =
        rt::ViewOp::create(host, MemRefType::get(ShapedType::kDynamic, element),
                           storage.getOutputs().front());

    launchCopy(
        host, gpu, count, partials,
        [&](LoopBuilder &device, Value index, IRMapping &inside) {
          Value neutral = arith::ConstantOp::create(
              device, *arith::getNeutralElement(combiner));
          Value end = multiply(device, loops),
                stride = device.index(mostPartials);
          bool compensates = isLongSumOfDoubles(op);
          auto rounds = scf::buildLoopNest(
              device, device.getLoc(), index, end, stride,
              SmallVector<Value>(compensates ? 2 : 1, neutral),
              [&](OpBuilder &, Location, ValueRange flat, ValueRange carried) {
                unflatten(device, loops, flat.front());
                return compensates
                           ? addCompensated(device, carried,
                                            device.buildRound(neutral).front())
                           : device.buildRound(carried);
              });
          Value partial = compensates ? roundCompensated(device, rounds.results)
                                      : rounds.results.front();
          memref::StoreOp::create(device, partial, inside.lookup(partials),
                                  index);
        });

    AffineMap maps[] = {host.getMultiDimIdentityMap(1),
                        AffineMap::get(1, 0, host.getContext())};
    return linalg::GenericOp::create(
        host, partials, op.getDpsInits(), maps, utils::IteratorType::reduction,
        [&](OpBuilder &, Location, ValueRange elements) {
          Operation *merged = host.clone(*combiner);
          merged->setOperands(elements);
          linalg::YieldOp::create(host, merged->getResults());
        });
  }

  ModuleOp module;
  unsigned numKernels = 0;
};

struct OffloadKernelsPass
    : dfops::impl::OffloadKernelsPassBase<OffloadKernelsPass> {
  void runOnOperation() override {
    if (!getOperation()->hasAttr(kNumGpusAttr))
      return markAllAnalysesPreserved();
    SmallVector<linalg::LinalgOp> ops;
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (!isKernel(function))
        function.walk<WalkOrder::PreOrder>([&](linalg::LinalgOp op) {
          ops.push_back(op);
          return WalkResult::skip();
        });
    Offloader offloader(getOperation());
    for (linalg::LinalgOp op : ops)
      if (std::optional<unsigned> gpu = getGpu(op); gpu && canOffload(op))
        offloader.offload(op, *gpu);
  }
};
} // namespace
