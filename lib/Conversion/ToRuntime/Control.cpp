//===- Control.cpp - Lowering joins, promises and raises ------------------===//

#include "Lowering.h"

using namespace mlir;
using namespace mlir::dfops;

std::string dfops::getOwnership(TypeRange types) {
  std::string ownership;
  for (Type type : types)
    ownership +=
        char(TypeSwitch<Type, DfOpsOwnership>(type)
                 .Case([](TaskType) { return DFOPS_OWNS_TASK; })
                 .Case([](TempType) { return DFOPS_OWNS_TEMPORARY; })
                 .Case([](LinearTypeInterface linear) {
                   return linear.isLock() ? DFOPS_OWNS_LOCK : DFOPS_OWNS_OBJECT;
                 })
                 .Default(isObject(getPortableType(type)) || isHandleType(type)
                              ? DFOPS_OWNS_REFERENCE
                              : DFOPS_OWNS_NOTHING));
  return ownership;
}

void dfops::replaceUnreachable(RuntimeBuilder &builder, Operation *op) {
  replace(
      op, llvm::map_to_vector(op->getResultTypes(), [&](Type type) -> Value {
        if (isDense(type))
          return builder.fromObject(builder.null(builder.getObjectType()),
                                    type);
        if (!type.isIntOrIndexOrFloat())
          return builder.placeholder(type);
        // Not poison, on which upstream's folder of `from_elements` crashes.
        Type signless =
            isa<IntegerType>(type)
                ? builder.getIntegerType(type.getIntOrFloatBitWidth())
                : type;
        return builder.retype(
            arith::ConstantOp::create(builder, builder.getZeroAttr(signless)),
            type);
      }));
}

static void lower(RuntimeBuilder &builder, RaiseOp op) {
  static_assert(int(ErrorCode::Cancelled) == DFOPS_CANCELLED &&
                int(ErrorCode::Unauthenticated) == DFOPS_UNAUTHENTICATED);
  builder.raise(DfOpsStatus(op.getCode()), op.getMessage());
  replaceUnreachable(builder, op);
}

static void lower(RuntimeBuilder &builder, cf::AssertOp op) {
  builder.ifRarely(
      arith::XOrIOp::create(builder, op.getArg(), builder.constant(-1, 1)),
      [&] { builder.raise(DFOPS_INVALID_ARGUMENT, op.getMsg()); });
  replace(op);
}

static void lower(RuntimeBuilder &builder, JoinOp op) {
  Value deadline = builder.deadline(op);
  rt::MoveOp::create(builder, op.getTask());
  replace(op,
          builder.callForValues(DFOPS_RUNTIME(dfopsJoin),
                                {op.getTask(), deadline}, op.getResultTypes()));
}

static void lower(RuntimeBuilder &builder, SleepOp op) {
  builder.call(DFOPS_RUNTIME(dfopsSleep),
               builder.deadline(op.getMilliseconds()));
  replace(op);
}

static void lower(RuntimeBuilder &builder, DetachOp op) {
  rt::MoveOp::create(builder, op.getTask());
  builder.call(DFOPS_RUNTIME(dfopsDetach), op.getTask());
  replace(op);
}

static void lower(RuntimeBuilder &builder, PromiseAllOp op) {
  replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsPromiseAll),
                                    op.getSize(), op.getType()));
}

static void lower(RuntimeBuilder &builder, PromiseAddOp op) {
  replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsPromiseAdd),
                                    op->getOperands(), op.getType()));
}

static void lower(RuntimeBuilder &builder, PromiseOp op) {
  Value contents = builder.text(getOwnership(op.getType().getResultTypes()));
  replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsPromiseCreate), contents,
                                    op.getType()));
}

static void lower(RuntimeBuilder &builder, FulfillOp op) {
  builder.call(DFOPS_RUNTIME(dfopsPromiseFulfill), op.getPromise(),
               builder.toPortable(op.getValues()));
  replace(op);
}

static void lower(RuntimeBuilder &builder, AwaitOp op) {
  replace(op, builder.callForValues(DFOPS_RUNTIME(dfopsPromiseAwait),
                                    {op.getPromise(), builder.deadline(op)},
                                    op.getResultTypes()));
}

bool dfops::lowerControlOp(Operation *op) {
  return lowerIfOneOf<RaiseOp, cf::AssertOp, JoinOp, SleepOp, DetachOp,
                      PromiseOp, PromiseAllOp, PromiseAddOp, FulfillOp,
                      AwaitOp>(
      op, [](RuntimeBuilder &builder, auto typed) { lower(builder, typed); });
}
