add_dfops_library(DfOpsDriver
  Compile.cpp
  DiagnosticPrinter.cpp
  Load.cpp
  LINK DfOpsExecutionEngine DfOpsImport DfOpsInitAll)
