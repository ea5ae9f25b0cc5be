//===- Variables.cpp - Lowering the ops on variables ----------------------===//
//
// A scalar is accessed inline, by one atomic instruction after a test of its
// `initialized` flag. Anything else is a call.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"

#include "DfOps/Dialect/DfOps/Families/Slices.h"
#include "DfOps/Runtime/Families/Slices.h"
#include "DfOps/Transforms/Optimize/Claims.h"

#include "../Support/GpuKernels.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace mlir::dfops;
using LLVM::AtomicOrdering;

static_assert(int(Combiner::Update) == DFOPS_COMBINE_UPDATE &&
              int(Combiner::Div) == DFOPS_COMBINE_DIV);

/// A sum or a difference.
static Value combine(ImplicitLocOpBuilder &builder, Combiner combiner,
                     Value old, Value operand) {
  ArithBuilder arithmetic(builder, builder.getLoc());
  return combiner == Combiner::Add ? arithmetic.add(old, operand)
                                   : arithmetic.sub(old, operand);
}

static bool holdsScalar(Value variable) {
  Type type = getStoredType(variable.getType());
  return hasRankZero(type) && !isObject(type);
}

namespace {

/// The inline cell of a scalar variable.
class Cell {
public:
  Cell(RuntimeBuilder &builder, Operation *access)
      : builder(builder), variable(access->getOperand(0)), access(access),
        isExclusive(access->hasAttr(kExclusiveAttr)),
        isInKernel(access->hasAttr(kInKernelAttr)),
        needsRuntime(access->hasAttr(kMayBeOnGpuAttr)),
        order(access->hasAttr(kUnorderedAttr) ? AtomicOrdering::monotonic
                                              : AtomicOrdering::seq_cst),
        element(getElementTypeOrSelf(getStoredType(variable.getType()))),
        machineType(isa<FloatType>(element)
                        ? element
                        : builder.getIntegerType(
                              8 * dfopsElementSize(getDType(element)))),
        address(builder.fieldAddress(variable, offsetof(DfOpsVariable, bits))) {
  }

  Value load() {
    if (needsRuntime)
      return callRuntime(DFOPS_RUNTIME(dfopsScalarRead), {});
    require(DFOPS_FAILED_PRECONDITION);
    return fromMachine(loadBits());
  }

  void store(Value value, AtomicOrdering ordering) {
    Value bits = toMachine(value);
    if (needsRuntime)
      return void(
          builder.call(DFOPS_RUNTIME(dfopsScalarAssign), variable, bits));
    if (isInKernel) {
      builder.storeAtomic(bits, address,
                          isExclusive ? AtomicOrdering::monotonic : order);
      return builder.ifRarely(isUninitialized(), [&] {
        builder.storeAtomic(builder.constant(1, 32), getFlagAddress(), order);
      });
    }
    Value unlikely = LLVM::ExpectOp::create(builder, isUninitialized(),
                                            builder.constant(0, 1));
    auto branch = scf::IfOp::create(builder, unlikely, /*withElseRegion=*/true);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(branch.thenYield());
    builder.call(DFOPS_RUNTIME(dfopsVariableInitialize), variable, bits);
    builder.setInsertionPoint(branch.elseYield());
    builder.storeAtomic(bits, address,
                        isExclusive ? AtomicOrdering::monotonic : ordering);
  }

  void update(Combiner combiner, Value value) {
    if (needsRuntime)
      builder.call(DFOPS_RUNTIME(dfopsScalarUpdate),
                   {variable, builder.constant(int64_t(combiner))},
                   toMachine(value));
    else
      fetchAndUpdate(combiner, value);
  }

  Value fetchAdd(Value value) {
    return needsRuntime ? callRuntime(DFOPS_RUNTIME(dfopsScalarFetchAdd),
                                      toMachine(value))
                        : fetchAndUpdate(Combiner::Add, value);
  }

