//===- UpstreamToLLVM.h - What the host and the kernels both lower --------===//

#ifndef DFOPS_LIB_CONVERSION_SUPPORT_UPSTREAMTOLLVM_H
#define DFOPS_LIB_CONVERSION_SUPPORT_UPSTREAMTOLLVM_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::dfops {

/// All of the next but `func` and `cf`.
void populateComputeToLLVMPatterns(const LLVMTypeConverter &converter,
                                   RewritePatternSet &patterns,
                                   SymbolTableCollection &symbols);
void populateUpstreamToLLVMPatterns(const LLVMTypeConverter &converter,
                                    RewritePatternSet &patterns,
                                    SymbolTableCollection &symbols);

/// Mends what upstream makes of a `memref.generic_atomic_rmw` of a float.
void exchangeBits(LLVM::AtomicCmpXchgOp op);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_SUPPORT_UPSTREAMTOLLVM_H
