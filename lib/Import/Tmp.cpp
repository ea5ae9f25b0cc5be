#include "DfOps/Import/GraphDef.h"
bool mlir::dfops::isGraphFile(StringRef) { return false; }
std::string mlir::dfops::getCanonicalTensorName(StringRef n) { return n.str(); }
mlir::OwningOpRef<mlir::ModuleOp>
mlir::dfops::importGraphDef(llvm::MemoryBufferRef, const GraphImportOptions &,
                            MLIRContext *) {
  return {};
}
