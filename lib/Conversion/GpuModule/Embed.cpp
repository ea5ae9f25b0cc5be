//===- Embed.cpp - Kernels become PTX, cubins or host code ----------------===//

#include "../Support/ModuleInfo.h"
#include "../Support/PassDetail.h"
#include "NVVM.h"

#include "DfOps/Transforms/Passes.h"

#include "mlir/Target/LLVM/NVVM/Utils.h"
#include "llvm/Support/FileSystem.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_EMBEDKERNELSPASS
#include "DfOps/Conversion/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

static constexpr const char *kLibdevice = "/nvvm/libdevice/libdevice.10.bc";

/// Empty if there is none.
static std::string findToolkit() {
  std::string path = NVVM::getCUDAToolkitPath().str();
  if (path.empty())
    path = "/usr/local/cuda";
  return llvm::sys::fs::exists(path + kLibdevice) ? path : "";
}

std::string dfops::findLibdevice() {
  std::string toolkit = findToolkit();
  return toolkit.empty() ? "" : toolkit + kLibdevice;
}

static FailureOr<std::string> serialize(gpu::GPUModuleOp kernels,
                                        StringRef toolkit, StringRef chip,
                                        gpu::CompilationTarget format) {
  auto target = NVVM::NVVMTargetAttr::get(kernels.getContext(), /*optLevel=*/3,
                                          "nvptx64-nvidia-cuda", chip);
  auto image = cast<gpu::TargetAttrInterface>(target).serializeToObject(
      kernels, gpu::TargetOptions(toolkit, {}, {}, {}, format));
  if (!image)
    return emitError(kernels.getLoc())
           << "cannot compile the kernels for " << chip;
  return std::string(image->begin(), image->end());
}

/// Upstream would leave the call unresolved.
static LogicalResult refuseLibdeviceCalls(gpu::GPUModuleOp kernels) {
  return failure(
      kernels
          .walk([](LLVM::CallOp call) -> WalkResult {
            StringRef name = call.getCallee().value_or("");
            if (!name.consume_front(kLibdevicePrefix))
              return WalkResult::advance();
            return emitError(call.getLoc())
                   << "'" << name
                   << "' in a kernel needs the CUDA toolkit's libdevice; set "
                      "CUDA_HOME, or use --gpu=emulated";
          })
          .wasInterrupted());
}

namespace {
struct EmbedKernelsPass : dfops::impl::EmbedKernelsPassBase<EmbedKernelsPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp host = getOperation();
    auto modules = host.getOps<gpu::GPUModuleOp>();
    if (modules.empty() && !ptxFile.empty()) {
      emitError(UnknownLoc::get(&getContext()),
                "there is no PTX to write, since nothing is on a GPU");
      return signalPassFailure();
    }
    if (modules.empty())
      return markAllAnalysesPreserved();
    gpu::GPUModuleOp kernels = *modules.begin();
    if ((!emulated || !ptxFile.empty()) && failed(embedImages(kernels)))
      return signalPassFailure();
    if (emulated)
      emulateKernels(kernels, host);
    kernels.erase();

    Builder builder(host);
    auto addEmulation = [&](ArrayAttr kernel) -> Attribute {
      auto fields = llvm::to_vector(kernel);
      StringAttr function = builder.getStringAttr(
          kEmulatedPrefix + cast<StringAttr>(kernel[0]).getValue());
      fields.push_back(emulated ? Attribute(FlatSymbolRefAttr::get(function))
                                : builder.getI64IntegerAttr(0));
      return builder.getArrayAttr(fields);
    };
    host->setAttr(kKernelsAttr, builder.getArrayAttr(llvm::map_to_vector(
                                    host->getAttrOfType<ArrayAttr>(kKernelsAttr)
                                        .getAsRange<ArrayAttr>(),
                                    addEmulation)));
    host->setAttr(kEmulatesGpusAttr, builder.getI64IntegerAttr(emulated));
  }

  LogicalResult embedImages(gpu::GPUModuleOp kernels) {
    std::string toolkit = findToolkit();
    if (toolkit.empty() && failed(refuseLibdeviceCalls(kernels)))
      return failure();
    Builder builder(kernels);
    SmallVector<Attribute> images;
    auto add = [&](StringRef chip, gpu::CompilationTarget format) {
      FailureOr<std::string> image = serialize(kernels, toolkit, chip, format);
      if (succeeded(image))
        images.push_back(builder.getArrayAttr(
            {builder.getStringAttr(*image),
             builder.getI64IntegerAttr(std::ssize(*image))}));
      return image;
    };
    if (cubins && !toolkit.empty())
      for (StringRef chip : {"sm_90", "sm_80"})
        if (failed(add(chip, gpu::CompilationTarget::Binary)))
          return failure();
    // The driver compiles PTX for any later GPU.
    FailureOr<std::string> ptx = add("sm_80", gpu::CompilationTarget::Assembly);
    getOperation()->setAttr(kImagesAttr, builder.getArrayAttr(images));
    if (failed(ptx) || ptxFile.empty())
      return ptx;
    llvm::Error error = llvm::writeToOutput(ptxFile, [&](raw_ostream &stream) {
      stream << StringRef(*ptx).rtrim('\0');
      return llvm::Error::success();
    });
    return error ? emitError(UnknownLoc::get(&getContext()),
                             llvm::toString(std::move(error)))
                 : success();
  }
};
} // namespace
