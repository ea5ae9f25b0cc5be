//===- Products.cpp - Products on a GPU -----------------------------------===//

#include "OnGpu.h"

#include <climits>

using namespace dfops::runtime;

DfOpsStatus dfopsGpuCanMultiply(DfOpsTask *task, const DfOpsSite *site,
                                int64_t gpu, const DfOpsValue *values,
                                DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    results[0].bits =
        std::all_of(values, values + 4,
                    [](DfOpsValue size) {
                      return 0 < size.bits && size.bits <= INT_MAX;
                    }) &&
        Gpus::of(call.task).get(gpu).canMultiply();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsGpuMultiply(DfOpsTask *task, const DfOpsSite *site,
                             int64_t ordinal, DfOpsTensor *a,
                             int64_t isATransposed, DfOpsTensor *b,
                             int64_t isBTransposed, DfOpsTensor *c,
                             const DfOpsValue *values) {
  return guarded(task, site, [&](Call call) {
    Gpu &gpu = Gpus::of(call.task).get(ordinal);
    int count = int(values[0].bits), rows = int(values[1].bits),
        columns = int(values[2].bits), depth = int(values[3].bits);
    OnGpu left(gpu, *a, Access::Read), right(gpu, *b, Access::Read),
        result(gpu, *c, Access::Write);
    // BLAS sees each matrix transposed, and so multiplies in the other order.
    gpu.multiply({c->elementSize == sizeof(double),
                  count,
                  columns,
                  rows,
                  depth,
                  {right.get().pointer, bool(isBTransposed),
                   isBTransposed ? depth : columns},
                  {left.get().pointer, bool(isATransposed),
                   isATransposed ? rows : depth},
                  result.get().pointer});
    return DFOPS_OK;
  });
}
