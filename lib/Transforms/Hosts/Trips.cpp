//===- Trips.cpp - The code that may run on another host ------------------===//

#include "Trips.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::dfops;

bool dfops::isRemadeOnTrip(Value value) {
  return matchPattern(value, m_Constant());
}

static bool canCross(Type type) {
  return isValueType(type) || isHandleType(type);
}

/// What passes between the ops and the code around them, and cannot cross: a
/// value, or else the op that rethrows an error from outside.
static std::pair<Value, Operation *> findObstacle(Operation *first,
                                                  Operation *last) {
  auto ops =
      llvm::make_range(first->getIterator(), std::next(last->getIterator()));
  auto isInside = [&](Operation *op) {
    op = first->getBlock()->findAncestorOpInBlock(*op);
    return op && !op->isBeforeInBlock(first) && !last->isBeforeInBlock(op);
  };
  std::pair<Value, Operation *> found;
  auto look = [&](Operation *op) {
    for (Value used : op->getOperands()) {
      Operation *source = used.getDefiningOp();
      if (!canCross(used.getType()) && !isRemadeOnTrip(used) &&
          !isInside(source ? source : used.getParentBlock()->getParentOp()))
        found = {used, op};
    }
    if (auto rethrow = dyn_cast<RethrowOp>(op);
        rethrow && !isInside(rethrow.getCatcher()))
      found = {nullptr, op};
    return WalkResult(failure(found.second));
  };
  for (Operation &op : ops) {
    if (op.walk(look).wasInterrupted())
      break;
    for (Value result : op.getResults())
      if (!canCross(result.getType()) && !isRemadeOnTrip(result) &&
          (op.hasTrait<PlacesRegion>() ||
           !llvm::all_of(result.getUsers(), isInside)))
        return {result, &op};
  }
  return found;
}

/// The last op of the block that needs what this one gives and cannot cross.
static Operation *findEndOfSection(Operation *first) {
  Operation *last = first;
  for (Operation *op = first; op != last->getNextNode(); op = op->getNextNode())
    for (Value result : op->getResults())
      if (!canCross(result.getType()))
        for (Operation *user : result.getUsers())
          if (Operation *peer = op->getBlock()->findAncestorOpInBlock(*user);
              peer && last->isBeforeInBlock(peer) &&
              !peer->hasTrait<OpTrait::IsTerminator>())
            last = peer;
  return last;
}

namespace {

/// What is certain of the host on which some code runs.
struct Here {
  std::optional<Host> host;
  /// The handle that has led there.
  Value anchor = nullptr;
  /// Of the function or trip, in which a handle without a home is of this host.
  Operation *start = nullptr;
};

class Planner {
public:
  explicit Planner(const Placement &placement) : placement(placement) {}

  void plan(Region &region, const Here &here) {
    for (Block &block : region)
      if (!block.empty())
        plan(&block.front(), &block.back(), here);
  }

  TripPlan result;
  bool hasRefused = false;

private:
  std::optional<Host> getHome(Value handle) const {
    auto op = handle.getDefiningOp<HandleOpInterface>();
    if (!op)
      return std::nullopt;
    return placement.getDevice(placement.getResources().lookup(op)).first.host;
  }

  bool isOfThisHost(Value handle, const Here &here) const {
    if (handle == here.anchor || !isHandleType(handle.getType()))
      return true;
    std::optional<Host> home = getHome(handle);
    if (home && home->isKnown())
      return home == here.host;
    return starts.lookup(handle.getDefiningOp()) == here.start;
  }

  /// Where the op must run, unless that is certain to be here.
  std::optional<Trip> findDestination(Operation *op, const Here &here) const {
    if (auto on = dyn_cast<OnOp>(op)) {
      DeviceName name = getDeviceName(on);
      if (!name.namesHost())
        return std::nullopt;
      std::optional<Host> host;
      if (here.host || (!name.job.empty() && (name.task || on.getTask())))
        host = getRegionDevice(on, {{}, 0, here.host.value_or(Host())}).host;
      if (host && host == here.host &&
          (host->isKnown() || (!on.getTask() && !name.task)))
        return std::nullopt;
      return Trip{op, op, on, nullptr, host};
    }
    if (!isa<ResourceOpInterface, ColocateWithOp>(op) ||
        isOfThisHost(op->getOperand(0), here))
      return std::nullopt;
    return Trip{op, op, nullptr, op->getOperand(0), getHome(op->getOperand(0))};
  }

  static bool isSameHost(const Trip &lhs, const Trip &rhs) {
    return (lhs.anchor && lhs.anchor == rhs.anchor) ||
           (lhs.host && lhs.host->isKnown() && lhs.host == rhs.host);
  }

