//===- GroupSums.cpp - Reductions by warps and blocks ---------------------===//

#include "Offloader.h"

#include "../Kernels/Sums.h"
#include "../Support/GpuKernels.h"

using namespace mlir;
using namespace mlir::dfops;

static constexpr int64_t kWarp = 32, kBlock = DFOPS_THREADS_PER_BLOCK;
/// One block is quick enough for so many terms, and a GPU is full with so many
/// blocks.
static constexpr int64_t kMostTermsInBlock = 16 << 10, kMostPartials = 1024;
/// With more outputs, a warp for each fills a GPU, and with still more, a
/// thread.
static constexpr int64_t kMostForBlocks = 512, kMostForWarps = 16 << 10;

/// Calls a function of the device library on the bits of a number.
static Value passBits(LoopBuilder &device, const RuntimeFunction &function,
                      Value number, ValueRange more = {}) {
  Type type = number.getType(), word = device.getI64Type(),
       bits = device.getIntegerType(type.getIntOrFloatBitWidth());
  SmallVector<Value> arguments = {
      device.createOrFold<arith::BitcastOp>(bits, number)};
  if (bits != word)
    arguments[0] = arith::ExtUIOp::create(device, word, arguments[0]);
  llvm::append_range(arguments, more);
  Value result = device.call(function, arguments).getReturned();
  if (bits != word)
    result = arith::TruncIOp::create(device, bits, result);
  return device.createOrFold<arith::BitcastOp>(type, result);
}

/// Gives each thread the total of its warp or block.
static Value reduceAcross(LoopBuilder &device, int64_t threads, Value own) {
  Operation *combiner = findAccumulator(device.op);
  auto reduceLanes = [&](int64_t lanes) {
    for (int64_t distance = lanes / 2; distance > 0; distance /= 2) {
      Value other = passBits(device,
                             own.getType().getIntOrFloatBitWidth() > 32
                                 ? DFOPS_RUNTIME(dfopsDeviceSwap64)
                                 : DFOPS_RUNTIME(dfopsDeviceSwap32),
                             own, device.constant(distance));
      own = device.combine(combiner, {own, other});
    }
  };
  reduceLanes(kWarp);
  if (threads == kBlock) {
    own = passBits(device, DFOPS_RUNTIME(dfopsDeviceSpreadWarps), own);
    reduceLanes(kBlock / kWarp);
  }
  return own;
}

/// Reduces every `stride`th round of the loops, from `first`.
static Value reduceOwnRounds(LoopBuilder &device, ArrayRef<unsigned> loops,
                             Value first, int64_t stride) {
  Value neutral = arith::ConstantOp::create(
      device, *arith::getNeutralElement(findAccumulator(device.op)));
  Value end = device.countRounds(loops), step = device.index(stride);
  bool compensates = isLongSumOfDoubles(device.op);
  auto rounds = scf::buildLoopNest(
      device, device.getLoc(), first, end, step,
      SmallVector<Value>(compensates ? 2 : 1, neutral),
      [&](OpBuilder &, Location, ValueRange flat, ValueRange carried) {
        unflatten(device, loops, flat.front());
        return compensates ? addCompensated(device, carried,
                                            device.buildRound(neutral).front())
                           : device.buildRound(carried);
      });
  return compensates ? roundCompensated(device, rounds.results)
                     : rounds.results.front();
}

/// The number of the thread's group, and its own number in that.
static std::pair<Value, Value> locate(LoopBuilder &device, Value index,
                                      int64_t threads) {
  Value size = device.index(threads);
  Value group = arith::DivUIOp::create(device, index, size);
  return {group, arith::RemUIOp::create(device, index, size)};
}

static void enterIfFirst(LoopBuilder &device, Value member) {
  Value isFirst = arith::CmpIOp::create(device, arith::CmpIPredicate::eq,
                                        member, device.index(0));
  device.setInsertionPoint(scf::IfOp::create(device, isFirst).thenYield());
}

linalg::LinalgOp Offloader::reduceToPartials(linalg::LinalgOp op) {
  auto loops = llvm::to_vector(llvm::seq(op.getNumLoops()));
  LoopBuilder host(op);
  Operation *combiner = findCombiner(op);
  Value block = host.index(kBlock);
  Value count = host.createOrFold<arith::MinUIOp>(
      host.createOrFold<arith::CeilDivUIOp>(host.countRounds(loops), block),
      host.index(kMostPartials));
  Value partials =
      allocateBuffer(host, count, combiner->getResult(0).getType());
  launchCopy(
      host, arith::MulIOp::create(host, count, block), partials,
      [&](LoopBuilder &device, Value index, IRMapping &inside) {
        Value total = reduceAcross(
            device, kBlock,
            reduceOwnRounds(device, loops, index, kMostPartials * kBlock));
        auto [group, member] = locate(device, index, kBlock);
        enterIfFirst(device, member);
        memref::StoreOp::create(device, total, inside.lookup(partials), group);
      });

  AffineMap maps[] = {host.getMultiDimIdentityMap(1),
                      AffineMap::get(1, 0, host.getContext())};
  return linalg::GenericOp::create(
      host, partials, op.getDpsInits(), maps, utils::IteratorType::reduction,
      [&](OpBuilder &, Location, ValueRange elements) {
        linalg::YieldOp::create(host, host.combine(combiner, elements));
      });
}

bool Offloader::tryReduction(linalg::LinalgOp op) {
  Operation *combiner = findAccumulator(op);
  if (!combiner || !mayHaveMoreTerms(op, kWarp - 1))
    return false;
  Type element = combiner->getResult(0).getType();
  OpOperand *output = op.getDpsInitOperand(0);
  auto outputType = cast<MemRefType>(output->get().getType());
  bool isKnown = outputType.hasStaticShape();
  // Otherwise neighbouring threads already read neighbouring elements.
  bool readsAlong = !picksOutput(op, findInnermostLoop(op));
  if (!element.isIntOrFloat() || element.getIntOrFloatBitWidth() > 64 ||
      !op.getMatchingIndexingMap(output).isProjectedPermutation() ||
      !(readsAlong || (isKnown && outputType.getNumElements() < kMostForWarps)))
    return false;

  bool isLong =
      outputType.getRank() == 0 && mayHaveMoreTerms(op, kMostTermsInBlock);
  if (isLong)
    op = reduceToPartials(op);
  int64_t threads = isKnown && outputType.getNumElements() <= kMostForBlocks &&
                            mayHaveMoreTerms(op, kBlock)
                        ? kBlock
                        : kWarp;
  SmallVector<unsigned> kept, reduced;
  for (unsigned loop : llvm::seq(op.getNumLoops()))
    (picksOutput(op, loop) ? kept : reduced).push_back(loop);
  LoopBuilder host(op);
  launchCopy(
      host,
      arith::MulIOp::create(host, host.countRounds(kept), host.index(threads)),
      op.getDpsInits(), [&](LoopBuilder &device, Value index, IRMapping &) {
        auto [group, member] = locate(device, index, threads);
        unflatten(device, kept, group);
        Value total = reduceAcross(
            device, threads, reduceOwnRounds(device, reduced, member, threads));
        enterIfFirst(device, member);
        OpOperand *result = device.op.getDpsInitOperand(0);
        total = device.combine(findAccumulator(device.op),
                               {device.load(result), total});
        memref::StoreOp::create(device, total, result->get(),
                                device.getIndices(result));
      });
  if (isLong)
    op.erase();
  return true;
}
