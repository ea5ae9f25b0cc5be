//===- PackValues.cpp - Carried values as bytes ---------------------------===//
//
// To the runtime, a value of a type that it does not know is a vector of bytes,
// and a tensor of them has one more axis.
//
//===----------------------------------------------------------------------===//

#include "../Support/Foreign.h"
#include "../Support/PassDetail.h"
#include "Boxes.h"

#include "DfOps/Dialect/DfOps/Attributes.h"
#include "DfOps/Runtime/Layouts.h"

#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_PACKVALUESPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static bool isTooWide(Type type) {
  return !fitsSlot(type) && !isa<rt::AllocationType>(type);
}

static RankedTensorType getPackedType(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  SmallVector<int64_t> shape(tensor ? tensor.getShape() : ArrayRef<int64_t>());
  shape.push_back(*getLayoutBytes(tensor ? tensor.getElementType() : type));
  return RankedTensorType::get(shape, IntegerType::get(type.getContext(), 8));
}

static MemRefType getDenseType(RankedTensorType type) {
  return MemRefType::get(type.getShape(), type.getElementType());
}

namespace {

class Packer : ImplicitLocOpBuilder {
public:
  explicit Packer(Operation *op) : ImplicitLocOpBuilder(op->getLoc(), op) {}

  Value pack(Value value) {
    auto type = dyn_cast<RankedTensorType>(value.getType());
    RankedTensorType packed = getPackedType(value.getType());
    SmallVector<Value> sizes = getDynamicSizes(type ? value : nullptr);
    Value bytes = memref::AllocOp::create(*this, getDenseType(packed), sizes);
    if (type)
      memref::CopyOp::create(*this, read(value), view(bytes, type, sizes));
    else
      rt::StoreBitsOp::create(*this, value, bytes);
    return finish(bytes, packed);
  }

  Value unpack(Value packed, Type wanted) {
    auto type = dyn_cast<RankedTensorType>(wanted);
    if (!type)
      return rt::LoadBitsOp::create(*this, wanted, read(packed));
    SmallVector<Value> sizes = getDynamicSizes(packed);
    Value source = view(read(packed), type, sizes);
    Value buffer = memref::AllocOp::create(*this, getDenseType(type), sizes);
    memref::CopyOp::create(*this, source, buffer);
    return finish(buffer, type);
  }

private:
  SmallVector<Value> getDynamicSizes(Value tensor) {
    return tensor ? tensor::createDynamicDimValues(*this, getLoc(), tensor)
                  : SmallVector<Value>();
  }

  Value read(Value tensor) {
    return bufferization::ToBufferOp::create(
        *this, getDenseType(cast<RankedTensorType>(tensor.getType())), tensor,
        /*read_only=*/true);
  }

  Value finish(Value buffer, Type type) {
    return bufferization::ToTensorOp::create(*this, type, buffer,
                                             /*restrict=*/true,
                                             /*writable=*/true);
  }

  Value view(Value bytes, RankedTensorType type, ValueRange sizes) {
    if (type.getRank() > 0)
      bytes = memref::CollapseShapeOp::create(
          *this, bytes,
          ReassociationIndices(
              llvm::to_vector(llvm::seq<int64_t>(type.getRank() + 1))));
    return memref::ViewOp::create(*this, getDenseType(type), bytes,
                                  arith::ConstantIndexOp::create(*this, 0),
                                  sizes);
  }
};

} // namespace

/// Packs the operands and unpacks the results that `isPacked` picks.
static void packThrough(Operation *op, bool (*isPacked)(Type)) {
  for (OpOperand &use : op->getOpOperands())
    if (isPacked(use.get().getType()))
      use.set(Packer(getPlaceForOperands(op)).pack(use.get()));
  for (Value result : op->getResults()) {
    Type type = result.getType();
    if (!isPacked(type))
      continue;
    auto uses = llvm::to_vector(llvm::make_pointer_range(result.getUses()));
    result.setType(getPackedType(type));
    Value unpacked = Packer(op->getNextNode()).unpack(result, type);
    for (OpOperand *use : uses)
      use->set(unpacked);
  }
}

static void packCaptures(Operation *task) {
  Region &body = task->getRegion(0);
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(body, body, captured);
  for (Value value : captured)
    if (isTooWide(value.getType()) && !matchPattern(value, m_Constant()))
      replaceAllUsesInRegionWith(
          value,
          Packer(&body.front().front())
              .unpack(Packer(task).pack(value), value.getType()),
          body);
}

/// Whether a value of it means nothing in another process.
static bool mayHoldAddress(Type handle) {
  auto find = [](Type type) {
    return WalkResult(failure(
        isCarriedType(type) &&
        !isa<IntegerType, FloatType, ComplexType, VectorType, TensorType>(
            type)));
  };
  return handle.walk(find).wasInterrupted();
}

static void packContainerTypes(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](Type type) -> std::optional<Type> {
    bool isResource = isa<VarType, QueueType, BarrierType>(type);
    if (!isResource && !isa<TaskType, PromiseType>(type))
      return std::nullopt;
    SmallVector<Type> parts;
    type.walkImmediateSubElements(
        [](Attribute) {},
        [&](Type part) {
          parts.push_back((isResource ? isCarriedType(part) : isTooWide(part))
                              ? getPackedType(part)
                              : part);
        });
    return type.replaceImmediateSubElements({}, parts);
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

namespace {

struct PackValuesPass : dfops::impl::PackValuesPassBase<PackValuesPass> {
  void runOnOperation() override {
    boxHandles(getOperation());
    if (!getOperation()->hasAttr(kOpenAttr))
      return;
    SmallVector<Operation *> ops;
    getOperation().walk<WalkOrder::PreOrder>(
        [&](Operation *op) { ops.push_back(op); });
    for (Operation *op : ops) {
      if (isa<SpawnOp, ParallelOp>(op))
        packCaptures(op);
      else if (isa<FulfillOp, AwaitOp, JoinOp>(op) ||
               (isa<YieldOp>(op) && isa<SpawnOp>(op->getParentOp())))
        packThrough(op, isTooWide);
      else if (isa<ResourceOpInterface>(op) &&
               isa<VarType, QueueType, BarrierType>(
                   op->getOperand(0).getType()))
        packThrough(op, isCarriedType);
      else if (isa<HandleOpInterface>(op) &&
               mayHoldAddress(op->getResult(0).getType()))
        op->setAttr(kCheckpointKeyAttr,
                    StringAttr::get(&getContext(), DFOPS_UNSAVED_KEY));
    }
    packContainerTypes(getOperation());
  }
};

} // namespace
