//===- ConvertAsync.cpp - Upstream's async, as tasks and promises ---------===//

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CONVERTASYNCPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static bool isAsync(Dialect *dialect) {
  return isa_and_nonnull<async::AsyncDialect>(dialect);
}

bool dfops::usesAsync(Operation *root) {
  if (!root->getContext()->getLoadedDialect<async::AsyncDialect>())
    return false;
  auto find = [](Operation *op) {
    return WalkResult(failure(isAsync(op->getDialect())));
  };
  return root->walk(find).wasInterrupted();
}

namespace {

/// Runs after the types are converted, so it does not use the ops' typed
/// accessors.
class Converter : ImplicitLocOpBuilder {
public:
  Converter(Operation *op, SymbolTable &symbols)
      : ImplicitLocOpBuilder(op->getLoc(), op), op(op), symbols(symbols) {}

  LogicalResult run() {
    FailureOr<SmallVector<Value>> results = convert();
    if (failed(results))
      return op->emitOpError("cannot become a DfOps task; convert the program "
                             "before '--async-to-async-runtime'");
    if (!op->use_empty())
      op->replaceAllUsesWith(*results);
    op->erase();
    return success();
  }

private:
  FailureOr<SmallVector<Value>> convert() {
    using namespace async;
    using Values = SmallVector<Value>;
    Value first = op->getNumOperands() ? op->getOperand(0) : nullptr;
    if (isa<ExecuteOp>(op))
      return startTask(op->getRegion(0), op->getOperands(),
                       op->getResultTypes());
    if (auto function = dyn_cast<async::FuncOp>(op))
      convertFunction(function);
    else if (auto call = dyn_cast<async::CallOp>(op))
      return Values(func::CallOp::create(*this, call.getCalleeAttr(),
                                         op->getResultTypes(),
                                         op->getOperands())
                        .getResults());
    else if (isa<async::AwaitOp, AwaitAllOp, RuntimeAwaitOp, RuntimeLoadOp>(op))
      return Values(await(first));
    else if (isa<CreateGroupOp, RuntimeCreateGroupOp>(op))
      return Values{PromiseAllOp::create(*this, op->getResultTypes(), first)};
    else if (isa<AddToGroupOp, RuntimeAddToGroupOp>(op))
      return Values{PromiseAddOp::create(*this, getIndexType(),
                                         op->getOperand(1), first)};
    else if (isa<RuntimeCreateOp>(op))
      return Values{PromiseOp::create(*this, op->getResult(0).getType())};
    else if (isa<RuntimeStoreOp>(op))
      FulfillOp::create(*this, op->getOperand(1), first);
    else if (isa<RuntimeSetAvailableOp>(op) && countValues(first) == 0)
      FulfillOp::create(*this, first, ValueRange());
    else if (isa<RuntimeIsErrorOp>(op))
      return Values{arith::ConstantIntOp::create(*this, 0, 1)};
    else if (isa<RuntimeNumWorkerThreadsOp>(op))
      return Values{countCores()};
    else if (!isa<RuntimeSetAvailableOp, RuntimeAddRefOp, RuntimeDropRefOp>(op))
      return failure();
    return Values();
  }

  static size_t countValues(Value promise) {
    return cast<PromiseType>(promise.getType()).getResultTypes().size();
  }

  ValueRange await(Value promise) {
    return dfops::AwaitOp::create(*this, promise, Value(), IntegerAttr())
        .getResults();
  }

