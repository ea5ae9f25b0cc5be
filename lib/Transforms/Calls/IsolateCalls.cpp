//===- IsolateCalls.cpp - Calls of the host that overlap ------------------===//
//
// Any number of threads may call a session. A call that reads state and then
// writes it, with no lock over both, gets a mutex for its whole length, and the
// other calls that use this state share that mutex. A call that may wait gets
// none, as the call that it waits for could then never run.
//
//===----------------------------------------------------------------------===//

#include "../Checks/EventCheck.h"

#include "DfOps/Analysis/Queries/LockOrder.h"
#include "DfOps/Dialect/DfOps/Families/Cluster.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_ISOLATECALLSPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// The runtime knows it as `DFOPS_CALLS_MUTEX`.
static constexpr llvm::StringLiteral kCallsMutex = "dfops.calls";
/// On a public function: its calls may overlap with any others.
static constexpr llvm::StringLiteral kConcurrentAttr = "dfops.concurrent";

namespace {

/// What the calls of one public function do.
struct Entry {
  llvm::MapVector<const Resource *, EventAnalysis::Events> uses;
  /// An op that may wait for another call, or null.
  Operation *wait = nullptr;
  /// The resources that it reads and then writes, with no lock over both.
  llvm::SetVector<const Resource *> updated;
};
using Entries = llvm::MapVector<Operation *, Entry>;

bool waitsForOthers(const Event &event) {
  if (event.joins())
    return false;
  if (cast<ResourceOpInterface>(event.op).getAwaitedCondition() ||
      isa<RuntimeCallOpInterface>(event.op))
    return true;
  bool mayBlock =
      event.does(Access::Takes) ||
      (event.does(Access::Supplies | Access::Closes) &&
       isa<WaitOpInterface>(event.op) &&
       (!event.subject->getResource() || event.subject->getCapacity() >= 0));
  return mayBlock && !event.subject->is(Term::Kind::Instance);
}

/// A sleep, a call of unknown code, or a loop with no end of its own.
Operation *findHiddenWait(Operation *function, SymbolTableCollection &symbols) {
  Operation *found = nullptr;
  function->walk([&](Operation *op) {
    auto call = dyn_cast<CallOpInterface>(op);
    auto callee = call ? dyn_cast_or_null<FunctionOpInterface>(
                             call.resolveCallableInTable(&symbols))
                       : nullptr;
    if (isa<SleepOp, AllReduceOp>(op) || (callee && callee.isExternal()) ||
        (isa<scf::ConditionOp>(op) && matchPattern(op->getOperand(0), m_One())))
      found = op;
  });
  return found;
}

/// Whether the loop changes something that its condition looks at.
bool endsItself(ArrayRef<const Event *> looks, const EventAnalysis &analysis) {
  return llvm::any_of(looks, [&](const Event *look) {
    return look->does(Access::Writes) ||
           analysis.findNear(
               *look, analysis.getUses(look->subject), [&](const Event &use) {
                 return use.does(Access::Writes | Access::Takes) &&
                        look->moment.loop &&
                        getCommonLoop(use.moment.loop, look->moment.loop) ==
                            look->moment.loop;
               });
  });
}

void findWaits(Entries &entries, const EventAnalysis &analysis) {
  auto note = [&](const Frame *frame, Operation *wait) {
    if (auto *entry = entries.find(frame->entryPoint);
        entry != entries.end() && !entry->second.wait)
      entry->second.wait = wait;
  };
  // Who locks a mutex waits as long as its holder does.
  DenseSet<const void *> heldLong;
  auto noteWait = [&](const Event &event) {
    note(event.frame, event.op);
    for (const HeldLock &lock : event.held->locks)
      heldLong.insert(getKey(lock.mutex));
  };
  for (const Event &event : analysis.getEvents())
    if (waitsForOthers(event))
      noteWait(event);
  for (ArrayRef<const Event *> looks : analysis.getRun().polls)
    if (!endsItself(looks, analysis))
      noteWait(*looks.front());
  for (const Event &event : analysis.getEvents())
    if (event.does(Access::Acquires) &&
        heldLong.contains(getKey(event.subject)))
      note(event.frame, event.op);
  SymbolTableCollection symbols;
  DenseMap<Operation *, Operation *> hidden;
  for (const Frame &frame : analysis.getRun().frames) {
    auto [known, isNew] = hidden.try_emplace(frame.function);
    if (isNew)
      known->second = findHiddenWait(frame.function, symbols);
    note(&frame, known->second);
  }
}

bool isUpdate(ArrayRef<const Event *> uses) {
  const Event *read = nullptr;
  for (const Event *use : uses) {
    if (use->does(Access::Writes) &&
        ((use->basis && use->heldSinceBasis->locks.empty()) ||
         (read && !use->guard &&
          (read->held->locks.empty() || use->held->locks.empty()))))
      return true;
    if (use->does(Access::Reads) && !read)
      read = use;
  }
  return false;
}

/// A write that can lose an update, unless the call has set the value itself.
const Event *findLosingWrite(ArrayRef<const Event *> uses) {
  if (uses.front()->does(Access::Writes) &&
      uses.front()->does(Access::Supplies))
    return nullptr;
  const auto *found = llvm::find_if(uses, [](const Event *use) {
    return use->basis && !use->isReset && use->heldSinceBasis->locks.empty();
  });
  return found == uses.end() ? nullptr : *found;
}

void warnOfOverlap(Operation *function, const Entry &entry, const Event &update,
                   const Event &write) {
  InFlightDiagnostic warning =
      emitWarning(update.op->getLoc())
      << "an update of " << update.subject->describe()
      << " may be lost if a call of '"
      << SymbolTable::getSymbolName(function).getValue()
      << "' overlaps with it";
  warning.attachNote(update.basis->op->getLoc())
      << "the write depends on this read";
  if (&write != &update)
    warning.attachNote(write.op->getLoc()) << "the other call writes it here";
  warning.attachNote(entry.wait->getLoc())
      << "that call cannot run as a whole, as it may wait here";
  warning.attachNote(function->getLoc())
      << "hold one mutex from the read to the write, and in every other "
         "writer; or mark the function with {"
      << kConcurrentAttr << "}, or name it with --concurrent";
}

void lockCalls(func::FuncOp function, unsigned group, bool isShared) {
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &function.front());
  Value mutex =
      MutexOp::create(builder, builder.getType<MutexType>(), kCallsMutex,
                      arith::ConstantIndexOp::create(builder, group),
                      builder.getStringAttr("cpu:0"), StringAttr());
  Value lock =
      MutexLockOp::create(builder, mutex, Value(), IntegerAttr(), isShared);
  for (Block &block : function) {
    if (!isa<func::ReturnOp>(block.back()))
      continue;
    builder.setInsertionPoint(&block.back());
    ConsumeMutexLockOp::create(builder, lock);
  }
}

