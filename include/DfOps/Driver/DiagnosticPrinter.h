//===- DiagnosticPrinter.h - Diagnostics for files and graphs -------------===//

#ifndef DFOPS_DRIVER_DIAGNOSTICPRINTER_H
#define DFOPS_DRIVER_DIAGNOSTICPRINTER_H

#include "mlir/IR/Diagnostics.h"

namespace mlir::dfops {

/// As upstream's handler, but a diagnostic about a graph's node starts with the
/// node's name, as one about a file starts with the file's.
class DiagnosticPrinter : public SourceMgrDiagnosticHandler {
public:
  DiagnosticPrinter(llvm::SourceMgr &sources, MLIRContext *context,
                    raw_ostream &stream = llvm::errs());
};

} // namespace mlir::dfops

#endif // DFOPS_DRIVER_DIAGNOSTICPRINTER_H