  /// The body's arguments are the values of those `inputs` that have one. What
  /// it yields goes to those of the returned promises that take a value.
  SmallVector<Value> startTask(Region &body, ValueRange inputs,
                               TypeRange types) {
    auto promises = llvm::map_to_vector(types, [&](Type type) -> Value {
      return PromiseOp::create(*this, type);
    });
    auto spawn = SpawnOp::create(*this, getType<TaskType>(ArrayRef<Type>()));
    DetachOp::create(*this, spawn.getTask());

    InsertionGuard guard(*this);
    Region &task = spawn.getBody();
    task.takeBody(body);
    setInsertionPointToStart(&task.front());
    SmallVector<Value> awaited;
    for (Value input : inputs)
      llvm::append_range(awaited, await(input));
    for (auto [argument, value] : llvm::zip_equal(task.getArguments(), awaited))
      argument.replaceAllUsesWith(value);
    task.front().eraseArguments(0, awaited.size());
    for (Block &block : task) {
      Operation *end = &block.back();
      if (!isa<async::YieldOp, async::ReturnOp>(end))
        continue;
      setInsertionPoint(end);
      ValueRange left = end->getOperands();
      // The token comes first among the results, and is fulfilled last.
      for (Value promise : llvm::reverse(promises)) {
        FulfillOp::create(*this, promise, left.take_back(countValues(promise)));
        left = left.drop_back(countValues(promise));
      }
      dfops::YieldOp::create(*this);
      end->erase();
    }
    return promises;
  }

  void convertFunction(async::FuncOp old) {
    symbols.remove(old);
    auto function =
        func::FuncOp::create(*this, old.getName(), old.getFunctionType());
    function.setVisibility(old.getVisibility());
    symbols.insert(function);
    if (old.isExternal())
      return;
    setInsertionPointToStart(function.addEntryBlock());
    for (auto [from, to] :
         llvm::zip_equal(old.getArguments(), function.getArguments()))
      from.replaceAllUsesWith(to);
    old.front().eraseArguments(0, function.getNumArguments());
    func::ReturnOp::create(
        *this, startTask(old.getBody(), {}, function.getResultTypes()));
  }

  Value countCores() {
    constexpr StringLiteral kName = "get_nprocs";
    if (!symbols.lookup(kName)) {
      auto declaration = func::FuncOp::create(
          getLoc(), kName, getFunctionType({}, getI32Type()));
      declaration.setPrivate();
      symbols.insert(declaration);
    }
    return arith::IndexCastOp::create(
        *this, getIndexType(),
        func::CallOp::create(*this, kName, getI32Type()).getResult(0));
  }

  Operation *op;
  SymbolTable &symbols;
};

struct ConvertAsyncPass : dfops::impl::ConvertAsyncPassBase<ConvertAsyncPass> {
  void runOnOperation() override {
    if (!usesAsync(getOperation()))
      return markAllAnalysesPreserved();
    SmallVector<Operation *> ops;
    getOperation().walk([&](Operation *op) {
      if (isAsync(op->getDialect()) && !op->hasTrait<OpTrait::IsTerminator>())
        ops.push_back(op);
    });
    if (failed(convertTypes(ops)))
      return signalPassFailure();
    SymbolTable symbols(getOperation());
    for (Operation *op : ops)
      if (failed(Converter(op, symbols).run()))
        return signalPassFailure();
  }

  LogicalResult convertTypes(ArrayRef<Operation *> ops) {
    AttrTypeReplacer replacer;
    Location place = getOperation().getLoc();
    bool isRefused = false;
    replacer.addReplacement([&](Type type) -> std::optional<Type> {
      if (isa<async::TokenType, async::GroupType>(type))
        return PromiseType::get(&getContext(), ArrayRef<Type>());
      auto value = dyn_cast<async::ValueType>(type);
      if (!value)
        return std::nullopt;
      Type contents = replacer.replace(value.getValueType());
      Type promise = PromiseType::getChecked([&] { return emitError(place); },
                                             &getContext(), ArrayRef(contents));
      isRefused |= !promise;
      return promise ? promise : type;
    });
    // First these, so that a refusal has a place.
    for (Operation *op : ops) {
      place = op->getLoc();
      for (Type type : op->getResultTypes())
        (void)replacer.replace(type);
    }
    replacer.recursivelyReplaceElementsIn(getOperation(), /*replaceAttrs=*/true,
                                          /*replaceLocs=*/false,
                                          /*replaceTypes=*/true);
    return failure(isRefused);
  }
};

} // namespace