struct IsolateCallsPass : dfops::impl::IsolateCallsPassBase<IsolateCallsPass> {
  using Base::Base;

  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    for (const std::string &name : concurrent)
      if (!symbols.lookup<func::FuncOp>(name)) {
        getOperation().emitError()
            << "there is no function '" << name << "' to make concurrent";
        return signalPassFailure();
      }
    auto &analysis = getAnalysis<EventAnalysis>();
    Entries entries = findEntries(analysis);
    findWaits(entries, analysis);
    warnOfWaits(entries);
    DenseSet<Operation *> known;
    for (ArrayRef<LockEdge> cycle : getAnalysis<LockCycles>().cycles)
      for (const LockEdge &edge : cycle)
        known.insert(edge.event->op);
    bool nestsLocks =
        llvm::any_of(analysis.getEvents(), [](const Event &event) {
          return event.does(Access::Acquires) && !event.held->locks.empty();
        });
    if (!lockAll(entries, symbols,
                 analysis.getResources().getResources().size()))
      markAllAnalysesPreserved();
    if (nestsLocks)
      checkLockOrder(known);
  }

  bool isCalled(func::FuncOp function) const {
    return function && function.isPublic() &&
           (entryPoints.empty() ||
            llvm::is_contained(entryPoints, function.getName()));
  }

  Entries findEntries(const EventAnalysis &analysis) {
    Entries entries;
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (isCalled(function) && !function->hasAttr(kConcurrentAttr) &&
          !llvm::is_contained(concurrent, function.getName()))
        entries[function];
    for (const Resource &resource : analysis.getResources().getResources()) {
      ArrayRef<const Event *> uses = analysis.getEvents(resource);
      if (uses.empty() || allowsLostUpdates(uses.front()->subject))
        continue;
      for (const Event *use : uses)
        if (auto *entry = entries.find(use->frame->entryPoint);
            entry != entries.end() && use->does(Access::Reads | Access::Writes))
          entry->second.uses[&resource].push_back(use);
    }
    for (Entry &entry : llvm::make_second_range(entries))
      for (const auto &[resource, uses] : entry.uses)
        if (isUpdate(uses))
          entry.updated.insert(resource);
    return entries;
  }

  static void warnOfWaits(const Entries &entries) {
    DenseMap<const Resource *, const Event *> losing;
    for (const Entry &entry : llvm::make_second_range(entries))
      for (const Resource *resource : entry.updated)
        if (const Event *update =
                findLosingWrite(entry.uses.find(resource)->second))
          losing.try_emplace(resource, update);
    for (const auto &[function, entry] : entries) {
      for (const auto &[resource, uses] : entry.uses) {
        const auto *write = llvm::find_if(
            uses, [](const Event *use) { return use->does(Access::Writes); });
        if (!entry.wait || write == uses.end() || !losing.contains(resource))
          continue;
        const Event *own = findLosingWrite(uses);
        warnOfOverlap(function, entry, *(own ? own : losing[resource]),
                      *(own ? own : *write));
        break;
      }
    }
  }

  /// Functions that have no updated resource in common get different mutexes.
  bool lockAll(const Entries &entries, SymbolTable &symbols,
               unsigned numResources) {
    llvm::BitVector isUpdated(numResources);
    for (const Entry &entry : llvm::make_second_range(entries))
      for (const Resource *resource : entry.updated)
        isUpdated[resource->number] =
            isUpdated[resource->number] || !entry.wait;
    llvm::IntEqClasses groups(numResources);
    llvm::MapVector<Operation *, unsigned> locked;
    for (const auto &[function, entry] : entries)
      for (const Resource *resource : llvm::make_first_range(entry.uses))
        if (!entry.wait && isUpdated[resource->number])
          groups.join(
              locked.try_emplace(function, resource->number).first->second,
              resource->number);
    if (locked.empty())
      return false;
    groups.compress();
    // A call from within the program takes no lock of its own.
    SymbolTableCollection tables;
    SymbolUserMap users(tables, getOperation());
    DenseMap<Attribute, Attribute> renamed;
    for (Operation *function : llvm::make_first_range(locked)) {
      if (users.useEmpty(function))
        continue;
      auto inner = cast<func::FuncOp>(function).clone();
      inner.setPrivate();
      renamed[FlatSymbolRefAttr::get(function)] =
          FlatSymbolRefAttr::get(symbols.insert(inner));
    }
    AttrTypeReplacer replacer;
    replacer.addReplacement(
        [&](SymbolRefAttr name) { return renamed.lookup_or(name, name); });
    if (!renamed.empty())
      replacer.recursivelyReplaceElementsIn(getOperation());
    for (auto [function, resource] : locked)
      lockCalls(cast<func::FuncOp>(function), groups[resource],
                entries.find(function)->second.updated.empty());
    return true;
  }

  void checkLockOrder(const DenseSet<Operation *> &known) {
    EventAnalysis overlapping(getOperation(), /*callsOverlap=*/true);
    auto isNew = [&](const LockEdge &edge) {
      FunctionOpInterface function = edge.event->frame->entryPoint;
      return !known.contains(edge.event->op) &&
             isCalled(dyn_cast<func::FuncOp>(*function));
    };
    for (LockCycles found(overlapping); ArrayRef<LockEdge> cycle : found.cycles)
      if (llvm::all_of(cycle, isNew))
        reportCycle(cycle).attachNote(
            cycle.front().event->frame->entryPoint->getLoc())
            << "calls from two threads of the host may overlap";
  }
};

} // namespace
