//===- Calls.cpp - Function values, and functions without a body ----------===//
//
// A function value is the address of a thunk, so C can call it. A call of one
// compares it with the thunks of its type and calls their functions directly,
// so that errors, cancellation and placement are as for any call.
//
//===----------------------------------------------------------------------===//

#include "Boundary.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_LOWERFOREIGNCALLSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static bool canCrossToC(FunctionType type) {
  return !involvesDfOps(type) && getBufferSignature(type) == type;
}

namespace {

class FunctionValues {
public:
  explicit FunctionValues(ModuleOp module)
      : module(module), symbols(module),
        pointer(LLVM::LLVMPointerType::get(module.getContext())) {}

  void lower() {
    SmallVector<Operation *> constants, calls;
    module.walk([&](Operation *op) {
      if (isa<func::ConstantOp>(op))
        constants.push_back(op);
      else if (isa<func::CallIndirectOp>(op))
        calls.push_back(op);
    });
    makeFunctionTypesPointers();
    for (Operation *op : constants) {
      ImplicitLocOpBuilder builder(op->getLoc(), op);
      op->getResult(0).replaceAllUsesWith(getAddress(
          builder,
          symbols.lookup<func::FuncOp>(cast<func::ConstantOp>(op).getValue())));
      op->erase();
    }
    for (Operation *op : calls) {
      ImplicitLocOpBuilder builder(op->getLoc(), op);
      op->replaceAllUsesWith(
          func::CallOp::create(builder, getDispatcher(op), op->getOperands()));
      op->erase();
    }
  }

private:
  void makeFunctionTypesPointers() {
    AttrTypeReplacer replacer;
    replacer.addReplacement([&](FunctionType) { return pointer; });
    replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/false,
                                          /*replaceLocs=*/false,
                                          /*replaceTypes=*/true);
    auto replaceAll = [&](ArrayRef<Type> types) {
      return llvm::map_to_vector(
          types, [&](Type type) { return replacer.replace(type); });
    };
    for (auto function : module.getOps<func::FuncOp>())
      function.setType(FunctionType::get(
          module.getContext(), replaceAll(function.getArgumentTypes()),
          replaceAll(function.getResultTypes())));
  }

  func::FuncOp createFunction(Location loc, StringRef name, FunctionType type) {
    auto function = func::FuncOp::create(loc, name, type);
    function.setPrivate();
    symbols.insert(function);
    function.addEntryBlock();
    return function;
  }

  /// The function whose address stands for this one.
  func::FuncOp createStandIn(func::FuncOp function) {
    if (canCrossToC(function.getFunctionType()))
      return function.isExternal() ? function : createThunk(function, symbols);
    func::FuncOp empty =
        createFunction(function.getLoc(), (function.getName() + ".id").str(),
                       FunctionType::get(module.getContext(), {}, {}));
    auto builder = OpBuilder::atBlockEnd(&empty.front());
    func::ReturnOp::create(builder, function.getLoc());
    empty->setAttr(kThunkAttr, builder.getUnitAttr());
    return empty;
  }

  Value getAddress(ImplicitLocOpBuilder &builder, func::FuncOp function) {
    func::FuncOp &standIn = standIns[function];
    if (!standIn && (standIn = createStandIn(function)) != function)
      targets[function.getFunctionType()].push_back(function);
    Value value = func::ConstantOp::create(builder, standIn.getFunctionType(),
                                           standIn.getName());
    return adapt(builder, value, pointer).front();
  }

  func::FuncOp getDispatcher(Operation *call) {
    ImplicitLocOpBuilder builder(call->getLoc(), module.getContext());
    FunctionType type = builder.getFunctionType(
        call->getOperands().drop_front().getTypes(), call->getResultTypes());
    func::FuncOp &dispatcher = dispatchers[type];
    if (dispatcher)
      return dispatcher;
    dispatcher = createFunction(
        call->getLoc(), "dispatch",
        builder.getFunctionType(call->getOperandTypes(), type.getResults()));
    Value callee = dispatcher.getArgument(0);
    ValueRange arguments = dispatcher.getArguments().drop_front();
    builder.setInsertionPointToEnd(&dispatcher.front());
    for (func::FuncOp target : targets.lookup(type)) {
      Block *match = dispatcher.addBlock(), *rest = dispatcher.addBlock();
      cf::CondBranchOp::create(
          builder,
          LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::eq, callee,
                               getAddress(builder, target)),
          match, rest);
      builder.setInsertionPointToEnd(match);
      func::ReturnOp::create(
          builder,
          func::CallOp::create(builder, target, arguments).getResults());
      builder.setInsertionPointToEnd(rest);
    }
    Operation *other =
        canCrossToC(type)
            ? func::CallIndirectOp::create(
                  builder, adapt(builder, callee, type).front(), arguments)
                  .getOperation()
            : RaiseOp::create(builder, type.getResults(),
                              ErrorCode::InvalidArgument,
                              "the callee is no function of this program");
    func::ReturnOp::create(builder, other->getResults());
    return dispatcher;
  }

  ModuleOp module;
  SymbolTable symbols;
  Type pointer;
  DenseMap<Operation *, func::FuncOp> standIns;
  DenseMap<Type, SmallVector<func::FuncOp>> targets;
  DenseMap<Type, func::FuncOp> dispatchers;
};

void passTensorsAsBuffers(ModuleOp module) {
  SymbolTable symbols(module);
  module.walk([&](func::CallOp call) {
    FunctionType type = getBufferSignature(call.getCalleeType());
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (!callee.isExternal() || type == call.getCalleeType())
      return;
    callee.setType(type);
    ImplicitLocOpBuilder builder(call.getLoc(), call);
    auto buffered = func::CallOp::create(
        builder, callee, adapt(builder, call.getOperands(), type.getInputs()));
    call.replaceAllUsesWith(
        adapt(builder, buffered.getResults(), call.getResultTypes()));
    call.erase();
  });
}

struct LowerForeignCallsPass
    : dfops::impl::LowerForeignCallsPassBase<LowerForeignCallsPass> {
  void runOnOperation() override {
    if (!getOperation()->hasAttr(kOpenAttr))
      return markAllAnalysesPreserved();
    FunctionValues(getOperation()).lower();
    passTensorsAsBuffers(getOperation());
  }
};

} // namespace
