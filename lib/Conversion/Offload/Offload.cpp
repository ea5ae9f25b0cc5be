//===- Offload.cpp - Linalg ops become GPU kernels ------------------------===//

#include "../Kernels/Loops.h"
#include "../Kernels/Outline.h"
#include "../Kernels/Sums.h"
#include "../Support/GpuKernels.h"
#include "../Support/PassDetail.h"

#include "DfOps/Analysis/Facts/Placement.h"
#include "DfOps/Conversion/Support/ABITypes.h"
#include "DfOps/Transforms/Passes.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_OFFLOADKERNELSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// A reduction to one number of more than the last of these goes through
/// partial results, of which each pass leaves at most the next number.
static constexpr int64_t kPartialCounts[] = {1 << 16, 256};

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
    SetVector<Value> used = getUsedValues(host.op);
    used.insert_range(written);
    auto [function, captures, inside] = OutlinedKernel(
        builder, "kernel.gpu." + std::to_string(numKernels++), /*numIndices=*/1,
        used.getArrayRef(), OutlinedKernel::Buffers::AsTheyAre);
    std::string passing;
    for (Value value : captures)
      passing += !isa<MemRefType>(value.getType())    ? DFOPS_PASS_NUMBER
                 : llvm::is_contained(written, value) ? DFOPS_PASS_WRITE
                                                      : DFOPS_PASS_READ;
    function->setAttr(kKernelAttr, builder.getStringAttr(passing));
    LoopBuilder device(cast<linalg::LinalgOp>(builder.clone(*host.op, inside)));
    thread(device, function.getArgument(0), inside);
    device.op.erase();
    launch(host, gpu, function.getName(), numThreads, captures);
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
    launchCopy(host, gpu, host.countRounds(threaded), op.getDpsInits(),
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
    Value count = arith::MinUIOp::create(host, host.countRounds(loops),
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
          Value end = device.countRounds(loops),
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
          linalg::YieldOp::create(host, host.combine(combiner, elements));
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
        ops.append(getOutermostKernels(function));
    Offloader offloader(getOperation());
    for (linalg::LinalgOp op : ops)
      if (std::optional<unsigned> gpu = getGpu(op); gpu && canOffload(op))
        offloader.offload(op, *gpu);
  }
};
} // namespace
