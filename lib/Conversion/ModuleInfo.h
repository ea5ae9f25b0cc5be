//===- ModuleInfo.h - What the descriptor will say ------------------------===//
//
// The conversion to runtime calls records these facts on the module, while the
// types still tell them. Each entry is an array of the fields of its ABI
// struct: an integer, a string, a function, or an array of encoded types.
//
//===----------------------------------------------------------------------===//

#ifndef DFOPS_LIB_CONVERSION_MODULEINFO_H
#define DFOPS_LIB_CONVERSION_MODULEINFO_H

#include "llvm/ADT/StringRef.h"

namespace mlir::dfops {

/// `DfOpsResource`s.
inline constexpr llvm::StringLiteral kResourcesAttr = "dfops_rt.resources";
/// `DfOpsFunction`s.
inline constexpr llvm::StringLiteral kEntryPointsAttr = "dfops_rt.entry_points";

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_MODULEINFO_H
