//===- MLProgram.cpp - From ml_program globals to variables ---------------===//

#include "../Support/PassDetail.h"

#include "DfOps/Dialect/DfOps/DfOpsOps.h"
#include "DfOps/Dialect/DfOps/Families/Cluster.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_CONVERTMLPROGRAMPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;
namespace ml = mlir::ml_program;

static void convertFunction(ml::FuncOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto function = func::FuncOp::create(
      builder, op.getName(), op.getFunctionType(), op.getSymVisibilityAttr(),
      op.getArgAttrsAttr(), op.getResAttrsAttr());
  function.getBody().takeBody(op.getBody());
  op.erase();
  function.walk([&](ml::ReturnOp end) {
    builder.setInsertionPoint(end);
    func::ReturnOp::create(builder, end.getLoc(), end.getOperands());
    end.erase();
  });
}

/// Null if the global is external.
static TypedAttr getInitialValue(ml::GlobalOp global) {
  Attribute value = global.getValueAttr();
  return isa_and_nonnull<IntegerAttr, FloatAttr, ElementsAttr>(value)
             ? cast<TypedAttr>(value)
             : nullptr;
}

static bool isVariable(ml::GlobalOp global) {
  return global.getIsMutable() || !getInitialValue(global);
}

static LogicalResult checkGlobal(ml::GlobalOp global) {
  if (!isValueType(global.getType()))
    return global.emitOpError("has type ")
           << global.getType() << ", which a variable cannot hold";
  TypedAttr value = getInitialValue(global);
  if (value ? value.getType() == global.getType() ||
                  (isa<TensorType>(value.getType()) &&
                   tensor::CastOp::areCastCompatible(value.getType(),
                                                     global.getType()))
            : !global.getValueAttr() ||
                  isa<ml::ExternAttr>(global.getValueAttr()))
    return success();
  return global.emitOpError("has an initial value that is not of type ")
         << global.getType();
}

static Value materialize(ImplicitLocOpBuilder &builder, ml::GlobalOp global) {
  Value value = arith::ConstantOp::create(builder, getInitialValue(global));
  return value.getType() == global.getType()
             ? value
             : tensor::CastOp::create(builder, global.getType(), value);
}

namespace {
class Converter {
public:
  explicit Converter(ModuleOp module) : module(module), symbols(module) {}

  void run() {
    SmallVector<Operation *> accesses;
    module.walk([&](Operation *op) {
      if (isa<ml::GlobalLoadOp, ml::GlobalLoadConstOp, ml::GlobalStoreOp>(op))
        accesses.push_back(op);
    });
    findAtomicFunctions(accesses);
    createInitializer();
    for (Operation *access : accesses)
      convertAccess(access);
    DenseMap<StringAttr, StringAttr> bodies;
    for (Operation *function : atomic) {
      StringAttr name = SymbolTable::getSymbolName(function);
      bodies[name] = wrap(cast<func::FuncOp>(function));
    }
    // The mutex is not re-entrant.
    for (Operation *function : atomic)
      function->walk([&](func::CallOp call) {
        if (StringAttr body = bodies.lookup(call.getCalleeAttr().getAttr()))
          call.setCallee(body);
      });
    for (auto global :
         llvm::make_early_inc_range(module.getOps<ml::GlobalOp>()))
      global.erase();
  }

private:
  ml::GlobalOp getGlobal(Operation *access) {
    return symbols.lookup<ml::GlobalOp>(
        access->getAttrOfType<SymbolRefAttr>("global").getLeafReference());
  }

  void findAtomicFunctions(ArrayRef<Operation *> accesses) {
    DenseMap<Operation *, SmallVector<Operation *>> callers;
    SetVector<Operation *> mayWait;
    for (auto function : module.getOps<func::FuncOp>())
      function.walk([&](Operation *op) {
        if (auto call = dyn_cast<func::CallOp>(op))
          callers[symbols.lookup(call.getCallee())].push_back(function);
        else if (isa<WaitOpInterface, SleepOp, AllReduceOp, SpawnOp,
                     ParallelOp>(op))
          mayWait.insert(function);
      });
    for (Operation *access : accesses)
      if (isVariable(getGlobal(access)))
        atomic.insert(access->getParentOfType<func::FuncOp>());
    for (SetVector<Operation *> *functions : {&mayWait, &atomic})
      for (size_t i = 0; i < functions->size(); ++i)
        functions->insert_range(callers.lookup((*functions)[i]));
    atomic.set_subtract(mayWait);
  }

  static Value getMutex(ImplicitLocOpBuilder &builder) {
    return MutexOp::create(builder, "ml_program.lock", nullptr, nullptr,
                           nullptr);
  }

  static Value getVariable(ImplicitLocOpBuilder &builder, StringRef name,
                           Type type) {
    Value guard = getMutex(builder);
    return VarHandleOp::create(builder,
                               VarType::get(builder.getContext(), type), name,
                               nullptr, nullptr, nullptr, guard, nullptr);
  }

