//===- Hosts.cpp - Lowering trips and `all_reduce` ------------------------===//

#include "../Support/ModuleInfo.h"
#include "Lowering.h"

#include "DfOps/Dialect/DfOps/Families/Cluster.h"
#include "DfOps/Runtime/Families/Cluster.h"
#include "DfOps/Transforms/Placement/Travel.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::dfops;

static_assert(kOwnHost == DFOPS_OWN_HOST &&
              kHostOfHandle == DFOPS_HOST_OF_HANDLE &&
              kOwnJob == DFOPS_OWN_JOB && kUnnamedTask == DFOPS_UNNAMED_TASK);

static std::string getCargo(TypeRange types) {
  std::string cargo;
  for (Type type : types)
    cargo += isHandleType(type) ? DFOPS_CARGO_HANDLE
             : isObject(type) || (isDense(type) && !hasRankZero(type))
                 ? DFOPS_CARGO_TENSOR
                 : DFOPS_CARGO_NUMBER;
  return cargo;
}

static void takePortableArguments(func::FuncOp function) {
  RuntimeBuilder builder(&function.front().front());
  for (BlockArgument argument : function.getArguments()) {
    Type type = argument.getType();
    if (!isDense(type))
      continue;
    argument.setType(getPortableType(type));
    Value tensor = builder.fromPortable(argument, type);
    argument.replaceAllUsesExcept(tensor, tensor.getDefiningOp());
  }
  function.setType(builder.getFunctionType(function.front().getArgumentTypes(),
                                           function.getResultTypes()));
}

/// Freezing copies a tensor that is used again, so loops do it once.
static RuntimeBuilder getFreezer(Operation *user, Value value) {
  while (
      isa<scf::ForOp, scf::WhileOp>(user->getParentOp()) &&
      !user->getParentOp()->isAncestor(value.getParentRegion()->getParentOp()))
    user = user->getParentOp();
  return RuntimeBuilder(user);
}

void dfops::lowerTrips(ModuleOp module, bool observe) {
  if (!module->hasAttr(kJobsAttr))
    return;
  SymbolTable symbols(module);
  SmallVector<Attribute> trips;
  llvm::StringMap<int64_t> numbers;
  module.walk([&](func::CallOp call) {
    RuntimeBuilder builder(call);
    if (call->hasAttr(kStaysAttr)) {
      builder.call(DFOPS_RUNTIME(dfopsRequireThisHost), call.getOperand(0));
      return replace(call);
    }
    auto destination = call->getAttrOfType<IntegerAttr>(kDestinationAttr);
    if (!destination)
      return;
    auto [number, isNew] = numbers.try_emplace(call.getCallee(), trips.size());
    if (isNew) {
      takePortableArguments(symbols.lookup<func::FuncOp>(call.getCallee()));
      trips.push_back(builder.getArrayAttr(
          {call.getCalleeAttr(),
           builder.getStringAttr(getCargo(call.getOperandTypes())),
           builder.getStringAttr(getCargo(call.getResultTypes())),
           builder.getI64IntegerAttr(call->hasAttr(kBriefAttr) && !observe)}));
    }
    rt::CallOp trip = builder.call(
        DFOPS_RUNTIME(dfopsTravel),
        builder.constants({number->second, destination.getInt()}),
        llvm::map_to_vector(call.getOperands(),
                            [&](Value value) {
                              return getFreezer(call, value).toPortable(value);
                            }),
        llvm::map_to_vector(call.getResultTypes(), getPortableType));
    replace(call,
            builder.fromPortable(trip.getOutputs(), call.getResultTypes()));
  });
  module->setAttr(kTripsAttr, ArrayAttr::get(module.getContext(), trips));
}

static void lower(RuntimeBuilder &builder, AllReduceOp op) {
  rt::CallOp call =
      builder.call(DFOPS_RUNTIME(dfopsAllReduce),
                   {builder.constant(int64_t(op.getCombiner())),
                    builder.constant(getDType(op.getType())),
                    getFreezer(op, op.getValue()).freeze(op.getValue())},
                   {}, builder.getObjectType());
  Value all = call.getOutputs().front();
  if (isa<TensorType>(op.getType()))
    return replace(op, builder.fromObject(all, op.getType()));
  replace(op, builder.toPortable(
                  builder.fromObject(all, asTensorType(op.getType()))));
}

bool dfops::lowerClusterOp(Operation *op) {
  return lowerIfOneOf<AllReduceOp>(
      op, [](RuntimeBuilder &builder, auto typed) { lower(builder, typed); });
}
