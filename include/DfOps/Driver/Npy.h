//===- Npy.h - Reading NumPy's .npy format --------------------------------===//

#ifndef DFOPS_DRIVER_NPY_H
#define DFOPS_DRIVER_NPY_H

#include "DfOps/Driver/HostTensor.h"

#include "llvm/Support/Error.h"

namespace mlir::dfops {

/// Reads versions 1 to 3, in either byte order and either element order.
llvm::Expected<HostTensor> readNpy(llvm::StringRef path);

} // namespace mlir::dfops

#endif // DFOPS_DRIVER_NPY_H
