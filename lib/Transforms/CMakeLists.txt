add_dfops_library(DfOpsTransforms
  Check.cpp
  CheckColocation.cpp
  CheckHandles.cpp
  CheckSingleConsumer.cpp
  LinearDiagnostics.cpp
  LinearPaths.cpp
  LINK DfOpsAnalysis)
