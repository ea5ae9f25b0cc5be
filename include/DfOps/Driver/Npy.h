//===- Npy.h - Reading NumPy's .npy format --------------------------------===//

#ifndef DFOPS_TOOLS_DFOPS_RUN_NPY_H
#define DFOPS_TOOLS_DFOPS_RUN_NPY_H

#include "HostTensor.h"

namespace mlir::dfops {

/// Reads versions 1 to 3, in either byte order and either element order.
llvm::Expected<HostTensor> readNpy(llvm::StringRef path);

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_DFOPS_RUN_NPY_H
