//===- ModuleInfo.h - What the descriptor will say ------------------------===//
//
// The conversion to runtime calls records these facts on the module, while the
// types still tell them. Each entry is an array of the fields of its ABI
// struct: an integer, a string, a function, or an array of integers or of
// encoded types.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_CONVERSION_SUPPORT_MODULEINFO_H
#define DFOPS_LIB_CONVERSION_SUPPORT_MODULEINFO_H

#include "llvm/ADT/StringRef.h"

namespace mlir::dfops {

/// `DfOpsResource`s.
inline constexpr llvm::StringLiteral kResourcesAttr = "dfops_rt.resources";
/// `DfOpsFunction`s.
inline constexpr llvm::StringLiteral kEntryPointsAttr = "dfops_rt.entry_points";
/// `DfOpsTrip`s.
inline constexpr llvm::StringLiteral kTripsAttr = "dfops_rt.trips";
/// `DfOpsKernel`s and `DfOpsImage`s.
inline constexpr llvm::StringLiteral kKernelsAttr = "dfops_rt.kernels",
                                     kImagesAttr = "dfops_rt.images";
/// Single fields of the `DfOpsModule`.
inline constexpr llvm::StringLiteral kEmulatesGpusAttr =
                                         "dfops_rt.emulates_gpus",
                                     kKernelTextsAttr = "dfops_rt.kernel_texts";

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_SUPPORT_MODULEINFO_H