  Value countUpTo(Value limit) {
    if (needsRuntime)
      return callRuntime(DFOPS_RUNTIME(dfopsScalarCountUpTo), toMachine(limit));
    require(DFOPS_NOT_FOUND);
    bool countsByWarp = isInKernel && !isExclusive &&
                        !element.isUnsignedInteger() &&
                        machineType.getIntOrFloatBitWidth() >= 32;
    return countsByWarp ? countByWarp(toMachine(limit))
                        : countBySwaps(toMachine(limit));
  }

private:
  Value callRuntime(const RuntimeFunction &function, ValueRange values) {
    return fromMachine(builder.call(function, variable, values, machineType)
                           .getOutputs()
                           .front());
  }

  Value fetchAndUpdate(Combiner combiner, Value value) {
    using Op = LLVM::AtomicBinOp;
    require(DFOPS_NOT_FOUND);
    if (isExclusive) {
      Value old = loadBits();
      builder.storeAtomic(combine(builder, combiner, old, toMachine(value)),
                          address, AtomicOrdering::monotonic);
      return fromMachine(old);
    }
    Value operand = toMachine(value);
    Op op = combiner == Combiner::Add ? Op::add : Op::sub;
    if (isa<FloatType>(element)) {
      // A GPU's hardware only adds floats.
      if (op == Op::sub)
        operand = arith::NegFOp::create(builder, operand);
      op = Op::fadd;
    }
    return fromMachine(
        LLVM::AtomicRMWOp::create(builder, op, address, operand, order));
  }

  Value countByWarp(Value limit) {
    bool isWide = machineType.isInteger(64);
    Value old =
        builder
            .call(isWide ? DFOPS_RUNTIME(dfopsDeviceCount64)
                         : DFOPS_RUNTIME(dfopsDeviceCount32),
                  {address, limit,
                   builder.constant(access->hasAttr(kSoleCounterAttr)),
                   builder.constant(order != AtomicOrdering::monotonic)})
            .getReturned();
    if (!isWide)
      old = arith::TruncIOp::create(builder, machineType, old);
    builder.ifRarely(
        arith::CmpIOp::create(builder, arith::CmpIPredicate::sge, old, limit),
        [&] {
          builder.call(DFOPS_RUNTIME(dfopsVariableAtLimit), {variable, limit});
        });
    return fromMachine(old);
  }

  Value countBySwaps(Value limit) {
    bool isUnsigned = element.isUnsignedInteger();
    Value first = loadBits();
    auto loop = scf::WhileOp::create(
        builder, machineType, first, nullptr,
        [](OpBuilder &inner, Location loc, ValueRange seen) {
          scf::YieldOp::create(inner, loc, seen);
        });
    builder.setInsertionPointToStart(loop.getBeforeBody());
    Value expected = loop.getBeforeArguments().front();
    auto atLeast =
        isUnsigned ? arith::CmpIPredicate::uge : arith::CmpIPredicate::sge;
    builder.ifRarely(
        arith::CmpIOp::create(builder, atLeast, expected, limit), [&] {
          bool widens = isUnsigned && !machineType.isInteger(64);
          builder.call(
              DFOPS_RUNTIME(dfopsVariableAtLimit),
              {variable, widens ? arith::ExtUIOp::create(
                                      builder, builder.getI64Type(), limit)
                                : limit});
        });
    Value next = arith::AddIOp::create(
        builder, expected,
        builder.constant(1, machineType.getIntOrFloatBitWidth()));
    if (isExclusive)
      builder.storeAtomic(next, address, AtomicOrdering::monotonic);
    auto [seen, swapped] =
        isExclusive ? std::pair(expected, builder.constant(-1, 1))
                    : builder.compareAndSwap(address, expected, next);
    scf::ConditionOp::create(
        builder,
        arith::XOrIOp::create(builder, swapped, builder.constant(-1, 1)), seen);
    builder.setInsertionPointAfter(loop);
    return fromMachine(loop.getResult(0));
  }

  Value loadBits() {
    return builder.loadAtomic(machineType, address,
                              isExclusive ? AtomicOrdering::monotonic : order);
  }

  Value getFlagAddress() {
    return builder.fieldAddress(variable, offsetof(DfOpsVariable, initialized));
  }

  Value isUninitialized() {
    Value flag =
        builder.loadAtomic(builder.getI32Type(), getFlagAddress(), order);
    return arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, flag,
                                 builder.constant(0, 32));
  }

  void require(DfOpsStatus code) {
    builder.ifRarely(isUninitialized(), [&] {
      builder.call(DFOPS_RUNTIME(dfopsVariableRequire),
                   {variable, builder.constant(code)});
    });
  }

