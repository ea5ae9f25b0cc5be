//===- Outline.cpp - Moving a linalg op into a function -------------------===//

#include "Outline.h"

#include "../Support/Foreign.h"
#include "../ToRuntime/ColdCode.h"
#include "Loops.h"
#include "Products.h"

#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::dfops;

SmallVector<linalg::LinalgOp> dfops::getOutermostKernels(Operation *root) {
  SmallVector<linalg::LinalgOp> ops;
  root->walk<WalkOrder::PreOrder>([&](linalg::LinalgOp op) {
    ops.push_back(op);
    return WalkResult::skip();
  });
  return ops;
}

SetVector<Value> dfops::getUsedValues(Operation *op) {
  SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  return used;
}

bool dfops::onlyReads(Block &body) {
  return llvm::all_of(body, [](Operation &inner) {
    if (auto branch = dyn_cast<scf::IfOp>(inner))
      return onlyReads(*branch.thenBlock()) &&
             (!branch.elseBlock() || onlyReads(*branch.elseBlock()));
    return isMemoryEffectFree(&inner) || isa<memref::LoadOp>(inner);
  });
}

bool dfops::isPlainKernel(linalg::LinalgOp op) {
  return onlyReads(*op.getBlock()) &&
         llvm::none_of(getUsedValues(op), [](Value value) {
           return isOwnMemory(value.getType());
         });
}

void dfops::describeKernel(func::FuncOp function, linalg::LinalgOp op) {
  SmallVector<StringRef> attributes;
  // So it is compiled once and on any core, and its stack is free afterwards.
  if (op && !isTiny(op))
    attributes.push_back("noinline");
  if (op && op.getNumLoops() > 0 && isPlainKernel(op) && !Product::match(op)) {
    auto allOutputs = [&](auto holds) {
      return llvm::all_of(
          ArrayRef(op.getIndexingMapsArray()).take_back(op.getNumDpsInits()),
          holds);
    };
    unsigned inner = op.getNumReductionLoops() ? findInnermostLoop(op)
                                               : op.getNumLoops() - 1;
    if (allOutputs([](AffineMap map) { return map.isPermutation(); }))
      attributes.push_back(kIndependentRounds);
    // A loop of one round may vanish, and leave another innermost.
    else if (isa<linalg::GenericOp>(op) &&
             op.getStaticLoopRanges()[inner] != 1 &&
             allOutputs([&](AffineMap map) {
               return map.isProjectedPermutation() &&
                      map.isFunctionOfDim(inner);
             }))
      attributes.push_back(kIndependentInnerRounds);
  }
  function->setAttr("passthrough",
                    Builder(function).getStrArrayAttr(attributes));
}

static bool isMadeInside(Value value) {
  Operation *op = value.getDefiningOp();
  return op && (op->hasTrait<OpTrait::ConstantLike>() ||
                isa<rt::TaskOp, rt::TextOp>(op));
}

OutlinedKernel::OutlinedKernel(ImplicitLocOpBuilder &builder, StringRef name,
                               unsigned numIndices, ArrayRef<Value> used,
                               Buffers buffers) {
  SmallVector<Type> indices(numIndices, builder.getIndexType());
  function =
      func::FuncOp::create(builder, name, builder.getFunctionType(indices, {}));
  function.setPrivate();
  Block *body = function.addEntryBlock();
  builder.setInsertionPointToStart(body);
  builder.setInsertionPoint(func::ReturnOp::create(builder));
  for (Value value : used) {
    if (isMadeInside(value)) {
      builder.clone(*value.getDefiningOp(), inside);
      continue;
    }
    Type type = value.getType();
    bool isViewed = buffers == Buffers::AsObjects && isa<MemRefType>(type);
    Value argument = body->addArgument(
        isViewed ? builder.getType<rt::ObjectType>() : type, builder.getLoc());
    inside.map(captures.emplace_back(value),
               isViewed ? rt::ViewOp::create(builder, type, argument)
                        : argument);
  }
  function.setType(builder.getFunctionType(body->getArgumentTypes(), {}));
}