  /// Builds `body` for when the variable has no value.
  static void ifUnassigned(ImplicitLocOpBuilder &builder, Value variable,
                           function_ref<void()> body) {
    auto branch =
        scf::IfOp::create(builder, IsInitializedOp::create(builder, variable),
                          /*withElseRegion=*/true);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(branch.elseYield());
    body();
  }

  /// It keeps what the host has already assigned.
  void createInitializer() {
    ImplicitLocOpBuilder builder(
        (*module.getOps<ml::GlobalOp>().begin()).getLoc(), module.getContext());
    initializer = func::FuncOp::create(builder, "ml_program.initialize",
                                       builder.getFunctionType({}, {}));
    initializer.setPrivate();
    symbols.insert(initializer);
    builder.setInsertionPointToStart(initializer.addEntryBlock());
    Value ready = getVariable(builder, "ml_program.ready", builder.getI1Type());
    ifUnassigned(builder, ready, [&] {
      for (auto global : module.getOps<ml::GlobalOp>()) {
        if (!isVariable(global))
          continue;
        builder.setLoc(global.getLoc());
        Value variable =
            getVariable(builder, global.getSymName(), global.getType());
        if (getInitialValue(global))
          ifUnassigned(builder, variable, [&] {
            AssignOp::create(builder, variable, materialize(builder, global));
          });
      }
      AssignOp::create(builder, ready,
                       arith::ConstantIntOp::create(builder, 1, 1));
    });
    func::ReturnOp::create(builder);
  }

  ValueRange buildLocked(ImplicitLocOpBuilder &builder, TypeRange results,
                         function_ref<ValueRange()> body) {
    auto section = CriticalSectionOp::create(
        builder, results, getMutex(builder), nullptr, nullptr);
    OpBuilder::InsertionGuard guard(builder);
    builder.createBlock(&section.getBody());
    func::CallOp::create(builder, initializer);
    dfops::YieldOp::create(builder, body());
    return section.getResults();
  }

  void convertAccess(Operation *op) {
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    ml::GlobalOp global = getGlobal(op);
    auto access = [&]() -> ValueRange {
      Value variable =
          getVariable(builder, global.getSymName(), global.getType());
      return isa<ml::GlobalStoreOp>(op)
                 ? AssignOp::create(builder, variable, op->getOperand(0))
                       ->getResults()
                 : ReadOp::create(builder, variable)->getResults();
    };
    if (!isVariable(global))
      op->getResult(0).replaceAllUsesWith(materialize(builder, global));
    else if (atomic.contains(op->getParentOfType<func::FuncOp>()))
      op->replaceAllUsesWith(access());
    else
      op->replaceAllUsesWith(
          buildLocked(builder, op->getResultTypes(), access));
    op->erase();
  }

  /// Gives the function's name to one that calls it under the mutex. Returns
  /// its new name.
  StringAttr wrap(func::FuncOp function) {
    ImplicitLocOpBuilder builder(function.getLoc(), module.getContext());
    func::FuncOp wrapper = function.cloneWithoutRegions();
    symbols.remove(function);
    function.setName((function.getName() + ".locked").str());
    function.setPrivate();
    symbols.insert(wrapper, function->getIterator());
    StringAttr name = symbols.insert(function);
    builder.setInsertionPointToStart(wrapper.addEntryBlock());
    func::ReturnOp::create(
        builder, buildLocked(builder, wrapper.getResultTypes(), [&] {
          return func::CallOp::create(builder, function, wrapper.getArguments())
              .getResults();
        }));
    return name;
  }

  ModuleOp module;
  SymbolTable symbols;
  /// The functions that run under the mutex as a whole.
  SetVector<Operation *> atomic;
  func::FuncOp initializer;
};

struct ConvertMLProgramPass
    : dfops::impl::ConvertMLProgramPassBase<ConvertMLProgramPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!getContext().getLoadedDialect<ml::MLProgramDialect>())
      return markAllAnalysesPreserved();
    for (auto function : llvm::to_vector(module.getOps<ml::FuncOp>()))
      convertFunction(function);
    auto check = [&](Operation *op) -> WalkResult {
      if (!isa_and_nonnull<ml::MLProgramDialect>(op->getDialect()))
        return WalkResult::advance();
      if (auto global = dyn_cast<ml::GlobalOp>(op);
          global && op->getParentOp() == module)
        return checkGlobal(global);
      auto function = op->getParentOfType<func::FuncOp>();
      if (isa<ml::GlobalLoadOp, ml::GlobalLoadConstOp, ml::GlobalStoreOp>(op) &&
          function && function->getParentOp() == module)
        return WalkResult::advance();
      return op->emitOpError(
          "cannot be converted; only a module's own globals, and loads and "
          "stores in its functions, can");
    };
    if (module.walk<WalkOrder::PreOrder>(check).wasInterrupted())
      return signalPassFailure();
    if (!module.getOps<ml::GlobalOp>().empty())
      Converter(module).run();
  }
};
} // namespace
