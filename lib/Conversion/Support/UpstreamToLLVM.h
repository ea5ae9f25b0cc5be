//===- UpstreamToLLVM.h - What the host and the kernels both lower --------===//

#ifndef DFOPS_LIB_CONVERSION_SUPPORT_UPSTREAMTOLLVM_H
#define DFOPS_LIB_CONVERSION_SUPPORT_UPSTREAMTOLLVM_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace mlir::dfops {

/// All of the next but `func` and `cf`.
void populateComputeToLLVMPatterns(const LLVMTypeConverter &converter,
                                   RewritePatternSet &patterns,
                                   SymbolTableCollection &symbols);
void populateUpstreamToLLVMPatterns(const LLVMTypeConverter &converter,
                                    RewritePatternSet &patterns,
                                    SymbolTableCollection &symbols);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_SUPPORT_UPSTREAMTOLLVM_H
