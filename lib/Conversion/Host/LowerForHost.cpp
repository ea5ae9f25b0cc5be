//===- LowerForHost.cpp - Lowering DfOps, and nothing else ----------------===//
//
// The functions that use DfOps, the *guests*, go through the whole lowering in
// a module of their own. Meanwhile each run of other ops in them is a call of a
// function without a body, a *piece*, and afterwards it is put back.
//
//===----------------------------------------------------------------------===//

#include "../Foreign/Boundary.h"

#include "DfOps/Transforms/Calls/OutlineOps.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_LOWERFORHOSTPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static bool usesDfOps(Operation *op) {
  auto function = dyn_cast<func::FuncOp>(op);
  return isa_and_nonnull<DfOpsDialect>(op->getDialect()) ||
         isDownstreamOp(op) ||
         (function && involvesDfOps(function.getFunctionType())) ||
         llvm::any_of(op->getOperandTypes(), involvesDfOps) ||
         llvm::any_of(op->getResultTypes(), involvesDfOps);
}

using Functions = SetVector<Operation *>;

/// Those that use DfOps, and those through which one of them calls another,
/// since an error must pass through these.
static Functions findGuests(ModuleOp module) {
  SymbolTable symbols(module);
  Functions users;
  DenseMap<Operation *, SmallVector<Operation *>> callees, callers;
  for (Operation &function : module.getOps()) {
    function.walk([&](Operation *op) {
      if (usesDfOps(op))
        users.insert(&function);
      auto call = dyn_cast<CallOpInterface>(op);
      auto name =
          call ? dyn_cast<SymbolRefAttr>(call.getCallableForCallee()) : nullptr;
      if (Operation *callee =
              name ? symbols.lookup(name.getRootReference()) : nullptr) {
        callees[&function].push_back(callee);
        callers[callee].push_back(&function);
      }
    });
  }
  Functions below = users, above = users;
  for (size_t i = 0; i < below.size(); ++i)
    below.insert_range(callees[below[i]]);
  for (size_t i = 0; i < above.size(); ++i)
    above.insert_range(callers[above[i]]);
  below.remove_if([&](Operation *op) { return !above.contains(op); });
  return below;
}

static bool isScalarConstant(Value value) {
  return value.getDefiningOp<arith::ConstantOp>() &&
         !isa<ShapedType>(value.getType());
}

namespace {

class GuestModule {
public:
  explicit GuestModule(ModuleOp host)
      : host(host), hostSymbols(host), module(ModuleOp::create(host.getLoc())),
        symbols(*module) {
    host.push_back(*module);
  }

  ModuleOp get() { return *module; }

  LogicalResult take(const Functions &guests) {
    SmallVector<func::FuncOp> functions;
    for (Operation *guest : guests) {
      if (!functions.emplace_back(dyn_cast<func::FuncOp>(guest)))
        return guest->emitOpError(
            "cannot use DfOps, or stand between two functions that do; only a "
            "'func.func' of this module can");
      takeFunction(functions.back());
    }
    for (func::FuncOp function : functions)
      cutOutHostOps(function);
    return success(llvm::all_of(functions, [&](func::FuncOp function) {
      return succeeded(declareUsedSymbols(function));
    }));
  }

  LogicalResult giveBack() {
    SymbolTable lowered(*module);
    for (auto [wrapper, name] : wrappers) {
      auto thunk = lowered.lookup<func::FuncOp>(name);
      thunk.setPrivate();
      forwardCall(wrapper, thunk);
    }
    module->walk([&](func::CallOp call) {
      if (auto piece = pieces.find(call.getCallee()); piece != pieces.end())
        putBack(*piece->second, call);
    });
    for (Operation &op : llvm::make_early_inc_range(module->getOps())) {
      auto symbol = cast<SymbolOpInterface>(op);
      Operation *namesake = hostSymbols.lookup(symbol.getName());
      if (namesake && !symbol.isDeclaration())
        return namesake->emitOpError("has a name that DfOps needs");
      if (!namesake && !pieces.contains(symbol.getName()))
        op.moveBefore(*module);
    }
    return success();
  }

private:
  /// Leaves a function of its name and type behind, to call it.
  void takeFunction(func::FuncOp function) {
    Operation *next = function->getNextNode();
    hostSymbols.remove(function);
    function->remove();
    symbols.insert(function);
    if (!function.isExternal() && !involvesDfOps(function.getFunctionType())) {
      func::FuncOp wrapper = function.cloneWithoutRegions(),
                   thunk = createThunk(function, symbols);
      hostSymbols.insert(wrapper, next->getIterator());
      thunk.setPublic();
      wrappers.emplace_back(wrapper, thunk.getSymNameAttr());
    }
    function.setPrivate();
  }

