//===- DiagnosticPrinter.cpp - Diagnostics that name nodes ----------------===//

#include "DfOps/Driver/DiagnosticPrinter.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using llvm::WithColor;

static void print(const Diagnostic &diagnostic, raw_ostream &stream) {
  auto node = diagnostic.getLocation()->findInstanceOf<NameLoc>();
  std::string prefix =
      node ? ("\"" + node.getName().getValue() + "\"").str() : "";

  if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
    WithColor::error(stream, prefix);
  else if (diagnostic.getSeverity() == DiagnosticSeverity::Warning)
    WithColor::warning(stream, prefix);
  else
    WithColor::note(stream, prefix);
  stream << diagnostic << "\n";
}

dfops::DiagnosticPrinter::DiagnosticPrinter(llvm::SourceMgr &sources,
                                            MLIRContext *context,
                                            raw_ostream &stream)
    : SourceMgrDiagnosticHandler(sources, context, stream) {
  setHandler([this, &stream](Diagnostic &diagnostic) {
    if (diagnostic.getLocation()->findInstanceOf<FileLineColLoc>())
      return emitDiagnostic(diagnostic);
    print(diagnostic, stream);
    for (const Diagnostic &note : diagnostic.getNotes())
      print(note, stream);
  });
}