  Value toMachine(Value value) {
    value = builder.toPortable(value);
    if (element.isIndex())
      return arith::IndexCastOp::create(builder, machineType, value);
    return element.isInteger(1)
               ? arith::ExtUIOp::create(builder, machineType, value)
               : builder.retype(value, machineType);
  }

  Value fromMachine(Value bits) {
    if (element.isIndex())
      return arith::IndexCastOp::create(builder, element, bits);
    return element.isInteger(1)
               ? arith::TruncIOp::create(builder, element, bits)
               : builder.retype(bits, element);
  }

  RuntimeBuilder &builder;
  Value variable;
  Operation *access;
  bool isExclusive, isInKernel, needsRuntime;
  AtomicOrdering order;
  Type element, machineType;
  Value address;
};

} // namespace

static Value read(RuntimeBuilder &builder, Operation *op) {
  Value variable = op->getOperand(0);
  Type type = getStoredType(variable.getType());
  if (holdsScalar(variable))
    return builder.fromPortable(Cell(builder, op).load(), type);
  return builder.callForValues(DFOPS_RUNTIME(dfopsVariableRead), variable, type)
      .front();
}

/// A sequentially consistent store costs a fence on x86, which an unlock right
/// after it supplies anyway.
static AtomicOrdering getStoreOrdering(AssignOp op) {
  Operation *next = op->getNextNode();
  while (next && isPure(next))
    next = next->getNextNode();
  return isa_and_nonnull<ConsumeMutexLockOp>(next) ? AtomicOrdering::release
                                                   : AtomicOrdering::seq_cst;
}

static void lower(RuntimeBuilder &builder, ReadOp op) {
  replace(op, read(builder, op));
}

static void lower(RuntimeBuilder &builder, AssignOp op) {
  if (holdsScalar(op.getVariable()))
    Cell(builder, op).store(op.getValue(), getStoreOrdering(op));
  else
    builder.call(DFOPS_RUNTIME(dfopsVariableAssign),
                 {op.getVariable(), builder.freeze(op.getValue()),
                  builder.constant(op.getValidateShape())});
  replace(op);
}

/// A linalg op on the variable's own memory, into which the producers of
/// `value` are later fused.
static void updateInPlace(RuntimeBuilder &builder, Value variable,
                          Combiner combiner, Value value) {
  auto type = cast<RankedTensorType>(value.getType());
  SmallVector<Value> dims = getValueOrCreateConstantIndexOp(
      builder, builder.getLoc(),
      tensor::getMixedSizes(builder, builder.getLoc(), value));
  Value stored = builder
                     .call(DFOPS_RUNTIME(dfopsVariableBeginUpdate),
                           {variable, builder.null(builder.getPointerType()),
                            builder.constant(type.getRank())},
                           dims, builder.getObjectType())
                     .getOutputs()
                     .front();
  Value target = rt::ViewOp::create(builder, type, stored, /*writable=*/true);
  auto update = linalg::GenericOp::create(
      builder, type, value, target,
      SmallVector<AffineMap>(2, builder.getMultiDimIdentityMap(type.getRank())),
      SmallVector<utils::IteratorType>(type.getRank(),
                                       utils::IteratorType::parallel),
      [&](OpBuilder &, Location, ValueRange elements) {
        linalg::YieldOp::create(
            builder, combine(builder, combiner, elements[1], elements[0]));
      });
  builder
      .call(DFOPS_RUNTIME(dfopsVariableEndUpdate),
            {variable, update.getResult(0)})
      .setConsumesTensor(true);
}

static void lowerUpdate(RuntimeBuilder &builder, Operation *op,
                        Combiner combiner) {
  Value variable = op->getOperand(0), value = op->getOperand(1);
  Value exact = skipLooseningCasts(value);
  bool isFused = op->hasAttr(kFusedAttr) && isDense(exact.getType()) &&
                 getElementTypeOrSelf(exact).isSignlessIntOrFloat();
  if (holdsScalar(variable))
    Cell(builder, op).update(combiner, value);
  else if (isFused)
    updateInPlace(builder, variable, combiner, exact);
  else
    builder.call(
        DFOPS_RUNTIME(dfopsVariableUpdate),
        {variable, builder.constant(int64_t(combiner)), builder.lend(value)});
  replace(op);
  // One that forgets the rank would otherwise freeze the tensor.
  while (value != exact && value.use_empty()) {
    Operation *cast = value.getDefiningOp();
    value = cast->getOperand(0);
    cast->erase();
  }
}

