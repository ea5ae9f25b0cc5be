//===- Storage.cpp - The kernels behind variables on a GPU ----------------===//

#include "Storage.h"

using namespace dfops::runtime;

/// Fewer indices are quicker to check on the host, which need not then wait.
static constexpr int64_t kLeastIndicesCheckedOnGpu = 4096;

bool StorageKernels::launch(DfOpsStorageKernel kind, int64_t combiner,
                            int64_t numThreads,
                            std::initializer_list<DfOpsValue> arguments) {
  std::span kernels(module.kernels, module.numKernels);
  // These come first, so the search is short.
  auto kernel =
      std::ranges::find(kernels, dfopsStorageKey(kind, combiner, dtype),
                        &DfOpsKernel::storageKey);
  if (kernel == kernels.end())
    raise(DFOPS_INTERNAL,
          "the module has no kernel for this use of a variable");
  std::vector<DfOpsValue> parameters(2 + arguments.size());
  std::ranges::copy(arguments, parameters.begin() + 2);
  return !gpu.launch(module, *kernel, numThreads, parameters);
}

void StorageKernels::update(int64_t combiner, DfOpsValue target,
                            const DfOpsTensor &operand) {
  int64_t count = numElements(operand),
          lanes = DFOPS_BYTES_PER_THREAD / operand.elementSize;
  launch(DFOPS_KERNEL_UPDATE, combiner, (count + lanes - 1) / lanes,
         {target, OnGpu(gpu, operand, Access::Read).get(), {count}});
}

void StorageKernels::update(int64_t combiner, DfOpsTensor &value,
                            const DfOpsTensor &operand) {
  update(combiner, OnGpu(gpu, value, Access::Write).get(), operand);
}

bool StorageKernels::areKnownInside(const DfOpsTensor &indices,
                                    int64_t numRows) {
  return numElements(indices) >= kLeastIndicesCheckedOnGpu &&
         launch(DFOPS_KERNEL_CHECK, 0, numElements(indices),
                {OnGpu(gpu, indices, Access::Read).get(),
                 {indices.elementSize},
                 {numRows}});
}

void StorageKernels::gather(DfOpsTensor &rows, const DfOpsTensor &table,
                            const DfOpsTensor &indices) {
  HeapTensor::from(rows).isBlank = true;
  launch(DFOPS_KERNEL_GATHER, 0, numElements(rows),
         {OnGpu(gpu, rows, Access::Write).get(),
          OnGpu(gpu, table, Access::Read).get(),
          OnGpu(gpu, indices, Access::Read).get(),
          {indices.elementSize},
          {numElements(shapeOf(table).subspan(1))}});
}

void StorageKernels::scatter(int64_t combiner, DfOpsTensor &table,
                             int64_t rowSize, const DfOpsTensor &indices,
                             const DfOpsTensor &updates) {
  int64_t count = numElements(indices);
  if (count * rowSize == 0)
    return;
  OnGpu rows(gpu, indices, Access::Read);
  DfOpsValue indexSize = {indices.elementSize};
  // The last duplicate wins: each row first learns which position that is.
  DeviceBuffer winners;
  if (combiner == DFOPS_COMBINE_UPDATE) {
    winners = DeviceBuffer(gpu, numElements(table) / rowSize * sizeof(int64_t));
    for (int64_t resets : {1, 0})
      launch(DFOPS_KERNEL_CLAIM, 0, count,
             {{.pointer = winners.get()}, rows.get(), indexSize, {resets}});
  }
  launch(DFOPS_KERNEL_SCATTER, combiner, count * rowSize,
         {OnGpu(gpu, table, Access::Write).get(),
          OnGpu(gpu, updates, Access::Read).get(),
          rows.get(),
          {.pointer = winners.get()},
          indexSize,
          {rowSize},
          {updates.rank != 0}});
}
