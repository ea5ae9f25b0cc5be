//===- Variable.h - Variables and temporaries -----------------------------===//
//
// A scalar on the host lives in `bits`, where generated code updates it
// atomically. It comes here only when it finds `initialized` clear, and waits
// on `lock` for a first assignment that is under way. A scalar on a GPU lives
// in a cell there, of the same layout.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_VARIABLE_VARIABLE_H
#define DFOPS_LIB_RUNTIME_RESOURCES_VARIABLE_VARIABLE_H

#include "../../Gpu/Cell.h"
#include "../../Tasks/Linear.h"
#include "../../Tensor/Tensor.h"
#include "../Resource.h"

namespace dfops::runtime {

class Variable final : public ResourceOf<Variable, DfOpsVariable, Temporary> {
public:
  Variable(int64_t dtype, int64_t gpu, std::string title);
  Variable(const DfOpsResource &spec, std::string title)
      : Variable(spec.types[0].dtype, spec.gpu, std::move(title)) {
    declared = spec.types;
  }

  std::optional<Residue> getResidue() override {
    return isInitialized() ? std::nullopt : std::optional<Residue>(0);
  }

  State save() override;
  Commit prepareLoad(const State &state) override;

  /// Makes it hold zeros, which are allocated only if they are used.
  void assignZeros(const DfOpsType &type);
  bool isInitialized();
  DfOpsStatus require(Call call, DfOpsStatus code);
  /// Returns whether there was a value. `isFinal` says that no kernel will
  /// look.
  bool clear(bool isFinal);
  void drop() override;
  DfOpsStatus failAtLimit(Call call, int64_t limit);
  DfOpsStatus failUnassigned(Call call, DfOpsStatus code);

  // Tensors.
  DfOpsStatus read(Call call, DfOpsValue &result);
  DfOpsStatus assign(Call call, TensorRef newValue, bool validateShape);
  DfOpsStatus beginUpdate(Call call, Shape shape, const DfOpsTensor *snapshot,
                          DfOpsValue &result);
  void endUpdate();
  void abandonUpdate();
  DfOpsStatus update(Call call, int64_t combiner, const DfOpsTensor &operand);
  DfOpsStatus countUpTo(Call call, int64_t limit, DfOpsValue &result);
  /// `seeds` may be null.
  DfOpsStatus reserveRandom(Call call, uint64_t blocks, const DfOpsValue *seeds,
                            DfOpsValue &result);

  // Parts of tensors.
  DfOpsStatus gather(Call call, const DfOpsTensor &indices, DfOpsValue &result);
  DfOpsStatus scatter(Call call, int64_t combiner, const DfOpsTensor &indices,
                      const DfOpsTensor &updates);
  DfOpsStatus scatterNd(Call call, int64_t combiner, const DfOpsTensor &indices,
                        const DfOpsTensor &updates, bool ignoresBadIndices);
  DfOpsStatus assignSlice(Call call, Shape starts, Shape strides,
                          const DfOpsTensor &slice);

  /// The address of its cell on that GPU.
  void *lendToKernel(Call call, int64_t kernelGpu);

private:
  friend class Scalar;

  bool isOnGpu() const { return gpu != DFOPS_HOST; }
  void setInitialized(bool flag) { std::atomic_ref(initialized).store(flag); }
  DfOpsStatus failShape(Call call, Shape shape, Shape given);
  DfOpsStatus requireValue(Call call, DfOpsStatus code);
  DfOpsStatus requireWritable(Call call, Shape shape,
                              const DfOpsTensor *spared = nullptr);
  DfOpsStatus requireRows(Call call, const DfOpsTensor &indices);
  /// The first `numAxes` axes count as one, on which `rows` have been checked.
  DfOpsStatus combineRows(Call call, int64_t combiner, size_t numAxes,
                          const DfOpsTensor &rows, const DfOpsTensor &updates,
                          bool skipsSome);
  DfOpsStatus combineRows(Call call, int64_t combiner, size_t numAxes,
                          std::span<int64_t> rows, const DfOpsTensor &updates);

  Cell &openCell(Call call);
  /// A kernel may have made the first assignment.
  void pullCellIfUnassigned();

  const int64_t dtype, gpu;
  /// Null for a temporary.
  const DfOpsType *declared = nullptr;
  std::mutex lock;
  TensorRef value;
  bool holdsLazyZeros = false;
  std::vector<int64_t> zerosShape;
  /// The task between `beginUpdate` and `endUpdate`.
  Task *updater = nullptr;
  Cell cell;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_VARIABLE_VARIABLE_H