  void cutOutHostOps(func::FuncOp function) {
    function.walk([](SelectOp select) { select.hoistPreludes(); });
    DenseSet<Operation *> kept;
    function.walk([&](Operation *op) {
      auto call = dyn_cast<func::CallOp>(op);
      if (usesDfOps(op) || (call && symbols.lookup(call.getCallee())))
        while (op != function && kept.insert(op).second)
          op = op->getParentOp();
    });
    SmallVector<Operation *> pending = {function};
    while (!pending.empty())
      for (Region &region : pending.pop_back_val()->getRegions())
        for (Block &block : region)
          cut(block, kept, pending);
  }

  void cut(Block &block, const DenseSet<Operation *> &kept,
           SmallVector<Operation *> &pending) {
    SmallVector<Operation *> run;
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (op.getNumResults() == 1 && isScalarConstant(op.getResult(0))) {
        if (!run.empty())
          op.moveBefore(run.front());
        continue;
      }
      if (!kept.contains(&op) && &op != &block.back()) {
        run.push_back(&op);
        continue;
      }
      if (!run.empty())
        makePiece(std::exchange(run, {}));
      // What is placed on a device, or computes an element, DfOps lowers whole.
      if (kept.contains(&op) && !op.hasTrait<PlacesRegion>() &&
          !isElementOp(&op))
        pending.push_back(&op);
    }
  }

  void makePiece(ArrayRef<Operation *> ops) {
    auto [piece, call] = outlineOps(ops, isScalarConstant);
    func::FuncOp declaration = piece.cloneWithoutRegions();
    declaration.setName("dfops.piece." + std::to_string(pieces.size()));
    if (!piece.walk([](CallOpInterface) { return WalkResult::interrupt(); })
             .wasInterrupted())
      declaration->setAttr(kLeafAttr, UnitAttr::get(piece.getContext()));
    call.setCallee(symbols.insert(declaration));
    pieces[declaration.getName()] = piece;
  }

  LogicalResult declareUsedSymbols(func::FuncOp function) {
    for (const SymbolTable::SymbolUse &use :
         SymbolTable::getSymbolUses(function).value_or(
             SymbolTable::UseRange({}))) {
      StringAttr name = use.getSymbolRef().getRootReference();
      if (symbols.lookup(name))
        continue;
      auto used = hostSymbols.lookup<func::FuncOp>(name);
      if (!used ||
          getBufferSignature(used.getFunctionType()) != used.getFunctionType())
        return use.getUser()->emitOpError()
               << "cannot use " << use.getSymbolRef()
               << " in a region that DfOps lowers whole; move it out";
      func::FuncOp declaration = used.cloneWithoutRegions();
      declaration.setPrivate();
      symbols.insert(declaration);
    }
    return success();
  }

  static void putBack(func::FuncOp piece, func::CallOp call) {
    ImplicitLocOpBuilder builder(call.getLoc(), call);
    IRMapping mapping;
    mapping.map(piece.getArguments(),
                adapt(builder, call.getOperands(), piece.getArgumentTypes()));
    for (Operation &op : piece.front().without_terminator())
      builder.clone(op, mapping);
    auto results =
        llvm::map_to_vector(piece.front().back().getOperands(),
                            [&](Value value) { return mapping.lookup(value); });
    call.replaceAllUsesWith(adapt(builder, results, call.getResultTypes()));
    call.erase();
  }

  ModuleOp host;
  SymbolTable hostSymbols;
  OwningOpRef<ModuleOp> module;
  SymbolTable symbols;
  llvm::StringMap<OwningOpRef<func::FuncOp>> pieces;
  /// With the names of their thunks.
  SmallVector<std::pair<func::FuncOp, StringAttr>> wrappers;
};

struct LowerForHostPass : dfops::impl::LowerForHostPassBase<LowerForHostPass> {
  static OpPassManager buildLowering() {
    OpPassManager manager(ModuleOp::getOperationName());
    LoweringOptions options;
    options.forHost = true;
    buildLoweringOfCheckedProgram(manager, options, /*optimize=*/true);
    return manager;
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    buildLowering().getDependentDialects(registry);
  }

  void runOnOperation() override {
    ModuleOp host = getOperation();
    Functions guests = findGuests(host);
    if (guests.empty())
      return markAllAnalysesPreserved();
    OpPassManager checks(ModuleOp::getOperationName());
    if (llvm::any_of(guests, usesAsync))
      checks.addPass(createConvertAsyncPass());
    buildCheckPipeline(checks);
    if (failed(runPipeline(checks, host)))
      return signalPassFailure();

    guests = findGuests(host);
    GuestModule module(host);
    OpPassManager lowering = buildLowering();
    if (failed(module.take(guests)) ||
        failed(runPipeline(lowering, module.get())) ||
        failed(module.giveBack()))
      signalPassFailure();
  }
};

} // namespace
