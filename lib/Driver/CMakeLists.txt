add_dfops_library(DfOpsDriver
  Cache.cpp
  Compile.cpp
  Describe.cpp
  DiagnosticPrinter.cpp
  Emit.cpp
  Explore.cpp
  HostTensor.cpp
  Job.cpp
  Load.cpp
  Npy.cpp
  Steps.cpp
  Trace.cpp
  LINK DfOpsExecutionEngine DfOpsImport DfOpsInitAll)