  /// Arithmetic on numbers, and handles with a home, are the same anywhere.
  bool mayGoAlong(Operation *op) const {
    if (auto handle = dyn_cast<HandleOpInterface>(op))
      return !handle.getGuard() && getHome(op->getResult(0))->isKnown();
    return op->hasTrait<OpTrait::ConstantLike>() ||
           (op->getNumRegions() == 0 && op->getNumResults() > 0 && isPure(op) &&
            llvm::all_of(op->getOperandTypes(),
                         std::mem_fn(&Type::isIntOrIndexOrFloat)) &&
            llvm::all_of(op->getResultTypes(), canCross));
  }

  /// Adds the neighbours that go to the same host.
  void extend(Trip &trip, Operation *end, const Here &here) const {
    for (Operation *next = trip.last; next != end;) {
      next = next->getNextNode();
      if (mayGoAlong(next))
        continue;
      std::optional<Trip> other = findDestination(next, here);
      if (!other || !isSameHost(trip, *other))
        return;
      Operation *last = other->region ? next : findEndOfSection(next);
      if (end->isBeforeInBlock(last) || findObstacle(next, last).second)
        return;
      trip.last = next = last;
    }
  }

  void refuse(const Trip &trip, Value value, Operation *user) {
    hasRefused = true;
    std::string host = !trip.host             ? "another host"
                       : trip.host->isFirst() ? "the first host"
                                              : trip.host->str();
    InFlightDiagnostic error = emitError(user->getLoc());
    if (!value)
      error << "an error cannot be rethrown on " << host;
    else
      error << "a value of type " << value.getType()
            << " cannot pass to or from " << host
            << "; only numbers, strings, tensors and handles can";
    error.attachNote(trip.first->getLoc())
        << (trip.first->hasTrait<PlacesRegion>()
                ? "this region runs there"
                : "this op runs there; put it in a 'dfops.colocate_with', with "
                  "all that needs the value");
  }

  void planInside(Operation *op, const Here &here) {
    if (isa<HandleOpInterface, NewOp>(op))
      starts[op] = here.start;
    for (Region &region : op->getRegions())
      plan(region, here);
  }

  void plan(Operation *first, Operation *end, const Here &here) {
    for (Operation *op = first; op != end->getNextNode();
         op = op->getNextNode()) {
      std::optional<Trip> trip = findDestination(op, here);
      SelectOp select = trip ? SelectOp::getChooser(op) : nullptr;
      if (!trip && isa<SelectOp>(op))
        trip = findDestinationOfCases(cast<SelectOp>(op), here);
      if (!trip || select) {
        if (select && trip->host && here.host && isa<SelectOp>(here.start)) {
          hasRefused = true;
          emitError(op->getLoc(),
                    "the resources of a 'select' must be on one host");
        } else if (select) {
          result.stays.emplace_back(op, trip->anchor);
        }
        planInside(op, here);
        continue;
      }
      if (!op->hasTrait<PlacesRegion>())
        if (Operation *last = findEndOfSection(op); !end->isBeforeInBlock(last))
          trip->last = last;
      if (auto [value, user] = findObstacle(op, trip->last); user) {
        // A helper may be given only handles of its own host.
        if (trip->region || (trip->host && here.host))
          refuse(*trip, value, user);
        else if (!isa<SelectOp>(op))
          result.stays.emplace_back(op, trip->anchor);
        planInside(op, here);
        continue;
      }
      extend(*trip, end, here);
      Here there{trip->host, trip->anchor, op};
      // Two handles without a home may be of different hosts.
      if (trip->anchor && there.host && !there.host->isKnown())
        there.host.reset();
      planInside(op, there);
      if (op != trip->last)
        plan(op->getNextNode(), trip->last, there);
      result.trips.push_back(*trip);
      op = trip->last;
    }
  }

  /// A `select` goes to the host of its first resource.
  std::optional<Trip> findDestinationOfCases(SelectOp select,
                                             const Here &here) {
    for (Region &region : select.getCases()) {
      Operation *wait = SelectOp::getWait(region);
      if (!isa<ResourceOpInterface>(wait) ||
          select->isAncestor(
              wait->getOperand(0).getParentRegion()->getParentOp()))
        continue;
      std::optional<Trip> trip = findDestination(wait, here);
      if (trip)
        trip->first = trip->last = select;
      return trip;
    }
    return std::nullopt;
  }

  const Placement &placement;
  DenseMap<Operation *, Operation *> starts;
};

} // namespace

FailureOr<TripPlan> TripPlan::make(ModuleOp module,
                                   const Placement &placement) {
  DenseSet<StringAttr> called;
  if (auto uses = SymbolTable::getSymbolUses(&module.getBodyRegion()))
    for (const SymbolTable::SymbolUse &use : *uses)
      called.insert(use.getSymbolRef().getRootReference());
  Planner planner(placement);
  for (auto function : module.getOps<func::FuncOp>())
    planner.plan(
        function.getBody(),
        {function.isPublic() && !called.contains(function.getSymNameAttr())
             ? std::optional(Host())
             : std::nullopt,
         nullptr, function});
  if (planner.hasRefused)
    return failure();
  return std::move(planner.result);
}
