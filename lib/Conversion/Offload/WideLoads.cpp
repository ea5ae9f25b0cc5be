//===- WideLoads.cpp - Element-wise kernels, 16 bytes at a time -----------===//

#include "Offloader.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::dfops;

/// A smaller op gains more from threads than from wide loads.
static constexpr int64_t kFewestElements = 1024;
/// Each lane has a copy of the body.
static constexpr int64_t kMostOpsInThread = 1024;

/// Zero unless the operand's elements lie in the order of the rounds.
static int64_t getFlatBytes(linalg::LinalgOp op, OpOperand &operand) {
  auto type = dyn_cast<MemRefType>(operand.get().getType());
  if (!type || !type.getLayout().isIdentity() ||
      !op.getMatchingIndexingMap(&operand).isIdentity() ||
      !type.getElementType().isIntOrFloat())
    return 0;
  unsigned bits = type.getElementTypeBitWidth();
  return llvm::is_contained({8U, 16U, 32U, 64U}, bits) ? bits / 8 : 0;
}

namespace {
/// One thread's rounds, from `start`.
struct Lanes {
  void build() {
    Value total = device.countRounds(loops),
          end = arith::AddIOp::create(device, start, device.index(count));
    Value isWhole =
        arith::CmpIOp::create(device, arith::CmpIPredicate::ule, end, total);
    for (OpOperand &operand : device.op->getOpOperands())
      if (int64_t bytes = getFlatBytes(device.op, operand) * count)
        isWhole =
            arith::AndIOp::create(device, isWhole, isAligned(operand, bytes));
    auto branch = scf::IfOp::create(device, isWhole, /*withElseRegion=*/true);
    device.setInsertionPoint(branch.elseYield());
    Value rest = arith::SubIOp::create(
        device, arith::MinUIOp::create(device, end, total), start);
    device.loop(rest, 1, {}, [&](Value lane, ValueRange) {
      unflatten(device, loops, arith::AddIOp::create(device, start, lane));
      device.buildLoops({});
      return scf::ValueVector();
    });
    device.setInsertionPoint(branch.thenYield());
    buildVectors(total);
  }

  /// A slice of a tensor may start anywhere.
  Value isAligned(OpOperand &operand, int64_t bytes) {
    Value address =
        memref::ExtractAlignedPointerAsIndexOp::create(device, operand.get());
    Value excess = arith::RemUIOp::create(device, address, device.index(bytes));
    return arith::CmpIOp::create(device, arith::CmpIPredicate::eq, excess,
                                 device.index(0));
  }

  void buildVectors(Value total) {
    linalg::LinalgOp op = device.op;
    // By operand. An unused load costs nothing.
    SmallVector<vector::LoadOp> loads(op->getNumOperands());
    for (auto [operand, load] : llvm::zip_equal(op->getOpOperands(), loads)) {
      int64_t bytes = getFlatBytes(op, operand) * count;
      if (bytes == 0)
        continue;
      Type element = getElementTypeOrSelf(operand.get());
      OpFoldResult zero = device.getIndexAttr(0), one = device.getIndexAttr(1);
      Value flat = memref::ReinterpretCastOp::create(
          device, MemRefType::get(ShapedType::kDynamic, element), operand.get(),
          zero, OpFoldResult(total), one);
      load = vector::LoadOp::create(device, VectorType::get(count, element),
                                    flat, start);
      load.setAlignment(bytes);
    }
    SmallVector<Value> vectors =
        llvm::map_to_vector(loads, [](vector::LoadOp load) {
          return load ? load.getResult() : Value();
        });
    for (int64_t lane : llvm::seq(count)) {
      unflatten(device, loops,
                arith::AddIOp::create(device, start, device.index(lane)));
      auto elements = llvm::map_to_vector(
          op->getOpOperands(), [&](OpOperand &operand) -> Value {
            vector::LoadOp load = loads[operand.getOperandNumber()];
            return load ? vector::ExtractOp::create(device, load, lane)
                        : device.load(&operand);
          });
      for (auto [output, result] : llvm::zip_equal(
               op.getDpsInitsMutable(), device.buildBody(elements))) {
        if (Value &all = vectors[output.getOperandNumber()])
          all = vector::InsertOp::create(device, result, all, lane);
        else
          memref::StoreOp::create(device, result, output.get(),
                                  device.getIndices(&output));
      }
    }
    for (OpOperand &output : op.getDpsInitsMutable())
      if (vector::LoadOp load = loads[output.getOperandNumber()])
        vector::StoreOp::create(device, vectors[output.getOperandNumber()],
                                load.getBase(), start)
            .setAlignment(load.getAlignment());
  }

  LoopBuilder &device;
  SmallVector<unsigned> loops;
  Value start;
  int64_t count;
};
} // namespace

bool Offloader::tryElementwise(linalg::LinalgOp op) {
  int64_t widest = 0, numOps = 0;
  for (OpOperand &operand : op->getOpOperands()) {
    if (op.isDpsInit(&operand) &&
        !op.getMatchingIndexingMap(&operand).isPermutation())
      return false;
    widest = std::max(widest, getFlatBytes(op, operand));
  }
  op.getBlock()->walk([&](Operation *) { ++numOps; });
  int64_t count = widest ? DFOPS_BYTES_PER_THREAD / widest : 1;
  while (count > 1 && count * numOps > kMostOpsInThread)
    count /= 2;
  if (count == 1 ||
      (!op.hasDynamicShape() &&
       llvm::product_of(op.getStaticLoopRanges()) < kFewestElements))
    return false;
  auto loops = llvm::to_vector(llvm::seq(op.getNumLoops()));
  LoopBuilder host(op);
  Value numThreads = host.createOrFold<arith::CeilDivUIOp>(
      host.countRounds(loops), host.index(count));
  launchCopy(host, numThreads, op.getDpsInits(),
             [&](LoopBuilder &device, Value index, IRMapping &) {
               Value start =
                   arith::MulIOp::create(device, index, device.index(count));
               Lanes{device, loops, start, count}.build();
             });
  return true;
}
