//===- GpuTest.cpp - The emulator, and when tensors cross -----------------===//

#include "../../lib/Runtime/Gpu/OnGpu.h"
#include "../../lib/Runtime/Support/Failure.h"
#include "Harness.h"

using namespace dfops::runtime;
using namespace dfops::test;
using testing::ElementsAre;

namespace {

DfOpsStatus increment(DfOpsTask *ids, const DfOpsValue *parameters,
                      DfOpsValue *) {
  ++static_cast<int64_t *>(
      parameters[2].pointer)[reinterpret_cast<DfOpsThreadIds *>(ids)->thread];
  return DFOPS_OK;
}

void incrementTwo(Gpu &gpu, DfOpsValue address) {
  DfOpsValue parameters[] = {{}, {}, address};
  gpu.launch({}, {"increment", "p", /*canFail=*/false, false, 0, increment}, 2,
             parameters);
}

TEST(GpuTest, EmulatorCatchesAHostPointer) {
  Gpu gpu(openEmulator());
  Tensor tensor = vectorOf({1, 2});
  EXPECT_THROW(incrementTwo(gpu, {.pointer = tensor->data}), Failure);
}

TEST(GpuTest, EachSideSeesTheOthersWrites) {
  Gpu first(openEmulator()), second(openEmulator());
  Tensor tensor = vectorOf({1, 2});
  auto host = elementsOf<int64_t>(*tensor);
  incrementTwo(first, OnGpu(first, *tensor, Access::Write).get());
  EXPECT_EQ(host[0], 1) << "nothing is copied before it is needed";
  incrementTwo(second, OnGpu(second, *tensor, Access::Write).get());
  toHost(*tensor, Access::Write);
  host[1] += 10;
  incrementTwo(first, OnGpu(first, *tensor, Access::Write).get());
  toHost(*tensor);
  EXPECT_THAT(Numbers(host.begin(), host.end()), ElementsAre(4, 15));
}

} // namespace
