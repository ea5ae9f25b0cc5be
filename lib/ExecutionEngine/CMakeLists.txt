add_dfops_library(DfOpsExecutionEngine
  Jit.cpp
  Optimize.cpp
  LINK DfOpsConversion DfOpsRuntime)
