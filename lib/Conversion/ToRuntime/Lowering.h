//===- Lowering.h - The parts of the conversion to runtime calls ----------===//

#ifndef DFOPS_LIB_CONVERSION_TORUNTIME_LOWERING_H
#define DFOPS_LIB_CONVERSION_TORUNTIME_LOWERING_H

#include "../Support/Foreign.h"
#include "../Support/RuntimeBuilder.h"

#include "DfOps/Dialect/DfOps/Utils.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::dfops {

/// Replaces the op's results, which keep their types, and erases it.
inline void replace(Operation *op, ValueRange results = {}) {
  op->replaceAllUsesWith(results);
  op->erase();
}

/// Calls `lower(builder, op)` with the op's own type, if that is among `Ops`.
template <typename... Ops, typename Lower>
bool lowerIfOneOf(Operation *op, Lower lower) {
  return TypeSwitch<Operation *, bool>(op)
      .template Case<Ops...>([&](auto typed) {
        RuntimeBuilder builder(op);
        lower(builder, typed);
        return true;
      })
      .Default(false);
}

/// Replaces an op that never returns, whose results nothing will see.
void replaceUnreachable(RuntimeBuilder &builder, Operation *op);

/// A string of `DfOpsOwnership` for portable values that are given away.
std::string getOwnership(TypeRange types);

/// Makes the block leave at its start if the task is cancelled, unless
/// `isDeferred`, which the block defines, is true.
void insertPoll(Block *block, bool observe, Value isDeferred = nullptr);
/// Makes every loop see cancellation, and every caller a full stack.
void insertPolls(func::FuncOp function, bool observe);
/// Makes recursion see cancellation while its task holds no lock.
void pollRecursion(ModuleOp module, bool observe);

/// On an op of observed code, which must not bypass the runtime.
inline constexpr StringLiteral kObservedAttr = "dfops_rt.observed";

/// On an op in a GPU kernel.
inline constexpr StringLiteral kInKernelAttr = "dfops_rt.in_kernel";
/// On a kernel's only access, which has no other to be ordered with.
inline constexpr StringLiteral kUnorderedAttr = "dfops_rt.unordered";
/// On a `count_up_to` for which `isAlone` of the device library holds.
inline constexpr StringLiteral kSoleCounterAttr = "dfops_rt.sole_counter";
/// On an access of the host, whose variable may be on a GPU.
inline constexpr StringLiteral kMayBeOnGpuAttr = "dfops_rt.may_be_on_gpu";

/// Sets those, and notes the kernels that variables need.
void markGpuAccesses(ModuleOp module);
/// The GPU of a placed handle or temporary, or `DFOPS_HOST`.
int64_t getHomeGpu(Operation *declaration);

/// Makes all results portable, adds an entry point for each public function on
/// values, and gives functions names that cannot clash with C symbols.
void lowerFunctionBoundaries(ModuleOp module);

/// Lowers handles to loads from the task's table, which it describes.
void lowerHandles(ModuleOp module);

/// On a `spawn` or a `parallel`: a set of `DfOpsBodyTraits`.
inline constexpr StringLiteral kBodyTraitsAttr = "dfops_rt.body_traits";
void markBodyTraits(ModuleOp module, bool mayBeCold);

/// Lowers the calls of `--dfops-distribute`, and describes their callees.
void lowerTrips(ModuleOp module, bool observe);

/// Makes it one call, and a switch over its cases.
void lowerSelect(SelectOp op);
/// What the runtime takes for these ops.
SmallVector<Value> getEnqueuedValues(RuntimeBuilder &builder, EnqueueOp op);
int64_t getTakeFlags(BarrierTakeManyOp op);

/// Lowers `try`, groups, `spawn` and `parallel`; task bodies become functions.
void lowerScopesAndTasks(ModuleOp module);

/// Lowers upstream ops on strings and on tensors of unknown rank.
LogicalResult lowerObjectOps(ModuleOp module);

// Each of these lowers the op if it is of its family, and says whether it was.
bool lowerVariableOp(Operation *op);
bool lowerMutexOp(Operation *op);
bool lowerContainerOp(Operation *op);
/// Whether the op only makes keys for inserts, which then take its numbers.
bool isSpelledByBarriers(ToStringOp op);
bool lowerControlOp(Operation *op);
bool lowerValueOp(Operation *op);
bool lowerAccumulatorOp(Operation *op);
bool lowerClusterOp(Operation *op);
bool lowerListOp(Operation *op);
bool lowerRandomOp(Operation *op);
bool lowerStagingOp(Operation *op);
bool lowerStringOp(Operation *op);
bool lowerTableOp(Operation *op);
bool lowerDownstreamOp(Operation *op);

/// The lock of a mutex that has just been acquired.
Value finishLocking(RuntimeBuilder &builder, Value mutex, Type lockType);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_TORUNTIME_LOWERING_H
