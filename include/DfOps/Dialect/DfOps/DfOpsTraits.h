//===- DfOpsTraits.h - What an op states of itself ------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_DFOPSTRAITS_H
#define DFOPS_DIALECT_DFOPS_DFOPSTRAITS_H

#include "mlir/IR/OpDefinition.h"
#include "llvm/ADT/BitmaskEnum.h"

namespace mlir::dfops {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

namespace detail {
LogicalResult verifyExits(Operation *op);
} // namespace detail

/// The ways in which an op acts on its resource.
enum class Access : uint16_t {
  None = 0,
  /// Its results are a look at a variable, which a later write makes stale.
  Reads = 1 << 0,
  Writes = 1 << 1,
  /// It fails on a variable that has no value.
  NeedsValue = 1 << 2,
  /// It gives what others take or need. At the capacity, it waits for a take.
  Supplies = 1 << 3,
  /// It waits for what others supply.
  Takes = 1 << 4,
  /// It supplies or takes bit by bit, and so may wait more than once.
  InSteps = 1 << 5,
  /// It ends the waits of those that take.
  Closes = 1 << 6,
  /// It tells whether a take would wait.
  Measures = 1 << 7,
  /// It takes a lock, which it returns, or else holds while its region runs.
  Acquires = 1 << 8,
  Releases = 1 << 9,
  /// It takes the value of a variable away.
  Destroys = 1 << 10,
  /// It tells whether the resource is closed.
  SeesClose = 1 << 11,
  LLVM_MARK_AS_BITMASK_ENUM(SeesClose)
};

template <Access way>
struct Does {
  template <typename ConcreteType>
  struct Impl : OpTrait::TraitBase<ConcreteType, Impl> {};
};

/// Nothing after the op runs.
template <typename ConcreteType>
struct AlwaysFails : OpTrait::TraitBase<ConcreteType, AlwaysFails> {};

/// Like an op on a resource, it shows in traces, and an explored schedule may
/// switch tasks before it.
template <typename ConcreteType>
struct IsStep : OpTrait::TraitBase<ConcreteType, IsStep> {};

/// The op chooses the device of its region, and does nothing else.
template <typename ConcreteType>
struct PlacesRegion : OpTrait::TraitBase<ConcreteType, PlacesRegion> {};

/// A `dfops.parallel` on a GPU may contain the op.
template <typename ConcreteType>
struct RunsInKernel : OpTrait::TraitBase<ConcreteType, RunsInKernel> {};

/// A block of its regions that leaves them ends in `dfops.yield`.
template <typename ConcreteType>
struct ExitsByYield : OpTrait::TraitBase<ConcreteType, ExitsByYield> {
  static LogicalResult verifyRegionTrait(Operation *op) {
    return detail::verifyExits(op);
  }
};

namespace detail {
/// The ways, from `way` on, for which the op has a trait.
template <typename Op, Access way = Access::Reads>
Access getStatedAccess() {
  Access stated =
      Op::template hasTrait<Does<way>::template Impl>() ? way : Access::None;
  if constexpr (way == Access::LLVM_BITMASK_LARGEST_ENUMERATOR)
    return stated;
  else
    return stated | getStatedAccess<Op, Access(2 * uint16_t(way))>();
}
} // namespace detail

/// Whether the op acts on a resource in any of these ways.
bool does(Operation *op, Access ways);

} // namespace mlir::dfops

#endif // DFOPS_DIALECT_DFOPS_DFOPSTRAITS_H