static void lower(RuntimeBuilder &builder, AssignAddOp op) {
  lowerUpdate(builder, op, Combiner::Add);
}
static void lower(RuntimeBuilder &builder, AssignSubOp op) {
  lowerUpdate(builder, op, Combiner::Sub);
}

static void lower(RuntimeBuilder &builder, FetchAddOp op) {
  replace(op, Cell(builder, op).fetchAdd(op.getValue()));
}

static void lower(RuntimeBuilder &builder, CountUpToOp op) {
  if (holdsScalar(op.getVariable()))
    return replace(op, Cell(builder, op).countUpTo(op.getLimit()));
  replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsVariableCountUpTo),
                                    {op.getVariable(), op.getLimit()},
                                    op.getType()));
}

static void lower(RuntimeBuilder &builder, IsInitializedOp op) {
  replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsVariableIsInitialized),
                                    op.getVariable(), op.getType()));
}

static void lower(RuntimeBuilder &builder, DestroyOp op) {
  builder.call(DFOPS_RUNTIME(dfopsVariableDestroy),
               {op.getVariable(), builder.constant(op.getIgnoreLookupError())});
  replace(op);
}

static void lower(RuntimeBuilder &builder, GatherOp op) {
  rt::CallOp call =
      builder.call(DFOPS_RUNTIME(dfopsVariableGather),
                   {op.getVariable(), builder.lend(op.getIndices())}, {},
                   builder.getObjectType());
  replace(op, builder.fromObject(call.getOutputs().front(), op.getType()));
}

static void lower(RuntimeBuilder &builder, ScatterOp op) {
  builder.call(DFOPS_RUNTIME(dfopsVariableScatter),
               {op.getVariable(), builder.constant(int64_t(op.getCombiner())),
                builder.lend(op.getIndices()), builder.lend(op.getUpdates())});
  replace(op);
}

static void lower(RuntimeBuilder &builder, ScatterNdOp op) {
  builder.call(DFOPS_RUNTIME(dfopsVariableScatterNd),
               {op.getVariable(), builder.constant(int64_t(op.getCombiner())),
                builder.lend(op.getIndices()), builder.lend(op.getUpdates()),
                builder.constant(op.getIgnoreBadIndices())});
  replace(op);
}

static void lower(RuntimeBuilder &builder, AssignSliceOp op) {
  builder.call(DFOPS_RUNTIME(dfopsVariableAssignSlice),
               {op.getVariable(), builder.lend(op.getStarts()),
                builder.lend(op.getStrides()), builder.lend(op.getValue())});
  replace(op);
}

static void lower(RuntimeBuilder &builder, TemporaryVariableOp op) {
  SmallVector<Value> type =
      builder.constants(encodeType(op.getType().getValueType()));
  replace(op, builder
                  .call(DFOPS_RUNTIME(dfopsTemporaryCreate),
                        {builder.text(op.getVarName()),
                         builder.constant(getHomeGpu(op)), type[0], type[1]},
                        ArrayRef(type).drop_front(2), op.getType())
                  .getOutputs());
}

static void lower(RuntimeBuilder &builder, DestroyTemporaryVariableOp op) {
  Value value = read(builder, op);
  rt::MoveOp::create(builder, op.getVariable());
  builder.call(DFOPS_RUNTIME(dfopsTemporaryDrop), op.getVariable());
  replace(op, value);
}

bool dfops::lowerVariableOp(Operation *op) {
  return lowerIfOneOf<ReadOp, AssignOp, AssignAddOp, AssignSubOp, FetchAddOp,
                      CountUpToOp, IsInitializedOp, DestroyOp, GatherOp,
                      ScatterOp, ScatterNdOp, AssignSliceOp,
                      TemporaryVariableOp, DestroyTemporaryVariableOp>(
      op, [](RuntimeBuilder &builder, auto typed) { lower(builder, typed); });
}
